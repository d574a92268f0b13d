package plan

import (
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/finding"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/object"
)

// Taken is a value that a Patch overwrote, and whose it was.
type Taken = journal.Taken

// A taking says how a value came to be taken.
type taking int

const (
	overwritten taking = iota
	removedAsTold
	removedByExclusion
)

// take records a live value that the apply is about to make ours.
func (p *planner) take(c finding.Field, how taking) {
	if !p.Scope.givesBack(p.Options) {
		return
	}
	taken := &p.plan.Memory.Taken
	*taken = slices.DeleteFunc(*taken, func(t Taken) bool { return t.Path.Equals(c.Path) })
	*taken = append(*taken, Taken{
		Path: c.Path, Value: c.Theirs, Owners: c.Owners, Secret: p.mayBeSecret(c), Removed: how != overwritten, Excluded: how == removedByExclusion,
	})
	p.plan.Lock, p.tookMore = true, true
}

// record returns what an earlier write took at the path, if it is to be given back.
func (p *planner) record(path fieldpath.Path) *Taken {
	if p.Options.NoGiveBack {
		return nil
	}
	return journal.Find(p.Last.Taken, path)
}

// recorded returns a record's field as a node, in a tree that has nothing else.
func (p *planner) recorded(t Taken) *field.Node {
	was := doc.Object{}
	p.shape.Put(was, t.Path, t.Value)
	return p.shape.Tree(was).Find(t.Path)
}

// standsInForLost reports whether one of our fields took the place of an excluded one whose value is
// lost. It must stay, or a probe would be left with no handler, or a variable with no value.
func (p *planner) standsInForLost(path fieldpath.Path) bool {
	return slices.ContainsFunc(p.Last.Taken, func(t Taken) bool {
		if !t.Lost || !t.Excluded || p.Options.NoGiveBack {
			return false
		}
		by := p.blockerOf(t, p.live)
		return by != nil && field.Within(fieldpath.NewSet(by.Path), path)
	})
}

// leadsToTaken reports whether the path is that of a taken value, or of a map, an item or a
// key on the way to one. We own those between the two writes that give the value back.
func (p *planner) leadsToTaken(path fieldpath.Path) bool {
	if n := p.live.Find(path); n != nil && n.IsKey() {
		path = n.Parent.Path
	}
	return slices.ContainsFunc(p.Last.Taken, func(t Taken) bool { return len(t.Path) >= len(path) && t.Path[:len(path)].Equals(path) })
}

// giveBack puts into the body the old values of the fields that the Patch has dropped.
func (p *planner) giveBack(body doc.Object) {
	declared, ours := p.shape.Tree(doc.Clone(body)), p.ours()
	var kept []Taken
	for _, t := range p.plan.Memory.Taken {
		// The keeper may have just been given the field, because its earlier value is lost.
		rivals := slices.DeleteFunc(p.wantedBy(t), func(m field.Manager) bool { return t.Lost && IsKeeper(m) })
		switch {
		case p.now.Find(t.Path) != nil || t.Removed && covered(p.Options.Remove, p.recorded(t)):
			kept = append(kept, t)
		case p.blockerOf(t, declared) != nil && (t.Removed || ours.Has(t.Path)):
			t.Removed, t.Excluded = true, true
			kept = append(kept, t)
		case len(rivals) > 0:
			p.unreturned = append(p.unreturned, unreturned{t, rivals})
		case t.Lost:
			if p.found.HeldBy(p.isUs).Has(t.Path) || t.Removed {
				p.plan.Lost = append(p.plan.Lost, t)
			}
		case ours.Has(t.Path) || t.Removed && p.live.Find(t.Path) == nil && (!t.Excluded || p.hasPlaceFor(t)):
			if t.Value != nil {
				p.shape.Put(body, t.Path, t.Value)
			}
			p.plan.Returns = append(p.plan.Returns, t)
			p.valuesDiffer, p.plan.Lock = true, true
		}
	}
	p.plan.Memory.Taken = kept
	p.plan.borrowed = p.shape.Tree(body).Fields().Difference(declared.Fields())
}

// wantedBy returns the other managers that keep a recorded value from being restored. They have
// changed the field since or want it as it is, have set a field that excludes it, or remove it too.
func (p *planner) wantedBy(t Taken) []field.Manager {
	if !t.Removed || p.live.Find(t.Path) != nil {
		return p.others(t.Path)
	}
	var managers []field.Manager
	for leaf := range p.blockerOf(t, p.live).Leaves() {
		managers = append(managers, p.others(leaf.Path)...)
	}
	if removed, _ := parsePaths(object.Annotation(p.Live, RemoveAnnotation)); covered(removed, p.recorded(t)) {
		managers = append(managers, slices.DeleteFunc(p.others(removePath), func(m field.Manager) bool { return !p.isPatch(m) })...)
	}
	return managers
}

var removePath = fieldpath.MakePathOrDie("metadata", "annotations", RemoveAnnotation)

// GiveBack returns the ownership that completes the plan, given the object after
// the apply. It needs a write of its own, since the server makes whoever writes a value its owner.
func (plan Plan) GiveBack(applied doc.Object) (field.Owners, error) {
	owners, err := field.ReadOwners(applied)
	if err != nil {
		return nil, err
	}
	returned := owners.Revoke(plan.me.Is, plan.borrowed)
	for _, t := range plan.Returns {
		for _, m := range t.Owners {
			returned = returned.Grant(m, fieldpath.NewSet(t.Path))
		}
	}
	return returned, nil
}

// IsStillApplied reports whether a later copy of the object has all that the plan's apply wrote.
// Whoever changes a field takes it from its manager.
func (plan Plan) IsStillApplied(applied, later doc.Object) bool {
	before, errBefore := field.ReadOwners(applied)
	after, errAfter := field.ReadOwners(later)
	isSameObject := object.UID(applied) == object.UID(later)
	return errBefore == nil && errAfter == nil && isSameObject && before.HeldBy(plan.me.Is).Equals(after.HeldBy(plan.me.Is))
}
