package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"strings"

	_ "k8s.io/kube-aggregator/pkg/apis/apiregistration/v1" // so that go.mod names the version to read

	"tenon/internal/provider/kubernetes/api"
)

// oldReleases lists, oldest first, releases of Kubernetes' modules that have a type or a field that later ones lack.
// The go command checks each download against its checksum database.
var oldReleases = []string{
	"api@v0.17.5", "api@v0.20.6", "api@v0.24.3 apimachinery@v0.24.3", "api@v0.26.9", "api@v0.28.15", "api@v0.30.14",
	"api@v0.31.14", "api@v0.33.3", "api@v0.34.13", "api@v0.35.12", "api@v0.36.8",
}

// packagesIn gives the folders of API types in each module under k8s.io.
var packagesIn = map[string]string{
	"api": "*/v*", "apimachinery": "pkg/apis/meta/v1",
	"apiextensions-apiserver": "pkg/apis/apiextensions/v*", "kube-aggregator": "pkg/apis/apiregistration/v*",
}

func readOldReleases() (api.Types, error) {
	types := api.Types{}
	for _, release := range oldReleases {
		modules := strings.Fields(release)
		if len(modules) == 1 {
			modules = append(modules, "apimachinery")
		}
		newer, err := readModules(modules...)
		if err != nil {
			return nil, err
		}
		types = overlay(types, newer.types)
	}
	return types, nil
}

// readCurrent reads the modules that Tenon is built with.
func readCurrent() (*source, error) {
	return readModules("api", "apimachinery", "apiextensions-apiserver", "kube-aggregator")
}

// overlay returns the newer types, with the types and fields that only the older have.
func overlay(older, newer api.Types) api.Types {
	const note = "Current versions of Kubernetes lack this field. "
	all := maps.Clone(older)
	for name, t := range newer {
		for field, value := range older[name].Fields {
			if _, kept := t.Fields[field]; !kept {
				value.Description = strings.TrimSpace(note + strings.TrimPrefix(value.Description+" ", note))
				t.Fields[field] = value
			}
		}
		all[name] = t
	}
	return all
}

// readModules reads modules under k8s.io. One with no version is read in the version that go.mod names.
func readModules(modules ...string) (*source, error) {
	s := newSource()
	for _, module := range modules {
		out, err := exec.Command("go", "mod", "download", "-json", "k8s.io/"+module).Output()
		var found struct{ Path, Dir string }
		if err != nil || json.Unmarshal(out, &found) != nil {
			return nil, fmt.Errorf("go mod download k8s.io/%s: %w\n%s", module, err, out)
		}
		folders, err := filepath.Glob(filepath.Join(found.Dir, packagesIn[strings.TrimPrefix(found.Path, "k8s.io/")]))
		if err != nil {
			return nil, err
		}
		for _, folder := range folders {
			if err := s.parse(found.Path+filepath.ToSlash(strings.TrimPrefix(folder, found.Dir)), folder); err != nil {
				return nil, err
			}
		}
	}
	return s, s.addKinds()
}
