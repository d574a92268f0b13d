package plan

import (
	"encoding/json"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/resize"
	"tenon/internal/kube/restart"
)

var bookkeeping = field.MustParsePatterns(
	"status",
	"metadata.annotations["+object.LastAppliedAnnotation+"]",
	"metadata.annotations[deployment.kubernetes.io/revision]",
	"metadata.annotations[deprecated.daemonset.template.generation]",
	"metadata.annotations["+HolderAnnotation+"]",
	"metadata.annotations["+resize.Annotation+"]",
	"spec.template.metadata.annotations["+restart.Trigger+"]",
	"metadata.labels[kubernetes.io/metadata.name]",
)

// Import returns the inputs of a program that describes the live object: what
// somebody asked for, and as far as can be told none of the server's defaults.
func Import(shape field.Shape, live doc.Object) (doc.Object, error) {
	owners, err := field.ReadOwners(live)
	if err != nil {
		return nil, err
	}
	// Client-side apply owns the defaults too, but keeps a copy of what it was given.
	var given doc.Object
	hasCopy := json.Unmarshal([]byte(object.Annotation(live, object.LastAppliedAnnotation)), &given) == nil
	copied := shape.Tree(given)
	asked := owners.HeldBy(func(m field.Manager) bool {
		return m.Name != kinds.ControllerManager && m.Subresource != "status" && (!hasCopy || m.Name != "kubectl-client-side-apply")
	})
	isSecret := object.RefOf(live).GroupKind == kinds.Secret // data written as stringData has no owner

	inputs := object.Stub(live)
	for leaf := range shape.Tree(object.Content(live)).Leaves() {
		wanted := len(owners) == 0 || asked.Has(leaf.Path) || copied.Find(leaf.Path) != nil || isSecret && leaf.At[0].Key == "data"
		if wanted && !covered(bookkeeping, leaf) && !leaf.StoredAsAbsent() {
			shape.Put(inputs, leaf.Path, leaf.Value)
		}
	}
	return inputs, nil
}
