package plan

import (
	"slices"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
)

// A Stack is what a stack's state and history say about objects that its creates have made.
type Stack struct {
	// UIDs holds those of the objects that its whole resources stand for, even resources that are about to be deleted.
	UIDs map[string]bool
	// IDs holds the IDs of those whose UID the state does not show, because it is encrypted.
	IDs map[string]bool
	// Runs lists its latest runs. A run whose engine was killed is not among them.
	Runs []PastRun
	// Forgetful is set if there are earlier runs than those.
	Forgetful bool
}

// A PastRun is one entry of a stack's history.
type PastRun struct {
	// Start and End are the latest times at which it can have begun and ended, in milliseconds since 1970.
	Start, End int64
	// Converged is set for an update that succeeded.
	Converged bool
	// Dropped is set if some resource left the state, which with retainOnDelete leaves its object behind.
	Dropped bool
}

// CreateEntry returns the journal entry that a create of the resource with the given token wrote on an object, or nil.
func CreateEntry(live doc.Object, token string) *journal.Entry {
	var newest *journal.Entry
	for _, e := range journal.Read(live) {
		if token != "" && e.By == token && e.New && (newest == nil || e.At > newest.At) {
			newest = &e
		}
	}
	return newest
}

// Has reports whether a resource of the stack stands for the object.
func (s Stack) Has(live doc.Object) bool {
	return s.UIDs[object.UID(live)] || s.IDs[object.RefOf(live).ID()]
}

// Abandoned reports whether the create that wrote an entry on an object never reached the state.
// The object of a finished create looks the same, whether a resource still has it or it was retained,
// so the answer is yes only if nothing in the stack's past could have left such an object.
func (s Stack) Abandoned(live doc.Object, created journal.Entry) bool {
	return !s.Has(live) && !object.Terminating(live) && !isClaimedByAnother(live, created.Manager) && !s.MayHaveRetained(created.At)
}

// MayHaveRetained reports whether a run since the given time may have dropped a resource and left its object.
func (s Stack) MayHaveRetained(since int64) bool {
	return slices.ContainsFunc(s.Runs, func(run PastRun) bool { return run.Dropped && run.Start >= since }) ||
		s.Forgetful && !slices.ContainsFunc(s.Runs, func(run PastRun) bool { return run.Start < since })
}

// MayRemake reports whether an abandoned object may be deleted and made again, because the program has changed an immutable
// field. That is what a replacement would do. But once some update has succeeded, the object may have been in use and then
// been taken out of the state on purpose, so one that can hold data is kept.
func (s Stack) MayRemake(live doc.Object, created journal.Entry) bool {
	return !kinds.Of(object.RefOf(live).GroupKind).HoldsData ||
		!slices.ContainsFunc(s.Runs, func(run PastRun) bool { return run.Converged && run.End >= created.At })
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
// create left, or nil. It must be newer than any that the state has: an older one was replaced, and retained.
func (s Stack) Leftover(made []doc.Object, token func(object.Ref) string) doc.Object {
	var leftover doc.Object
	newest := int64(0)
	for _, obj := range made {
		for _, e := range journal.Read(obj) {
			if e.By != token(object.RefOf(obj)) || e.Created < newest {
				continue
			}
			if s.Has(obj) {
				leftover, newest = nil, e.Created
			} else if e.New && s.Abandoned(obj, e) {
				leftover, newest = obj, e.Created
			}
		}
	}
	return leftover
}
