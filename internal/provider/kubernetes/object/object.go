// Package object is the resource that stands for one object on a cluster, or, as a Patch, for some of its fields.
package object

import (
	"tenon/internal/doc"
	"tenon/internal/kube/object"
	"tenon/internal/kube/packing"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/restart"
	"tenon/internal/kube/state"
	"tenon/internal/provider/kubernetes/resource"
	"tenon/internal/provider/kubernetes/run"
)

// An Object answers one request.
type Object struct {
	run *run.Run
	req *resource.Request
	// marks is what the write in hand leaves of a workload's restart.Marks.
	marks restart.Marks
}

// New returns the resource that a request is about.
func New(r *run.Run, req *resource.Request) *Object { return &Object{run: r, req: req} }

// Title implements resource.Resource.
func (o *Object) Title() string {
	if ref := object.RefOf(o.subject()); ref.Name != "" {
		return ref.String()
	}
	return ""
}

func (o *Object) isPatch() bool { return o.req.Token.IsPatchOf(doc.String(o.subject(), "kind")) }

func (o *Object) scope() plan.Scope {
	if o.isPatch() {
		return plan.Patch
	}
	return plan.Whole
}

// subject is the best description at hand of the object that the call is about.
func (o *Object) subject() doc.Object {
	if o.req.News.Object["kind"] != nil {
		return o.req.News.Object
	}
	return o.req.Outputs.Object
}

// Stored decodes the resource's state.
func (o *Object) Stored() (state.State, error) {
	s, err := state.Decode(o.req.Outputs.Object, o.req.OldInputs.Object)
	if s.Lean && len(o.req.OldInputs.Object) == 0 {
		return s, errNoInputs
	}
	// In state with no journal, the records do not say whether they are secret. If the state encrypts them, any may be.
	if o.req.Outputs.HasSecret(doc.Keys(state.TenonKey, "taken")) && doc.At(o.req.Outputs.Object, state.TenonKey, "journal") == nil {
		for i := range s.Memory.Taken {
			s.Memory.Taken[i].Secret = true
		}
	}
	return s, err
}

// Declared returns the program's object. One that the server once named from its generateName gets that name.
func (o *Object) Declared(stored state.State) doc.Object {
	declared := state.ToCluster(o.req.News.Object)
	delete(declared, packing.Key)
	if name := object.RefOf(stored.Live).Name; name != "" && isNameless(declared) {
		doc.Set(declared, name, "metadata", "name")
	}
	return declared
}

func isNameless(obj doc.Object) bool {
	return doc.At(obj, "metadata", "name") == nil && doc.At(obj, "metadata", "generateName") != nil
}
