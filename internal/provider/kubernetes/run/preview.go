package run

import (
	"context"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"tenon/internal/change"
	"tenon/internal/doc"
	"tenon/internal/kube/cascade"
	"tenon/internal/kube/describe"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/provider/kubernetes/resource"
)

// An Outlook is what an update will have done by the time of its deletes. A provider never has one: `tenon preview`
// makes it from the whole state and a finished preview, and then plans the deletes as the provider would.
type Outlook struct {
	Stack cascade.Stack
	// Adopted holds the UIDs of the objects that other resources take over.
	Adopted map[string]bool
	// Written holds what the program declares for the objects that it creates or updates.
	Written []doc.Object
	// Leaving holds, by the UIDs of their targets, the Patches that are deleted.
	Leaving map[string][]plan.Memory
}

// WillAdopt reports whether the outlook has another resource take over a live object.
func (r *Run) WillAdopt(live doc.Object) bool {
	return r.Outlook != nil && r.Outlook.Adopted[object.UID(live)]
}

// A Removal is an object that a preview expects to be deleted.
type Removal struct {
	// Declared is nil for an object of a Helm release.
	Live, Declared doc.Object
	// Replaced is set if another object takes its place, and Orphans if what it owns stays.
	Replaced, Orphans bool
}

// Consequences says what is lost with an object, or that the delete guard keeps it.
func (r *Run) Consequences(ctx context.Context, req *resource.Request, gone Removal) []change.Note {
	switch ref := object.RefOf(gone.Live); {
	case plan.Cascades(ref) && !object.Terminating(gone.Live):
		guard := r.Settings.DeleteGuard.For(gone.Live, gone.Declared)
		return describe.Cascade(ref, r.Cascade(ctx, req, gone.Live, guard), guard)
	case ref.GroupKind == kinds.Claim:
		return []change.Note{describe.Volume(r.volumeOf(ctx, gone.Live))}
	case ref.GroupKind == volumeKind:
		return []change.Note{describe.Volume(gone.Live)}
	case ref.GroupKind == kinds.Secret && !gone.Replaced:
		return []change.Note{{Topic: change.DataLoss, Text: "the values in it are deleted"}}
	case describe.RunsPods(gone.Live) && gone.Replaced:
		return []change.Note{{Topic: change.Restart, Text: "it is replaced, with all its pods"}}
	case ref.GroupKind == kinds.StatefulSet && !gone.Replaced && !gone.Orphans, !kinds.BuiltIn(ref.Group) && ref.Namespace != "" && !gone.Orphans:
		return r.lostClaims(ctx, gone.Live)
	}
	return nil
}

var volumeKind = schema.GroupKind{Kind: "PersistentVolume"}

// volumeOf returns the volume of a claim, or nil if it has none or that cannot be read.
func (r *Run) volumeOf(ctx context.Context, claim doc.Object) doc.Object {
	name := doc.String(claim, "spec", "volumeName")
	if name == "" {
		return nil
	}
	_, volume, _ := r.Cluster.Find(ctx, volumeKind.WithVersion("v1"), object.Ref{Name: name})
	return volume
}

// lostClaims names the claims that the garbage collector deletes with their owner, or with a StatefulSet that it owns.
func (r *Run) lostClaims(ctx context.Context, owner doc.Object) []change.Note {
	namespace := object.RefOf(owner).Namespace
	claims, err := r.listOnce(ctx, kinds.Claim, namespace)
	if err != nil {
		return []change.Note{{Topic: change.Warning, Text: "any claim that it owns is deleted with it, and the claims could not be listed"}}
	}
	sets, _ := r.listOnce(ctx, kinds.StatefulSet, namespace) // without them, only its own claims are found
	owners := append(slices.DeleteFunc(slices.Clone(sets), func(set doc.Object) bool { return !object.OwnedBy(set, owner) }), owner)
	var notes []change.Note
	for _, claim := range claims {
		if slices.ContainsFunc(owners, func(owner doc.Object) bool { return object.OwnedBy(claim, owner) }) {
			note := describe.Volume(r.volumeOf(ctx, claim))
			note.Text = object.RefOf(claim).String() + " is deleted with it: " + note.Text
			notes = append(notes, note)
		}
	}
	return notes
}

func (r *Run) listOnce(ctx context.Context, kind schema.GroupKind, namespace string) ([]doc.Object, error) {
	return r.previewLists.Get(object.Ref{GroupKind: kind, Namespace: namespace}, func() ([]doc.Object, error) {
		resource, err := r.Cluster.Resource(ctx, kind.WithVersion("v1"))
		if err != nil {
			return nil, err
		}
		return resource.List(ctx, namespace, "")
	})
}

// DeclaresRelease reports whether the program has so far declared the Helm release with the given namespace/name.
func (r *Run) DeclaresRelease(id string) bool {
	namespace, name, _ := strings.Cut(id, "/")
	return r.Record.Declared.Has(object.Ref{GroupKind: schema.GroupKind{Group: "helm.sh", Kind: "Release"}, Namespace: namespace, Name: name})
}
