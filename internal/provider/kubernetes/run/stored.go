package run

import (
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/state"
	"tenon/internal/provider/kubernetes/resource"
)

// This file has what the run learns from the state that the engine shows it, one resource at a time.

// A writer is one field manager of one object.
type writer struct {
	object  object.Ref
	manager string
}

type storedResource struct {
	urn   urn.URN
	scope plan.Scope
	// secrets are the positions of its secret inputs.
	secrets []doc.Path
}

// NoteStored records a resource's state. secrets are the positions of its secret inputs.
func (r *Run) NoteStored(req *resource.Request, stored state.State, scope plan.Scope, secrets []doc.Path) {
	r.Record.Writers.Put(writer{object.RefOf(stored.Live), stored.Memory.Manager}, storedResource{req.URN, scope, secrets})
	if scope == plan.Patch {
		return
	}
	r.finishing.created.Put(req.URN, stored.Memory.Journal.Created)
	r.Record.Stored.Add(object.UID(stored.Live))
	if stored.Memory.Journal.Created != 0 && plan.NeedsFinishing(stored.Memory.Declared) && !journal.Stored.IsOn(stored.Live) {
		r.finishing.unflagged.Put(object.UID(stored.Live), identityOf(stored.Live))
	}
}

// IsStoredBy reports whether a live object is the one in the state of the request's own resource.
func (r *Run) IsStoredBy(req *resource.Request, live doc.Object) bool {
	return r.Record.Stored.Has(object.UID(live)) && slices.ContainsFunc(plan.Authors(live, r.Source(req)), func(a plan.Author) bool {
		stored, _ := r.Record.Writers.Get(writer{object.RefOf(live), a.Name})
		return stored.urn == req.URN
	})
}

// Predecessors returns the field managers under which the stack's whole resources have written an object that is being
// adopted or imported. It leaves out a resource that the program has declared again, and one that names no stack.
func (r *Run) Predecessors(req *resource.Request, live doc.Object) []plan.Author {
	return slices.DeleteFunc(plan.Authors(live, r.Source(req)), func(a plan.Author) bool {
		if stored, isSeen := r.Record.Writers.Get(writer{object.RefOf(live), a.Name}); isSeen {
			return stored.scope == plan.Patch || stored.urn != req.URN && r.Record.Checked.Has(stored.urn)
		}
		return a.Stack != plan.ThisStack || a.IsPatch()
	})
}

// SecretsWrittenTo returns the positions at which resources with no journal have written secrets into a live object. Where the run has not seen
// such a resource, any value of its own counts that is not in one of the known copies of the object. With no such copies, none does.
func (r *Run) SecretsWrittenTo(req *resource.Request, live doc.Object, own string, known ...doc.Object) (paths []doc.Path) {
	for _, a := range plan.Authors(live, r.Source(req)) {
		if a.Entry != nil || a.Name == own || a.Operation != field.Apply {
			continue
		}
		stored, isSeen := r.Record.Writers.Get(writer{object.RefOf(live), a.Name})
		if !isSeen && len(known) > 0 {
			stored.secrets = a.UnmarkedSecrets(live, known...)
		}
		for _, path := range stored.secrets {
			paths = append(paths, path.UpToList())
		}
	}
	return paths
}
