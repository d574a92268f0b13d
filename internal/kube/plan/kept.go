package plan

import (
	"slices"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/journal"
)

// KeptHolderPrefix begins the HolderAnnotation of a kept object that a resource has taken up by its name alone. Nothing on
// the cluster tells a stack that was destroyed from a living one of the same name, so such a resource never deletes the object.
const KeptHolderPrefix = "kept-"

// KeptEntry returns the journal entry which shows that a kept object was last held by the resource with the given origin.
// It returns nil if there is none, or if another resource or a Helm release has had the object since.
func KeptEntry(declared, live doc.Object, origin journal.Origin) *journal.Entry {
	var newest *journal.Entry
	for _, e := range journal.Read(live) {
		if !e.Patch && (newest == nil || e.Created > newest.Created) {
			newest = &e
		}
	}
	if newest == nil || newest.Resource != origin.Resource || !HasKeepPolicy(declared) || !HasKeepPolicy(live) {
		return nil
	}
	owners, err := field.ReadOwners(live)
	if err != nil || !all(owners.Of(HolderPath), func(m field.Manager) bool { return m.Name == newest.Manager }) ||
		slices.ContainsFunc(owners.Of(releaseNamePath), IsHelms) {
		return nil
	}
	return newest
}
