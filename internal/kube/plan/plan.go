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
	"tenon/internal/kube/finding"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/kinds"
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
	// Released is the object as a Release declared it, if this write adopts it from that Release.
	Released doc.Object
	// Secrets lists the positions of the secret values in Now, and StoredSecrets those in Last.Seen.
	Secrets, StoredSecrets []doc.Path
	// Stamp, if set, lets the plan write a new entry to the journal.
	Stamp *Stamp
	// Leaving is set if the resource is being deleted, so that its journal must go too.
	// KeepJournal then says that the journal has records which the state lacks.
	Leaving, KeepJournal bool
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

// A Plan says what differs, and gives up to three writes that remove the difference:
// Owners, then Body, then Returns. A plan with Conflicts must not be carried out.
type Plan struct {
	// Changes is the diff: the program's edits, and drift.
	Changes   []Change
	Conflicts []finding.Field
	// Yields lists the declared fields that are left to another manager.
	Yields []finding.Field
	// Lingering lists the dropped fields that stay, because another manager holds them.
	Lingering []finding.Field
	// Unseen lists the live values that the plan changes, and that no diff has shown because the state lacks them.
	Unseen []finding.Field
	// Displaced lists the undeclared values that are removed because they cannot stand beside a declared one.
	Displaced []finding.Field
	// Lost lists the values that cannot be given back.
	Lost []Taken

	// Notes, if there are any, are stored under their own managers' names, in place of the rest of the plan. A new plan is then made.
	Notes []journal.Entry

	// Owners, if not nil, replaces managedFields before the apply. No value changes.
	Owners field.Owners
	// Body, if not nil, is applied.
	Body doc.Object
	// Force lets the apply take fields. Lock makes it fail if the object has
	// changed since it was read, so that it takes only what the plan saw.
	Force, Lock bool
	// ByMerge is set if server-side apply cannot bring Body about. Predict's result is then sent as a merge patch.
	ByMerge bool
	// Returns lists the values in Body that go back to their earlier owners; see GiveBack.
	Returns []Taken
	// Journals reports that Body has a new journal entry.
	Journals bool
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

// A planner holds the last, the new and the live object while a plan is made.
type planner struct {
	Input
	shape                 field.Shape
	ref                   object.Ref
	last, now, seen, live *field.Node
	entries               []journal.Entry
	me                    field.Manager
	// found is the ownership on the cluster. owners is what it will be when the apply starts.
	found, owners field.Owners
	// writtenByUs holds the fields whose live value is known to come from our own write.
	writtenByUs *fieldpath.Set
	ignored     *fieldpath.Set
	drifted     []*field.Node
	// removed holds the live fields that a Patch is told to remove.
	removed []*field.Node
	// replacingSources holds the edited fields from which the cluster has filled in an immutable one.
	replacingSources []fieldpath.Path
	// valuesDiffer records that the apply would change some value.
	valuesDiffer bool
	// tookMore records that the plan adds to Taken, and unreturned what it drops from it without giving it back.
	tookMore   bool
	unreturned []unreturned
	plan       Plan
}

// Make returns the plan. It fails only if the live object's managedFields cannot be read.
func Make(in Input) (Plan, error) {
	p, err := newPlanner(in)
	if err != nil {
		return Plan{}, err
	}
	if in.Leaving && p.isSuperseded() {
		return p.leaveToSuccessor(), nil
	}
	p.applyIgnoreChanges()
	p.plan.Memory.Drifted = p.driftedAmong(p.now, func(path fieldpath.Path) bool { return field.Within(p.ignored, path) })
	p.settleOwnership()
	body := p.buildBody()
	p.triggerRestart(body)
	if in.Scope == Whole && len(p.now.Repeats())+len(p.last.Repeats()) > 0 {
		p.mergeInstead()
	}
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

// mergeInstead has the body sent as a merge patch. That owns only what it changes, so the next plan puts the ownership in order.
func (p *planner) mergeInstead() { p.plan.ByMerge, p.plan.Complete = true, false }

func newPlanner(in Input) (*planner, error) {
	found, err := field.ReadOwners(in.Live)
	if err != nil {
		return nil, err
	}
	p := &planner{
		Input: in, shape: in.Kind.Shape, ref: object.RefOf(in.Now), found: found, owners: found, ignored: fieldpath.NewSet(),
		me: field.Manager{Name: in.Manager, Operation: field.Apply, APIVersion: doc.String(in.Now, "apiVersion")},
	}
	p.entries = journal.Read(in.Live)
	p.seen, p.live = p.shape.Tree(object.Content(in.Last.Seen)), p.shape.Tree(object.Content(journal.Without(in.Live)))
	p.now, p.last = p.declaredTree(in.Now), p.declaredTree(in.Last.Declared)
	p.writtenByUs = found.HeldBy(p.isUs)
	if in.Last.Inherited {
		p.writtenByUs = found.HeldBy(p.wroteForUs)
		p.last = p.reconstructLast()
	}
	p.completeLast()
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

// ownersOf returns a field's owners on the cluster. For a Secret's data those include whoever applied it as stringData.
func (p *planner) ownersOf(path fieldpath.Path) []field.Manager {
	owners := p.found.Of(path)
	if p.ref.GroupKind == kinds.Secret && len(path) == 2 && path[0].Equals(fieldpath.FieldNameElement("data")) {
		owners = append(owners, p.found.Of(fieldpath.MakePathOrDie("stringData", path[1]))...)
	}
	return owners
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
