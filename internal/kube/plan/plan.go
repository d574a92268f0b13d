// Package plan decides, field by field, what to send to the cluster. From what
// the program declared last time, what it declares now and what is live, Make
// returns one Plan that answers diff, preview, update and a Patch's delete.
// It does no I/O.
package plan

import (
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/object"
)

// Input is all that a plan depends on.
type Input struct {
	Kind Kind
	// Patch is set for a resource that owns some fields of another's object.
	Patch bool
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
	// UsableVersions, if set, has ownership that names any other version rewritten to
	// ours. The server refuses an apply that it cannot express in each owner's version.
	UsableVersions []string
}

// Kind is what the server says about an object's type.
type Kind struct {
	Shape field.Shape
	// HasStatus and HasScale tell of those subresources.
	HasStatus, HasScale bool
}

// Memory is what one write leaves for the next plan.
type Memory struct {
	// Declared is what the program declared when it was last applied.
	Declared doc.Object
	Manager  string
	// Taken lists what a Patch overwrote.
	Taken []Taken
	// Foreign marks state that another provider wrote. Its Declared may hold
	// drift or values that were never applied, so it is weighed against
	// EngineInputs, the engine's own copy, and against who owns what.
	Foreign      bool
	EngineInputs doc.Object
}

// Marks reports whether the memory's manager owns fields of live. Of the objects that may
// come to have the name, one restored from a backup is so marked, and a new one is not.
func (m Memory) Marks(live doc.Object) bool {
	return slices.ContainsFunc(doc.List(live, "metadata", "managedFields"), func(entry any) bool {
		return field.ReadManager(entry).Name == m.Manager
	})
}

// CarriedTo returns what still holds of the memory once another object has the name.
func (m Memory) CarriedTo(live doc.Object) Memory {
	if m.Marks(live) {
		return m
	}
	return Memory{Manager: m.Manager}
}

// A Plan says what differs, and the up to three writes that remove the difference:
// Owners, then Body, then Returns. With Conflicts, it must not be carried out.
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
	borrowed *fieldpath.Set // what Body holds only for the sake of Returns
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

// planner holds the three trees while a plan is made.
type planner struct {
	Input
	shape           field.Shape
	ref             object.Ref
	last, now, live *field.Node
	me              field.Manager
	// found is the ownership on the cluster, and owners what the apply will meet.
	found, owners field.Owners
	// vouched holds the fields whose live value is known to stem from our own write.
	vouched *fieldpath.Set
	ignored *fieldpath.Set
	drifted []*field.Node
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
	p.holdIgnored()
	p.settleOwnership()
	body := p.buildBody()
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
	p.vouched = found.HeldBy(p.isUs)
	if in.Last.Foreign {
		p.vouched = found.HeldBy(p.isPastSelf)
		p.last = p.weighForeign()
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
