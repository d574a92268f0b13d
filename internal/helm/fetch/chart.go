package fetch

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	chart "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"

	"tenon/internal/doc"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
	"tenon/internal/memo"
	"tenon/internal/parallel"
)

// A Chart is a loaded chart with its dependencies. The SDK changes a chart as it installs it, so pass it a Clone
// if the chart is needed again.
type Chart struct {
	// Loaded is the chart as the Helm SDK takes it.
	Loaded *chart.Chart
}

// Version returns the chart's own version.
func (c Chart) Version() string { return c.Loaded.Metadata.Version }

// Deprecated reports whether Chart.yaml marks the chart as deprecated.
func (c Chart) Deprecated() bool { return c.Loaded.Metadata.Deprecated }

// Checksum is a digest of everything that decides what the chart renders. It does not depend on
// where the chart is, how it is packaged, or when its files were changed.
func (c Chart) Checksum() string {
	var parts []string
	for _, dependency := range c.Loaded.Dependencies() {
		parts = append(parts, Chart{dependency}.Checksum())
	}
	for _, file := range slices.Concat(c.Loaded.Templates, c.Loaded.Files) {
		parts = append(parts, fmt.Sprintf("%s %x", file.Name, sha256.Sum256(file.Data)))
	}
	slices.Sort(parts)
	digest := sha256.New()
	// All of this was decoded from YAML, so encoding it cannot fail.
	_ = json.NewEncoder(digest).Encode([]any{parts, c.Loaded.Metadata, doc.Overlay(c.Loaded.Values, nil), c.Loaded.Schema})
	return fmt.Sprintf("%x", digest.Sum(nil)[:16])
}

// ChecksumAt returns the Checksum that the chart would have if Chart.yaml gave another version.
func (c Chart) ChecksumAt(version string) string {
	copied, metadata := *c.Loaded, *c.Loaded.Metadata
	copied.Metadata, metadata.Version = &metadata, version
	return Chart{&copied}.Checksum()
}

// crdFiles holds the documents of each file that CRDs has read. A run asks several times, and
// parsing them would be most of its CPU time.
var crdFiles memo.Memo[crdFile, []manifest.Document]

type crdFile struct {
	name   string
	digest [sha256.Size]byte
}

// CRDs returns the documents in the crds folders. After an error, it returns those of the files before it.
func (c Chart) CRDs() ([]manifest.Document, error) {
	files := c.Loaded.CRDObjects()
	documents := make([][]manifest.Document, len(files))
	errs := parallel.Each(files, func(i int, file chart.CRD) error {
		parsed, err := crdFiles.Get(crdFile{file.Filename, sha256.Sum256(file.File.Data)}, func() ([]manifest.Document, error) {
			return manifest.Decode(file.Filename, file.File.Data)
		})
		for _, d := range parsed {
			documents[i] = append(documents[i], manifest.Document{Object: doc.Clone(d.Object), Source: d.Source})
		}
		return err
	})
	for i, err := range errs {
		if err != nil {
			return slices.Concat(documents[:i]...), err
		}
	}
	return slices.Concat(documents...), nil
}

// DefinedKinds returns the CRDs in the crds folders, as far as they can be read.
func (c Chart) DefinedKinds() []doc.Object {
	documents, _ := c.CRDs() // a render reports the error
	return slices.DeleteFunc(manifest.Objects(documents), func(obj doc.Object) bool {
		_, isCRD := object.DefinedKind(obj)
		return !isCRD
	})
}

// EnabledBy returns a copy of the chart without the subcharts that the values turn off.
// If the values are faulty, rendering will say so.
func (c Chart) EnabledBy(values doc.Object) Chart {
	copied := c.Clone()
	_ = chartutil.ProcessDependencies(copied.Loaded, doc.Clone(values))
	return copied
}

// Clone returns a copy that can be rendered without changing the original.
func (c Chart) Clone() Chart {
	copied, metadata := *c.Loaded, *c.Loaded.Metadata
	copied.Metadata, copied.Values, metadata.Dependencies = &metadata, doc.Clone(c.Loaded.Values), nil
	for _, dependency := range c.Loaded.Metadata.Dependencies {
		metadata.Dependencies = append(metadata.Dependencies, new(*dependency))
	}
	copied.SetDependencies()
	for _, dependency := range c.Loaded.Dependencies() {
		copied.AddDependency(Chart{dependency}.Clone().Loaded)
	}
	return Chart{&copied}
}
