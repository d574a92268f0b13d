package manifest

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/kustomize/kyaml/openapi"
)

// A Kustomization is a folder or a git URL to build.
type Kustomization struct {
	Target string
	// Restricted builds as kubectl does by default: with no file from outside the
	// folder, no plugin, and the objects sorted by kind.
	Restricted bool
	// HelmCommand, if set, is the program that inflates helmCharts.
	HelmCommand string
}

// building lets one build run at a time: Kustomize keeps a kustomization's schema in a global.
var building sync.Mutex

// Build returns the kustomization's objects.
func (k Kustomization) Build() (documents []Document, err error) {
	defer func() {
		if cause := recover(); cause != nil { // as on a name with a comma
			documents, err = nil, fmt.Errorf("Kustomize cannot build %s (%v): check its objects' names and its patches", k.Target, cause) //nolint:staticcheck // a name
		}
	}()
	options := krusty.MakeDefaultOptions()
	options.Reorder = krusty.ReorderOptionUnspecified
	if !k.Restricted {
		options.Reorder, options.LoadRestrictions = krusty.ReorderOptionNone, types.LoadRestrictionsNone
		options.PluginConfig = types.EnabledPluginConfig(types.BploUseStaticallyLinked)
	}
	options.PluginConfig.HelmConfig = types.HelmConfig{Enabled: k.HelmCommand != "", Command: k.HelmCommand}

	building.Lock()
	defer building.Unlock()
	openapi.ResetOpenAPI()
	files := &vettedFiles{FileSystem: filesys.MakeFsOnDisk()}
	built, err := krusty.MakeKustomizer(options).Run(files, k.Target)
	if err != nil {
		return nil, errors.Join(append(files.faults, fmt.Errorf("building the kustomization: %w", err))...)
	}
	for _, r := range built.Resources() {
		data, err := r.MarshalJSON()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", r.CurId(), err)
		}
		decoded, err := Decode(k.Target, data)
		if err != nil {
			return nil, err
		}
		for _, d := range decoded {
			documents = append(documents, Document{d.Object, k.Target})
		}
	}
	return documents, nil
}

// vettedFiles gives Kustomize the same limits and encodings as Decode.
type vettedFiles struct {
	filesys.FileSystem
	// faults explain a failed build better than Kustomize, which counts lines by document.
	faults []error
}

func (v *vettedFiles) ReadFile(path string) ([]byte, error) {
	data, err := ReadFile(path, MaxSize)
	if err != nil {
		return nil, err
	}
	documents, err := Decode(path, data)
	switch {
	case errors.Is(err, ErrTooLarge):
		v.faults = append(v.faults, err)
		return nil, err
	case err != nil && slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path))):
		v.faults = append(v.faults, err)
	case len(documents) > 0 && documents[0].Object["kind"] != nil, slices.Contains(konfig.RecognizedKustomizationFileNames(), filepath.Base(path)):
		return toUTF8(data)
	}
	return data, nil // it may be a generator's data, which must stay as it is
}
