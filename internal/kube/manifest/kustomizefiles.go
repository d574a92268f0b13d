package manifest

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/yaml"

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
	// downloads holds what the URLs have served, by the names of the files that stand for them.
	downloads map[string]download
}

// A download is given to Kustomize as a file, because Kustomize would fetch the URL again, with no limit. Its data is nil if it is no such file.
type download struct {
	url  *url.URL
	data []byte
}

// CleanedAbs has a download's file exist in any folder.
func (f *checkedFiles) CleanedAbs(path string) (filesys.ConfirmedDir, string, error) {
	if f.downloads[filepath.Base(path)].data == nil {
		return f.FileSystem.CleanedAbs(path)
	}
	dir, _, err := f.FileSystem.CleanedAbs(filepath.Dir(path))
	return dir, filepath.Base(path), err
}

// withURLs puts the URLs back into a text that may name the downloads' files, such as an error or an origin annotation.
func (f *checkedFiles) withURLs(text string) string {
	for name, d := range f.downloads {
		text = strings.ReplaceAll(text, name, Display(d.url))
	}
	return text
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
	if d := f.downloads[filepath.Base(path)]; d.data != nil {
		return d.data, nil
	}
	data, err := ReadFile(path, MaxSize)
	if err != nil {
		return nil, err
	}
	data, err = f.prepare(path, data, slices.Contains(konfig.RecognizedKustomizationFileNames(), filepath.Base(path)))
	if IsPastLimit(err) {
		return nil, err
	} else if err != nil && slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path))) {
		f.faults = append(f.faults, err)
	}
	return data, nil
}

// prepare checks a text, and the YAML that Kustomize would go on to read because of it. It returns
// the text as Kustomize is to see it, even along with a fault, since Kustomize may accept it all the same.
func (f *checkedFiles) prepare(name string, data []byte, isKustomization bool) ([]byte, error) {
	documents, fault := Decode(name, data)
	if fault != nil && !IsPastLimit(fault) {
		return data, cmp.Or(Check(name, data), fault)
	} else if fault != nil || !isKustomization && (len(documents) == 0 || documents[0].Object["kind"] == nil) {
		return data, fault // it may be a generator's data, which must stay as it is
	}
	var edited []byte
	isEdited := false
	for _, d := range documents {
		obj := doc.Clone(d.Object)
		for _, item := range append([]any{obj}, doc.List(obj, "items")...) {
			if isKustomization || doc.String(item, "apiVersion") == konfig.BuiltinPluginApiVersion {
				if _, err := f.prepareReferences(name, nil, item); err != nil {
					return nil, err
				}
			}
		}
		if isKustomization {
			obj = withNamespacedCharts(obj)
		}
		text, err := yaml.Marshal(obj)
		if err != nil {
			return nil, err
		}
		edited, isEdited = slices.Concat(edited, []byte("---\n"), text), isEdited || !reflect.DeepEqual(obj, d.Object)
	}
	if isEdited {
		return edited, nil
	}
	return toUTF8(data)
}

// referenceKeys are the keys, in a kustomization or a built-in plugin's configuration, that lead
// to a path, a URL or inline YAML. They are in lower case, since Kustomize ignores a key's case.
var referenceKeys = strings.Fields(`additionalvaluesfiles bases configurations crds generators helmcharts jsonop openapi patch patches
	patchesjson6902 patchesstrategicmerge path paths replacements resources targetfilepath transformers validators valuesfile`)

// prepareReferences checks the inline YAML and downloads the URLs in v, which it edits and returns. A path is checked when Kustomize reads it.
func (f *checkedFiles) prepareReferences(file string, at doc.Path, v any) (_ any, err error) {
	for key, child := range doc.Map(v) {
		if slices.Contains(referenceKeys, strings.ToLower(key)) {
			if doc.Map(v)[key], err = f.prepareReferences(file, at.Key(key), child); err != nil {
				return nil, err
			}
		}
	}
	for i, item := range doc.List(v) {
		if doc.List(v)[i], err = f.prepareReferences(file, at.Index(i), item); err != nil {
			return nil, err
		}
	}
	if text := doc.String(v); isURL(text) {
		v, err = f.fetch(text, at[len(at)-1].IsIndex)
	} else if text != "" {
		var data []byte
		data, err = f.prepare(fmt.Sprintf("%s, %s", file, at), []byte(text), false)
		v = string(data)
	}
	if IsPastLimit(err) {
		return nil, err
	}
	return v, nil // Kustomize reports the other faults
}

// fetch downloads a URL and returns the name of the file that stands for it. It returns the
// URL itself if the download fails, or if the URL may be a git repository's and serves no YAML.
func (f *checkedFiles) fetch(location string, mayBeRepository bool) (string, error) {
	name := fmt.Sprintf("download-%.8x", sha256.Sum256([]byte(location)))
	req, err := http.NewRequestWithContext(context.Background(), http.MethodGet, location, nil)
	if _, isKnown := f.downloads[name]; err == nil && !isKnown {
		f.downloads[name] = download{url: req.URL} // what it serves may name it again
		var data []byte
		if data, err = Download(http.DefaultClient, req, MaxSize); err == nil {
			if data, err = f.prepare(Display(req.URL), data, false); err == nil || !mayBeRepository {
				f.downloads[name] = download{req.URL, data}
			}
		}
	}
	if f.downloads[name].data == nil {
		return location, err
	}
	return name, err
}
