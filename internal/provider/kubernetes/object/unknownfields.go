package object

import (
	"context"
	"regexp"

	"tenon/internal/doc"
	"tenon/internal/kube/manifest"
)

// underManifest matches the qualified type of a child of any of the package's components.
var underManifest = regexp.MustCompile(`kubernetes:(helm\.sh|kustomize|yaml)[^$]*\$[^$]+$`)

// dropUnknownFields removes, with a warning, the fields that a chart's or a file's built-in object has no place for.
// Others' manifests often have one, and Helm and the official provider pass over it. In the user's own resource it is an error.
func (o *Object) dropUnknownFields(ctx context.Context, obj doc.Object) {
	if !underManifest.MatchString(string(o.req.URN.QualifiedType())) || !manifest.MayHaveUnknownFields(obj) {
		return
	}
	kind, _ := o.run.KindOf(ctx, obj) // with no schema nothing goes, and the server has its say
	for _, at := range kind.Shape.UnknownFields(obj) {
		delete(doc.Map(at[:len(at)-1].Get(obj)), at[len(at)-1].Key)
		o.req.Log.Warn(at.String() + " is not a field of this kind, so it is left out")
	}
}
