package plan

import (
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	kubeplan "tenon/internal/kube/plan"
)

// This file decides about the objects that move into a release, or out of it.

// takeOverHint completes the error about an object that exists already.
const takeOverHint = "\n  - to take it over, set the Release's takeOwnership; the provider's upsertExistingObjects does too, unless another release has the object"

// Owns reports whether an object has the marks by which Helm counts it to this release.
func (r Release) Owns(live doc.Object) bool {
	return kubeplan.HasHelmsLabel(live) && kubeplan.ReleaseOf(live) == r.ID()
}

// IsAnothers reports whether Helm's annotations give an object to another release.
func (r Release) IsAnothers(live doc.Object) bool {
	return kubeplan.ReleaseOf(live) != "" && kubeplan.ReleaseOf(live) != r.ID()
}

// MustTakeOver reports whether an existing object that the manifest gains is somebody else's. It
// returns an error if the user has not asked to take it from them.
func (r Release) MustTakeOver(live doc.Object) (bool, error) {
	switch {
	case r.Owns(live):
		return kubeplan.HasResource(live), nil
	case r.TakeOwnership, isRemnant(live):
	case r.IsAnothers(live) && !kubeplan.IsAdopted(live):
		return true, fmt.Errorf("%s belongs to the release %s. Nothing was changed.%s", object.RefOf(live), kubeplan.ReleaseOf(live), takeOverHint)
	case !r.Adopt:
		return true, fmt.Errorf("%s already exists, and a release never takes over an object unasked.%s", object.RefOf(live), takeOverHint)
	}
	return true, nil
}

// isRemnant reports whether an object is a ClusterRole that Kubernetes' aggregation has made again just after it was deleted.
func isRemnant(live doc.Object) bool {
	managers := object.Managers(live)
	return len(managers) == 1 && managers[0].Name == "clusterrole-aggregation-controller" && live["aggregationRule"] == nil
}

// TakeOverPatch returns the merge patch that tells an object's earlier resource or release to spare it. nonce tells one such move from the next.
func (r Release) TakeOverPatch(live doc.Object, nonce string) doc.Object {
	return annotationsPatch(live, doc.Object{kubeplan.HolderAnnotation: kubeplan.ReleaseHolder(r.ID()) + nonce})
}

func annotationsPatch(live, annotations doc.Object) doc.Object {
	return doc.Object{"metadata": doc.Object{"uid": object.UID(live), "annotations": annotations}}
}

// HasMoved reports whether one of the release's objects now belongs to another release or resource.
func (r Release) HasMoved(live doc.Object) bool {
	return r.hasResource(live) || r.IsAnothers(live) || kubeplan.IsHeldByOtherRelease(live, r.ID())
}

func (r Release) hasResource(live doc.Object) bool {
	return kubeplan.IsAdopted(live) || r.IsDeclared(object.RefOf(live))
}

// Spare returns those of the objects that the release lets go of which must stay: the ones that have moved or are wanted
// elsewhere, and a Namespace or a CRD that would take one of those with it. Each maps to the object for whose sake it stays.
func (r Release) Spare(objects []doc.Object, wanted []object.Ref) map[object.Ref]object.Ref {
	spared := map[object.Ref]object.Ref{}
	var moved []object.Ref
	for _, live := range objects {
		if ref := object.RefOf(live); r.HasMoved(live) || slices.Contains(wanted, ref) {
			moved, spared[ref] = append(moved, ref), ref
		}
	}
	for _, live := range objects {
		holder := object.RefOf(live)
		defined, isCRD := object.DefinedKind(live)
		holds := func(ref object.Ref) bool {
			return isCRD && ref.GroupKind == defined || holder.GroupKind == kinds.Namespace && ref.Namespace == holder.Name
		}
		if i := slices.IndexFunc(moved, holds); i >= 0 && !slices.Contains(moved, holder) {
			spared[holder] = moved[i]
		}
	}
	return spared
}

// goesBack reports whether an object that the release lets go of returns to its earlier resource, because a move failed before
// it was written. That resource may then delete it, so this leaves out what a chart may want all the same, as a hook or in its crds folder.
func goesBack(m Member, live doc.Object) bool {
	isOnlyMarked := kubeplan.ReleaseOf(live) == "" && isHeldByRelease(live)
	return isOnlyMarked && !kubeplan.Cascades(m.Ref) && !m.OutlivesUninstall() && !IsHook(m.Rendered) && !IsHook(live)
}

// DisownPatch returns the merge patch that takes the release's marks off an object that it lets go of, or nil if they stay.
func (r Release) DisownPatch(m Member, live doc.Object) doc.Object {
	switch {
	case r.IsAnothers(live) && strings.HasPrefix(object.Annotation(live, kubeplan.HolderAnnotation), kubeplan.ReleaseHolder(r.ID())):
		return annotationsPatch(live, doc.Object{kubeplan.HolderAnnotation: nil}) // a move from that release failed before the object was written
	case r.IsAnothers(live) || !r.hasResource(live) && !goesBack(m, live):
		return nil
	}
	annotations := doc.Object{}
	owners, _ := field.ReadOwners(live) // owners that cannot be read show nothing
	isApplied := slices.ContainsFunc(owners.Of(fieldpath.MakePathOrDie("metadata", "annotations", kubeplan.ReleaseNameAnnotation)), func(m field.Manager) bool {
		return kubeplan.IsPulumis(m) && m.Operation == field.Apply
	})
	if kubeplan.ReleaseOf(live) != "" && !isApplied { // marks that the resource itself applies stay
		annotations[kubeplan.ReleaseNameAnnotation], annotations[kubeplan.ReleaseNamespaceAnnotation] = nil, nil
	}
	if isHeldByRelease(live) {
		annotations[kubeplan.HolderAnnotation] = nil
	}
	if len(annotations) == 0 {
		return nil
	}
	return annotationsPatch(live, annotations)
}

func isHeldByRelease(live doc.Object) bool {
	return strings.HasPrefix(object.Annotation(live, kubeplan.HolderAnnotation), kubeplan.ReleaseHolderPrefix)
}
