package manifest

import (
	"context"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"tenon/internal/doc"
)

// checkedFiles is the disk as Kustomize sees it. It applies the limits and the encodings of Decode,
// since Kustomize has no limits and reads only UTF-8.
type checkedFiles struct {
	filesys.FileSystem
	// pastLimit is the error of the first file that was past a limit.
	pastLimit error
	// faults are syntax errors. They give the line in the file, where Kustomize gives the line in the document.
	faults []error
	// fetched holds the URLs that have been checked.
	fetched []string
}

func (f *checkedFiles) ReadFile(path string) ([]byte, error) {
	if f.pastLimit != nil {
		return nil, f.pastLimit
	}
	data, err := f.read(path)
	if IsPastLimit(err) {
		f.pastLimit = err
	}
	return data, err
}

func (f *checkedFiles) read(path string) ([]byte, error) {
	data, err := ReadFile(path, MaxSize)
	if err != nil {
		return nil, err
	}
	isKustomization := slices.Contains(konfig.RecognizedKustomizationFileNames(), filepath.Base(path))
	documents, err := f.decode(path, data, isKustomization)
	switch {
	case IsPastLimit(err):
		return nil, err
	case err != nil && slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path))):
		f.faults = append(f.faults, err)
	case len(documents) > 0 && documents[0].Object["kind"] != nil, isKustomization:
		return toUTF8(data)
	}
	return data, nil // it may be a generator's data, which must stay as it is
}

// decode is Decode, but also checks the YAML that Kustomize would go on to read because of this file.
func (f *checkedFiles) decode(name string, data []byte, isKustomization bool) ([]Document, error) {
	documents, fault := Decode(name, data)
	if fault != nil && !IsPastLimit(fault) { // Kustomize may accept it all the same, as it does a list of JSON patches
		if err := Check(name, data); err != nil {
			return nil, err
		}
	}
	for _, d := range documents {
		for _, item := range append([]any{d.Object}, doc.List(d.Object, "items")...) {
			if isKustomization || doc.String(item, "apiVersion") == konfig.BuiltinPluginApiVersion {
				if err := f.checkReferences(name, nil, item); err != nil {
					return nil, err
				}
			}
		}
	}
	return documents, fault
}

// referenceKeys are the keys, in a kustomization or a built-in plugin's configuration, that lead
// to a path, a URL or inline YAML. They are in lower case, since Kustomize ignores a key's case.
var referenceKeys = strings.Fields(`additionalvaluesfiles bases configurations crds generators helmcharts jsonop openapi patch patches
	patchesjson6902 patchesstrategicmerge path paths replacements resources targetfilepath transformers validators valuesfile`)

// checkReferences checks the inline YAML and the URLs in v. A path is checked when Kustomize reads it.
func (f *checkedFiles) checkReferences(file string, at doc.Path, v any) error {
	for key, child := range doc.Map(v) {
		if slices.Contains(referenceKeys, strings.ToLower(key)) {
			if err := f.checkReferences(file, at.Key(key), child); err != nil {
				return err
			}
		}
	}
	for i, item := range doc.List(v) {
		if err := f.checkReferences(file, at.Index(i), item); err != nil {
			return err
		}
	}
	var err error
	if text := doc.String(v); isURL(text) {
		err = f.checkURL(text)
	} else if text != "" {
		_, err = f.decode(fmt.Sprintf("%s, %s", file, at), []byte(text), false)
	}
	if IsPastLimit(err) {
		return err
	}
	return nil // Kustomize reports the other faults
}

// checkURL downloads a file only to check it. Kustomize downloads it again, with a client that cannot be replaced.
func (f *checkedFiles) checkURL(location string) error {
	if slices.Contains(f.fetched, location) {
		return nil
	}
	f.fetched = append(f.fetched, location)
	req, err := http.NewRequestWithContext(context.Background(), http.MethodGet, location, nil)
	if err != nil {
		return err
	}
	data, err := Download(http.DefaultClient, req, MaxSize)
	if err == nil {
		_, err = f.decode(Display(req.URL), data, false)
	}
	return err
}
