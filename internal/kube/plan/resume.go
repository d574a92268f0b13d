package plan

import (
	"slices"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
)

// This file decides which object a create may go on with. A create's journal entry marks its object as unfinished,
// until the flag journal.Stored says that the engine has stored the resource. With no such entry, an object is finished.

// CreateEntry returns the journal entry that a create of the resource wrote on an object, or nil.
func CreateEntry(live doc.Object, source journal.Source) *journal.Entry {
	var newest *journal.Entry
	for _, e := range journal.Read(live) {
		if e.New && e.By == source.Token(object.RefOf(live)) && (newest == nil || e.At > newest.At) {
			newest = &e
		}
	}
	return newest
}

// IsUnfinished reports whether an object is still marked as the work of a create that may not have reached the state.
func IsUnfinished(live doc.Object) bool {
	return !journal.Stored.IsOn(live) && slices.ContainsFunc(journal.Read(live), func(e journal.Entry) bool { return e.New && !e.Patch })
}

// NeedsFinishing reports whether a second write must mark an object as finished. The engine asks for the replacement of an
// auto-named object just as it repeats a killed create, and one that holds data or is kept must not be taken up by mistake.
func NeedsFinishing(declared doc.Object) bool {
	return Autonamed(declared) || HasKeepPolicy(declared) || kinds.Of(object.RefOf(declared).GroupKind).HoldsData
}

// TakesLabel reports whether the create of a declared object gives it the journal.Label. Operators copy a custom resource's labels
// to its pods, and a Job or a ReplicationController with no label gets those of its pods, so these are looked for without one.
func TakesLabel(declared doc.Object) bool {
	kind := object.RefOf(declared).GroupKind
	return Autonamed(declared) && kinds.BuiltIn(kind.Group) && kind != kinds.Job && kind.Kind != "ReplicationController"
}

// IsResumable reports whether an unfinished create of the resource has made the object, and nobody has taken it since.
func IsResumable(live doc.Object, source journal.Source) bool {
	created := CreateEntry(live, source)
	return created != nil && IsUnfinished(live) && !object.Terminating(live) && !isClaimedByAnother(live, created.Manager)
}

// isClaimedByAnother reports whether some other whole resource has adopted or written the object.
func isClaimedByAnother(live doc.Object, manager string) bool {
	owners, err := field.ReadOwners(live)
	return err != nil || !all(owners.Of(HolderPath), func(m field.Manager) bool { return m.Name == manager }) ||
		slices.ContainsFunc(journal.Read(live), func(e journal.Entry) bool { return !e.Patch && e.Manager != manager })
}

// Resumed returns the memory with which a create goes on from an interrupted one.
func Resumed(created journal.Entry) Memory {
	return Memory{Manager: created.Manager, Journal: journal.Mark{Created: created.Created}}
}

// Leftover picks, from the objects that one auto-named resource has made, the one that an interrupted
// create left, or nil. Only the newest can be: an older one was replaced, and retained. stored is when the create of
// the resource's present object began, if the run knows of one.
func Leftover(made []doc.Object, source journal.Source, stored int64) doc.Object {
	var newest doc.Object
	began := stored + 1
	for _, obj := range made {
		for _, e := range journal.Read(obj) {
			if e.By == source.Token(object.RefOf(obj)) && e.Created >= began {
				newest, began = obj, e.Created
			}
		}
	}
	if !IsResumable(newest, source) {
		return nil
	}
	return newest
}
