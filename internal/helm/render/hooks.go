package render

import (
	"cmp"
	"slices"
	"strings"

	"tenon/internal/doc"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
)

// IsTest reports whether the object is a hook for helm test.
func IsTest(obj doc.Object) bool {
	return slices.ContainsFunc(strings.Split(object.Annotation(obj, object.HookAnnotation), ","), func(event string) bool {
		return strings.HasPrefix(strings.TrimSpace(event), "test")
	})
}

// withoutRepeats drops each hook of an unknown event whose object the chart declares in another way too.
// The other hooks of unknown events stay, since only the caller can tell whether dropping one would delete it.
func (r Rendered) withoutRepeats(namespace string) Rendered {
	refOf := func(d manifest.Document) object.Ref {
		ref := object.RefOf(d.Object)
		ref.Namespace = cmp.Or(ref.Namespace, namespace)
		return ref
	}
	declared := map[object.Ref]bool{}
	for _, d := range manifest.Items(r.Objects) {
		declared[refOf(d)] = true
	}
	for _, d := range r.Hooks {
		if !object.HasUnknownHookEvent(d.Object) && !IsTest(d.Object) {
			declared[refOf(d)] = true
		}
	}
	r.Hooks = slices.DeleteFunc(r.Hooks, func(d manifest.Document) bool { return object.HasUnknownHookEvent(d.Object) && declared[refOf(d)] })
	return r
}
