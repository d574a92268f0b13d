package fieldtest

import (
	"cmp"
	"slices"

	"tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/finding"
	"tenon/internal/kube/journal"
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

	token string
	// writesLeft, if Killed has set it, is how many more writes the run lives to send.
	writesLeft *int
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
	r.Memory = plan.Memory{Declared: r.server.Object(inputs), EngineInputs: r.server.Object(inputs), Seen: r.Stored, Manager: r.Manager, Inherited: true}
	return r
}

// Plan plans a program against the live object, and writes nothing.
func (r *Resource) Plan(program string) plan.Plan {
	r.server.T.Helper()
	return r.plan(plan.Input{Scope: r.Scope, Now: r.server.Object(program), Last: r.recovered(r.Memory), Stamp: r.stamp()})
}

func (r *Resource) journalToken() string {
	return journal.Source{URN: r.token}.Token(object.RefOf(r.server.Object("")))
}

// stamp begins an operation. The resource's token is its first manager's name.
func (r *Resource) stamp() *plan.Stamp {
	r.server.clock++
	r.token = cmp.Or(r.token, r.Manager)
	return &plan.Stamp{Token: r.journalToken(), At: r.server.clock, Creating: r.Stored == nil}
}

func (r *Resource) recovered(m plan.Memory) plan.Memory {
	m, _, err := m.Recover(r.server.Live(), r.journalToken())
	testbed.Must(r.server.T, err)
	return m
}

func (r *Resource) plan(in plan.Input) plan.Plan {
	t := r.server.T
	t.Helper()
	in.Kind, in.Live, in.Manager, in.Options = r.server.Kind.Kind, r.server.Live(), r.Manager, r.Options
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
		r.Memory, r.Stored = plan.Memory{Declared: s.Object(program), Seen: s.Live(), Manager: r.Manager}, s.Live()
		return plan.Plan{}
	}
	in := plan.Input{Scope: r.Scope, Now: s.Object(program), Last: r.Memory, Stamp: r.stamp()}
	if in.Stamp.Creating {
		in.Last.Journal.Created = in.Stamp.At
		if created := plan.CreateEntry(s.Live(), journal.Source{URN: r.token}); created != nil {
			in.Last = plan.Resumed(*created)
		}
	}
	return r.converge(in)
}

func (r *Resource) converge(in plan.Input) (first plan.Plan) {
	r.server.T.Helper()
	for round := range 6 {
		last := r.recovered(in.Last)
		in.Last, in.KeepJournal = last, in.KeepJournal || last.Journal != in.Last.Journal
		p := r.plan(in)
		if round == 0 {
			first = p
		}
		for _, write := range r.Writes(p) {
			if r.writesLeft != nil {
				if *r.writesLeft--; *r.writesLeft < 0 {
					return first
				}
			}
			write()
		}
		switch {
		case p.Notes != nil:
			in.Last.Taken = slices.Concat(p.Memory.Taken, in.Last.Taken)
		case p.Again:
			in.KeepJournal = false
		default:
			r.Memory, r.Stored = p.Memory, r.server.Live()
			r.Memory.Seen = r.Stored
			return first
		}
	}
	r.server.T.Fatal("the plans never end")
	return first
}

// Killed plays a run that dies after so many writes, or else just before its result reaches the state.
func (r *Resource) Killed(writes int, run func(*Resource)) {
	r.token = cmp.Or(r.token, r.Manager)
	doomed := *r
	doomed.writesLeft = &writes
	run(&doomed)
}

// Refresh brings the state up to the live object.
func (r *Resource) Refresh() {
	var err error
	r.Stored = r.server.Live()
	r.Memory, err = r.recovered(r.Memory).Observe(r.server.Kind.Kind, r.Scope, r.Stored)
	testbed.Must(r.server.T, err)
}

// Writes returns the requests that carry a plan out, in order: Owners, Body and GiveBack, or else its Notes.
// They leave the state as it is, so a test that sends only some of them plays a run that was killed.
func (r *Resource) Writes(p plan.Plan) (writes []func()) {
	s := r.server
	s.T.Helper()
	if len(p.Conflicts) > 0 {
		s.T.Fatal(finding.Explainer{Declared: p.Memory.Declared}.Conflicts(p.Conflicts))
	}
	for _, note := range p.Notes {
		writes = append(writes, func() {
			obj := s.Live()
			doc.Set(obj, note.Encode(), "metadata", "annotations", journal.Key(note.Manager))
			s.Replace(note.Manager, obj)
		})
	}
	if writes != nil {
		return writes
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
		r.converge(plan.Input{Scope: plan.Patch, Now: object.Stub(s.live), Last: r.Memory, Leaving: true})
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
func Contested(fields []finding.Field) (lines []string) {
	for _, c := range fields {
		line := field.Spell(c.Path) + ":"
		for _, m := range c.Owners {
			line += " " + m.Name
		}
		lines = append(lines, line)
	}
	return lines
}
