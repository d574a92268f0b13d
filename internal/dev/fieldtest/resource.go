package fieldtest

import (
	"tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

// A Resource is one resource of a program, with its state. It carries plans out as package apply does on a real server.
type Resource struct {
	server  *Server
	Scope   plan.Scope
	Manager string
	Options plan.Options
	// Adjust, if set, edits the input of each plan.
	Adjust func(*plan.Input)

	// Memory and Stored are the state: what the last write left, and the object after it.
	Memory plan.Memory
	Stored doc.Object
}

// Whole returns a resource that stands for the server's object.
func (s *Server) Whole(manager string) *Resource {
	return &Resource{server: s, Scope: plan.Whole, Manager: manager}
}

// Patch returns a Patch of the server's object.
func (s *Server) Patch(manager string) *Resource {
	return &Resource{server: s, Scope: plan.Patch, Manager: manager}
}

// Forced turns patchForce on.
func (r *Resource) Forced() *Resource {
	r.Options.Force = true
	return r
}

// Inherit gives the resource the state that the official provider leaves, with these inputs and the live object.
func (r *Resource) Inherit(inputs string) *Resource {
	r.Stored = r.server.Live()
	r.Memory = plan.Memory{Declared: r.server.Object(inputs), EngineInputs: r.server.Object(inputs), Manager: r.Manager, Inherited: true}
	return r
}

// Plan plans a program against the live object, and writes nothing.
func (r *Resource) Plan(program string) plan.Plan {
	r.server.T.Helper()
	return r.plan(r.server.Object(program), r.Scope)
}

func (r *Resource) plan(declared doc.Object, scope plan.Scope) plan.Plan {
	t := r.server.T
	t.Helper()
	in := plan.Input{Kind: r.server.Kind.Kind, Scope: scope, Now: declared, Last: r.Memory, Live: r.server.Live(), Manager: r.Manager, Options: r.Options}
	if r.Adjust != nil {
		r.Adjust(&in)
	}
	untouched := doc.Clone([]any{in.Now, in.Last.Declared, in.Live})
	p, err := plan.Make(in)
	testbed.Must(t, err)
	testbed.Equal(t, "the inputs after planning", []any{in.Now, in.Last.Declared, in.Live}, untouched)
	return p
}

// Up creates a whole resource's object if there is none, and otherwise plans the program and carries the plan out.
// It returns the first plan, and fails the test on a conflict. Look for those with Plan.
func (r *Resource) Up(program string) plan.Plan {
	s := r.server
	s.T.Helper()
	if s.live == nil && r.Scope == plan.Whole {
		testbed.Must(s.T, s.Send(r.Manager, s.Object(program), false))
		r.Memory, r.Stored = plan.Memory{Declared: s.Object(program), Manager: r.Manager}, s.Live()
		return plan.Plan{}
	}
	return r.converge(s.Object(program), r.Scope)
}

func (r *Resource) converge(declared doc.Object, scope plan.Scope) plan.Plan {
	r.server.T.Helper()
	first := r.plan(declared, scope)
	for p, rounds := first, 1; ; p, rounds = r.plan(declared, scope), rounds+1 {
		for _, write := range r.Writes(p) {
			write()
		}
		if !p.Again {
			r.Memory, r.Stored = p.Memory, r.server.Live()
			return first
		}
		if rounds == 5 {
			r.server.T.Fatal("the plans never end")
		}
	}
}

// Writes returns the requests that carry a plan out, in order: Owners, Body and GiveBack.
// They leave the state as it is, so a test that sends only some of them plays a run that was killed.
func (r *Resource) Writes(p plan.Plan) (writes []func()) {
	s := r.server
	s.T.Helper()
	if len(p.Conflicts) > 0 {
		s.T.Fatal(plan.Explainer{Declared: p.Memory.Declared}.Conflicts(p.Conflicts))
	}
	if p.Owners != nil {
		writes = append(writes, func() { r.setOwners(p.Owners) })
	}
	if p.Body != nil {
		writes = append(writes, func() { testbed.Must(s.T, s.Send(r.Manager, p.Body, p.Force)) })
	}
	if len(p.Returns) > 0 {
		writes = append(writes, func() {
			owners, err := p.GiveBack(s.Live())
			testbed.Must(s.T, err)
			r.setOwners(owners)
		})
	}
	return writes
}

func (r *Resource) setOwners(owners field.Owners) {
	entries, err := owners.Encode()
	testbed.Must(r.server.T, err)
	if len(entries) == 0 {
		entries = []any{doc.Object{}} // the documented way to say "nobody"
	}
	obj := r.server.Live()
	doc.Set(obj, entries, "metadata", "managedFields")
	r.server.Replace(r.Manager, obj)
}

// Destroy plans the resource's delete, carries that out, and returns its outcome.
func (r *Resource) Destroy() plan.DeleteOutcome {
	s := r.server
	s.T.Helper()
	outcome := plan.Delete(plan.DeleteInput{Scope: r.Scope, Stored: r.Stored, Live: s.Live(), Last: r.Memory, Manager: r.Manager}).Outcome
	switch outcome {
	case plan.RemoveObject:
		s.Delete()
	case plan.Withdraw:
		r.Options.Remove = nil
		r.converge(object.Stub(s.live), plan.Patch)
	case plan.Refuse:
		return outcome
	case plan.Spare:
	}
	r.Memory, r.Stored = plan.Memory{}, nil
	return outcome
}

// Settled fails the test unless the program shows no change and sends no write.
func (r *Resource) Settled(program string) {
	t := r.server.T
	t.Helper()
	p := r.Plan(program)
	testbed.Equal(t, "the diff of an unchanged program", Diff(p), []string(nil))
	if len(r.Writes(p)) > 0 {
		t.Fatalf("an unchanged program writes: owners %v, body %v", p.Owners, p.Body)
	}
}

// Diff spells a plan's changes, such as "update spec.replicas", "drift data.a" or "add spec.clusterIP, replacing".
func Diff(p plan.Plan) (lines []string) {
	for _, c := range p.Changes {
		line := map[plan.Op]string{plan.Add: "add", plan.Remove: "remove", plan.Update: "update"}[c.Op]
		if c.Drift {
			line = "drift"
		}
		if line += " " + c.At.String(); c.Replaces {
			line += ", replacing"
		}
		lines = append(lines, line)
	}
	return lines
}

// Contested spells a plan's conflicts, yields or lingering fields, such as "spec.replicas: hpa".
func Contested(fields []plan.Contested) (lines []string) {
	for _, c := range fields {
		line := field.Spell(c.Path) + ":"
		for _, m := range c.Owners {
			line += " " + m.Name
		}
		lines = append(lines, line)
	}
	return lines
}
