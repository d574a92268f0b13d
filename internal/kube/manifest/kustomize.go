package manifest

import (
	"errors"
	"fmt"
	"sync"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/kustomize/kyaml/openapi"

	"tenon/internal/doc"
	"tenon/internal/kube/object"
)

// A Kustomization is a folder or a git URL to build.
type Kustomization struct {
	Target string
	// Restricted builds as kubectl does by default: with no file from outside the
	// folder, no plugin, and the objects sorted by kind.
	Restricted bool
	// HelmCommand, if set, is the program that inflates helmCharts.
	HelmCommand string
	// OnMove, if set, is told of each object of a chart that gets another namespace than its template names, and may refuse that.
	OnMove func(obj doc.Object, renderedIn string) error
	// Find, if set, returns the live object that a built one stands for, or nil. Charts take their generated values from there.
	Find func(doc.Object) (doc.Object, error)
}

// building lets one build run at a time: Kustomize keeps a kustomization's OpenAPI schema in a global variable.
var building sync.Mutex

// Each copy in a JSON patch can double an object. This is the API server's own limit on that.
func init() { jsonpatch.AccumulatedCopySizeLimit = 3 << 20 }

// Build returns the kustomization's objects.
func (k Kustomization) Build() ([]Document, error) {
	var documents []Document
	target, err := fromTreeURL(k.Target)
	live := map[string]doc.Object{}
	if err == nil {
		documents, err = k.build(target, nil, live)
	}
	if err == nil && len(live) > 0 {
		documents, err = k.build(target, live, nil)
	}
	if err != nil && treeURL.MatchString(target) { // it was left as it is
		err = fmt.Errorf("%w\nThe repository has no branch or tag of the name that follows /tree/. A commit needs all its 40 digits", err)
	}
	if err != nil && userInURL.MatchString(err.Error()) { // Kustomize quotes its git commands
		return nil, errors.New(withoutCredentials(err.Error()))
	}
	return documents, err
}

// build gives the charts the known live objects. If found is not nil, it puts there those that they ask for.
func (k Kustomization) build(target string, known, found map[string]doc.Object) (documents []Document, err error) {
	defer func() {
		if cause := recover(); cause != nil { // Kustomize panics on some bad input, such as a name with a comma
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
	if k.HelmCommand != "" && k.Find != nil {
		defer serveLive(known)()
	}
	openapi.ResetOpenAPI()
	files := &checkedFiles{FileSystem: filesys.MakeFsOnDisk(), downloads: map[string]download{}}
	built, err := krusty.MakeKustomizer(options).Run(files, target)
	if files.pastLimit != nil { // Kustomize may have gone on without the file, or reported something else
		return nil, files.pastLimit
	} else if err != nil {
		return nil, errors.Join(append(files.faults, errors.New("building the kustomization: "+files.withURLs(err.Error())))...)
	}
	var decoder Decoder
	for _, r := range built.Resources() {
		data, err := r.MarshalJSON()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", r.CurId(), err)
		}
		decoded, err := decoder.DecodeAt(k.Target, 1, []byte(files.withURLs(string(data))))
		if err != nil {
			return nil, err
		}
		for _, d := range decoded {
			key := object.Annotation(d.Object, WantedAnnotation)
			if doc.Delete(d.Object, "metadata", "annotations", WantedAnnotation); key != "" && found != nil && k.Find != nil {
				if live, err := k.Find(d.Object); err != nil {
					return nil, err
				} else if live != nil {
					found[key] = live
				}
			}
			if namespace, isCharts := takeRenderedNamespace(d.Object); isCharts && namespace != object.RefOf(d.Object).Namespace && k.OnMove != nil {
				if err := k.OnMove(d.Object, namespace); err != nil {
					return nil, err
				}
			}
			documents = append(documents, Document{d.Object, withoutCredentials(k.Target)})
		}
	}
	return documents, nil
}
