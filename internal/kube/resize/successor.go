package resize

import (
	"errors"
	"slices"
	"strings"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/object"
)

// This file makes the new set a copy of the old one, and recognises each point at which a run can have died meanwhile.

// Annotation is on a set that was made again. It has the UID under which the state knew the old one.
const Annotation = "tenon/replaces"

var (
	annotationPath = fieldpath.MakePathOrDie("metadata", "annotations", Annotation)
	replicasPath   = fieldpath.MakePathOrDie("spec", "replicas")
)

// Successor returns the set to create in the place of an old one. It differs only in its sizes, so it neither restarts nor removes a pod.
func Successor(old, want doc.Object, uid string) doc.Object {
	next := WithSizesOf(old, want)
	delete(next, "status")
	for _, key := range slices.Concat(object.ServerMetadata, []string{"finalizers"}) {
		doc.Delete(next, "metadata", key)
	}
	doc.Set(next, uid, "metadata", "annotations", Annotation)
	return next
}

// Replaces reports whether a live set is the successor of the one with a UID.
func Replaces(live doc.Object, uid string) bool {
	return uid != "" && object.Annotation(live, Annotation) == uid
}

// IsOrphaning reports whether a live set is being deleted without its pods.
func IsOrphaning(live doc.Object) bool {
	return object.Terminating(live) && slices.Contains(doc.List(live, "metadata", "finalizers"), any("orphan"))
}

// Orphans picks, from the pods and the ControllerRevisions that a set selects, those that its delete has left without an owner.
func Orphans(set doc.Object, selected []doc.Object) []doc.Object {
	return slices.DeleteFunc(slices.Clone(selected), func(obj doc.Object) bool {
		return !strings.HasPrefix(object.RefOf(obj).Name, object.RefOf(set).Name+"-") || len(object.OwnerUIDs(obj)) > 0 || object.Terminating(obj)
	})
}

// WithRoomFor returns an old copy of a set with enough replicas for its orphaned pods, since an autoscaler
// may have added some. If the program changes the replicas from last to want, the copy is returned as it is.
func WithRoomFor(set, last, want doc.Object, orphans []doc.Object) doc.Object {
	if replicas(last) != replicas(want) {
		return set
	}
	count := replicas(set)
	for _, pod := range orphans {
		if n, isOurs := ordinal(pod, object.RefOf(set).Name); isOurs && pod["kind"] == "Pod" {
			count = max(count, n-doc.Int(set, "spec", "ordinals", "start")+1)
		}
	}
	return withReplicas(set, count)
}

// WithReplicasOf returns a copy of a set that has another's replicas.
func WithReplicasOf(set, other doc.Object) doc.Object { return withReplicas(set, replicas(other)) }

func withReplicas(set doc.Object, count int64) doc.Object {
	return doc.Overlay(set, doc.Object{"spec": doc.Object{"replicas": count}})
}

func replicas(set doc.Object) int64 {
	if n, isSet := doc.At(set, "spec", "replicas").(int64); isSet {
		return n
	}
	return 1
}

// Creator returns the manager that has created a successor, for as long as it owns all the fields. Owners ends that.
func Creator(live doc.Object) (_ field.Manager, ownsAll bool) {
	if doc.At(live, "metadata", "annotations", Annotation) == nil {
		return field.Manager{}, false
	}
	owners, _ := field.ReadOwners(live) // the plan reports owners that cannot be read
	if managers := owners.Of(annotationPath); len(managers) > 0 {
		return managers[0], true
	}
	return field.Manager{}, false
}

// Owners returns the managedFields that give a successor's fields back to those who had them in the old set, and leave
// the Annotation to nobody. With no record of those owners, the creator keeps the fields.
// last and want are what the program declared last time and declares now.
func Owners(live, old, last, want doc.Object) (field.Owners, error) {
	owners, liveErr := field.ReadOwners(live)
	before, oldErr := field.ReadOwners(old)
	creator, _ := Creator(live)
	anybody := func(field.Manager) bool { return true }
	if len(before) > 0 {
		owners = owners.Revoke(creator.Is, owners.HeldBy(creator.Is))
		writtenSince := owners.HeldBy(anybody)
		for _, entry := range before {
			owners = owners.Grant(entry.Manager, entry.Fields.Difference(writtenSince))
		}
	}
	// Replicas that the program has never asked for are an autoscaler's, even if no copy says whose.
	isScaled := replicas(live) != replicas(last) && replicas(live) != replicas(want)
	isKnown := replicas(live) == replicas(old) && len(before) > 0 && object.UID(old) != object.UID(live)
	hasScaler := slices.ContainsFunc(owners.Of(replicasPath), func(m field.Manager) bool { return m.Subresource == "scale" })
	if isScaled && !isKnown && !hasScaler {
		scaler := field.Manager{Name: "unknown", Operation: field.Update, APIVersion: creator.APIVersion, Subresource: "scale"}
		owners = owners.Revoke(anybody, fieldpath.NewSet(replicasPath)).Grant(scaler, fieldpath.NewSet(replicasPath))
	}
	return owners.Revoke(anybody, fieldpath.NewSet(annotationPath)), errors.Join(liveErr, oldErr)
}
