package manifest

import (
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"

	"tenon/internal/doc"
	"tenon/internal/kube/object"
)

// Since version 0.20, Kustomize's API skips the objects of helmCharts when it sets a kustomization's namespace, so those
// whose templates name none land in the default one. The official provider's version gives them the namespace, as this file does.

// RenderedInAnnotation is how the helm command tells Build the namespace that a template gave an object. Its value is that name after "=".
const RenderedInAnnotation = konfig.ConfigAnnoDomain + "/rendered-in"

// withNamespacedCharts returns a kustomization with one more patch, which takes back the mark by which Kustomize knows a chart's objects.
func withNamespacedCharts(kustomization doc.Object) doc.Object {
	const mark = konfig.HelmGeneratedAnnotation
	hasCharts, patchesKey := false, "patches"
	for key := range kustomization { // Kustomize ignores a key's case
		if strings.EqualFold(key, patchesKey) {
			patchesKey = key
		}
		hasCharts = hasCharts || slices.Contains([]string{"helmcharts", "helmchartinflationgenerator", "generators"}, strings.ToLower(key))
	}
	if !hasCharts {
		return kustomization
	}
	patch := doc.Object{
		"target": doc.Object{"annotationSelector": mark + "=true"},
		"patch":  fmt.Sprintf("apiVersion: v1\nkind: Any\nmetadata: {name: any, annotations: {%q: 'false'}}", mark),
	}
	return doc.Overlay(kustomization, doc.Object{patchesKey: append([]any{patch}, doc.List(kustomization, patchesKey)...)})
}

// takeRenderedNamespace removes RenderedInAnnotation from a built object. It returns its namespace, and whether there was one.
func takeRenderedNamespace(obj doc.Object) (string, bool) {
	namespace, has := strings.CutPrefix(object.Annotation(obj, RenderedInAnnotation), "=")
	if doc.Delete(obj, "metadata", "annotations", RenderedInAnnotation); has && len(doc.Map(obj, "metadata", "annotations")) == 0 {
		doc.Delete(obj, "metadata", "annotations")
	}
	return namespace, has
}
