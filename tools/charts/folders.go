package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/Masterminds/semver/v3"
	"sigs.k8s.io/yaml"

	"tenon/internal/doc"
)

// A chart is two versions of one Helm chart. Its name is also the release's.
type chart struct {
	name, namespace string
	old, next       source
}

// A source is one version of a chart.
type source struct {
	folder, version string
	// values is the path of a values file, or empty.
	values string
}

// findCharts lists the charts of the new folder. One that the old folder lacks is upgraded to a copy of itself with a
// higher version, which most charts put in their labels. An old version with no values file takes the new one's.
func findCharts(oldFolder, newFolder string) ([]chart, error) {
	if _, err := os.ReadDir(oldFolder); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(newFolder)
	if err != nil {
		return nil, err
	}
	var charts []chart
	for _, entry := range entries {
		c := chart{name: entry.Name(), namespace: entry.Name()}
		if _, err := os.Stat(filepath.Join(newFolder, c.name, "Chart.yaml")); err != nil {
			continue
		}
		if c.next, err = readSource(newFolder, c.name); err != nil {
			return nil, err
		}
		if c.old, err = readSource(oldFolder, c.name); errors.Is(err, fs.ErrNotExist) {
			c.old = c.next
			c.next.version, err = nextPatch(c.old.version)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", c.name, err)
		}
		c.old.values = cmp.Or(c.old.values, c.next.values)
		charts = append(charts, c)
	}
	return charts, nil
}

func nextPatch(version string) (string, error) {
	parsed, err := semver.NewVersion(version)
	if err != nil {
		return "", fmt.Errorf("version %q: %w", version, err)
	}
	return parsed.IncPatch().String(), nil
}

func readSource(parent, name string) (source, error) {
	folder, err := filepath.Abs(filepath.Join(parent, name))
	if err != nil {
		return source{}, err
	}
	metadata, err := readMetadata(folder)
	if err != nil {
		return source{}, err
	}
	s := source{folder: folder, version: fmt.Sprint(metadata["version"])}
	if _, err := os.Stat(folder + ".values.yaml"); err == nil {
		s.values = folder + ".values.yaml"
	}
	return s, nil
}

func readMetadata(folder string) (doc.Object, error) {
	path, metadata := filepath.Join(folder, "Chart.yaml"), doc.Object{}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if err := yaml.Unmarshal(data, &metadata); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return metadata, nil
}

// copyTo copies the chart, and writes the source's version into the copy.
func (s source) copyTo(folder string) (source, error) {
	metadata, err := readMetadata(s.folder)
	if err == nil {
		err = os.CopyFS(folder, os.DirFS(s.folder))
	}
	if err != nil {
		return s, err
	}
	s.folder, metadata["version"] = folder, s.version
	return s, writeYAML(filepath.Join(folder, "Chart.yaml"), metadata)
}

func writeYAML(path string, document doc.Object) error {
	data, err := yaml.Marshal(document)
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}
