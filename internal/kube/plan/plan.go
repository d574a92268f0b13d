// Package plan decides what to send to the cluster. It does no I/O.
//
// Create and Delete each choose one of a few outcomes. Make plans an update field by
// field, from what the program declared last time, what it declares now and what is
// live; its one Plan answers diff, preview, update and the delete of a Patch.
//
// In this package "we" are the resource that is being planned, and a field is "ours"
// if the server's managedFields list it under that resource's field manager.
// docs/architecture.md explains the other terms.
package plan

import (
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/object"
)

// Input is all that a plan depends on.
type Input struct {
	Kind Kind
	// Scope is Whole or Patch.
	Scope Scope
	// Now is what the program declares. To delete a Patch, declare only its target's name.
	Now doc.Object
	// Last is what we remember; it is zero before the first write.
	Last Memory
	// Live is the object on the cluster, with its managedFields.
	Live doc.Object
	// Manager is the field manager to write as.
	Manager string
	Options Options
	// Holder, if set, is written to the object's HolderAnnotation.
	Holder string
	// Keep names fields that the program dropped but the object cannot do without.
	Keep *fieldpath.Set
	// UsableVersions, if set, lists the API versions that managedFields may name. An entry with
	// any other gets ours, since the server refuses an apply that it cannot convert for each owner.
	UsableVersions []string
}

// Kind is what the server says about an object's type.
type Kind struct {
	Shape field.Shape
	// HasStatus and HasScale are set if the kind has those subresources.
	HasStatus, HasScale bool
}

// Memory is what one write leaves for the next plan.
type Memory struct {
	// Declared is what the program declared when it was last applied.
	Declared doc.Object
	Manager  string
	// Taken lists what a Patch overwrote.
	Taken []Taken
	// Inherited marks state that the official provider wrote. Its Declared may hold
	// drift, or values that were never applied, so it is checked against EngineInputs,
	// which is the engine's own copy of the inputs, and against who owns what.
	Inherited    bool
	EngineInputs doc.Object
}

// Marks reports whether the memory's manager owns fields of live. That tells an object which
// was restored from a backup, and still has our fields, from a new object of the same name.
func (m Memory) Marks(live doc.Object) bool { return object.HasManager(live, m.Manager) }

// CarriedTo returns what still holds of the memory once another object has the name.
func (m Memory) CarriedTo(live doc.Object) Memory {
	if m.Marks(live) {
		return m
	}
	return Memory{Manager: m.Manager}
}

// A Plan says what differs, and gives up to three writes that remove the difference:
// Owners, then Body, then Returns. A plan with Conflicts must not be carried out.
type Plan struct {
	// Changes is the diff: the program's edits, and drift.
	Changes   []Change
	Conflicts []Conflict
	// Yields lists the declared fields that are left to another manager.
	Yields []Contested
	// Lingering lists the dropped fields that stay, because another manager holds them.
	Lingering []Contested

	// Owners, if not nil, replaces managedFields before the apply. No value changes.
	Owners field.Owners
	// Body, if not nil, is applied.
	Body doc.Object
	// Force lets the apply take fields. Lock makes it fail if the object has
	// changed since it was read, so that it takes only what the plan saw.
	Force, Lock bool
	// Returns lists the values in Body that go back to their earlier owners; see GiveBack.
	Returns []Taken
	// Again asks for one more plan after this one: it cannot reach the goal alone.
	Again bool

	// Memory is to be stored once all is written.
	Memory Memory
	// Complete reports that Body holds every declared field.
	Complete bool

	me       field.Manager
	shape    field.Shape
	borrowed *fieldpath.Set // the fields that Body holds only in order to give them back
}

// Contested is a field on which the program and other managers disagree.
type Contested struct {
	Path fieldpath.Path
	// At is the field's position in the program's inputs.
	At           doc.Path
	Ours, Theirs any
	Owners       []field.Manager
}

// A Conflict is a field that we may not take.
type Conflict = Contested

// A planner holds the last, the new and the live object while a plan is made.
type planner struct {
	Input
	shape           field.Shape
	ref             object.Ref
	last, now, live *field.Node
	me              field.Manager
	// found is the ownership on the cluster. owners is what it will be when the apply starts.
	found, owners field.Owners
	// writtenByUs holds the fields whose live value is known to come from our own write.
	writtenByUs *fieldpath.Set
	ignored     *fieldpath.Set
	drifted     []*field.Node
	// removed holds the live fields that a Patch is told to remove.
	removed []*field.Node
	// valuesDiffer records that the apply would change some value.
	valuesDiffer bool
	plan         Plan
}

// Make returns the plan. It fails only if the live object's managedFields cannot be read.
func Make(in Input) (Plan, error) {
	p, err := newPlanner(in)
	if err != nil {
		return Plan{}, err
	}
	p.applyIgnoreChanges()
	p.settleOwnership()
	body := p.buildBody()
	p.orderReturns(body)
	p.plan.Changes = p.changes()

	sent := p.shape.Tree(body).Fields()
	if p.plan.Again || p.valuesDiffer || !p.ours().Equals(sent) || p.ownVersion() != p.me.APIVersion {
		p.plan.Body = doc.Overlay(body, object.Stub(in.Now))
	}
	if !p.owners.Equal(p.found) {
		p.plan.Owners, p.plan.Lock = append(field.Owners{}, p.owners...), true
	}
	return p.plan, nil
}

func newPlanner(in Input) (*planner, error) {
	found, err := field.ReadOwners(in.Live)
	if err != nil {
		return nil, err
	}
	p := &planner{
		Input: in, shape: in.Kind.Shape, ref: object.RefOf(in.Now), found: found, owners: found,
		me: field.Manager{Name: in.Manager, Operation: field.Apply, APIVersion: doc.String(in.Now, "apiVersion")},
	}
	p.live = p.shape.Tree(object.Content(in.Live))
	p.now, p.last = p.declaredTree(in.Now), p.declaredTree(in.Last.Declared)
	p.writtenByUs = found.HeldBy(p.isUs)
	if in.Last.Inherited {
		p.writtenByUs = found.HeldBy(p.isPastSelf)
		p.last = p.reconstructLast()
	}
	p.plan = Plan{Complete: true, me: p.me, shape: p.shape, Memory: Memory{Manager: in.Manager}}
	return p, nil
}

func (p *planner) declaredTree(obj doc.Object) *field.Node {
	content := object.Content(p.shape.WithoutNulls(obj))
	if p.Kind.HasStatus {
		delete(content, "status") // the server would drop it
	}
	return p.shape.Tree(content)
}

// ours returns the fields that our manager will hold when the apply starts.
func (p *planner) ours() *fieldpath.Set { return p.owners.HeldBy(p.me.Is) }

// others returns the managers besides ours that will own a path when the apply starts.
func (p *planner) others(path fieldpath.Path) []field.Manager {
	var others []field.Manager
	for _, m := range p.owners.Of(path) {
		if !m.Is(p.me) {
			others = append(others, m)
		}
	}
	return others
}

// ownVersion is the version that our manager's paths are written in.
func (p *planner) ownVersion() string {
	for _, entry := range p.owners {
		if entry.Is(p.me) {
			return entry.APIVersion
		}
	}
	return p.me.APIVersion
}

func valueOf(n *field.Node) any {
	if n == nil {
		return nil
	}
	return n.Value
}
