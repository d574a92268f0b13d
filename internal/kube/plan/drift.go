package plan

import (
	"reflect"
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/finding"
	"tenon/internal/kube/object"
)

// isNormalizedByServer reports whether a live value that differs from the declared one is only what
// the server made of ours, by a default or an admission webhook. That is so if it is the value
// that the server gave in answer to our last write. Any other is drift, even under our own
// manager's name: an interrupted run may have written it, or another apply through a Secret's stringData.
func (p *planner) isNormalizedByServer(path fieldpath.Path) bool {
	return p.writtenByUs.Has(path) && p.isAsSeen(path) && !slices.ContainsFunc(p.Last.Drifted, path.Equals)
}

// isAsSeen reports whether a field's live value is the one that the state has.
func (p *planner) isAsSeen(path fieldpath.Path) bool {
	return reflect.DeepEqual(p.seen.Find(path).ValueOrNil(), p.live.Find(path).ValueOrNil())
}

// driftedAmong returns those declared fields that are still ours, but whose live value is neither ours nor what the server made of ours.
func (p *planner) driftedAmong(declared *field.Node, chosen func(fieldpath.Path) bool) []fieldpath.Path {
	var paths []fieldpath.Path
	for leaf := range declared.Leaves() {
		if chosen(leaf.Path) && p.writtenByUs.Has(leaf.Path) && !leaf.Equal(p.live.Find(leaf.Path)) && !p.isNormalizedByServer(leaf.Path) {
			paths = append(paths, leaf.Path)
		}
	}
	return paths
}

// AgreesWith reports whether a later copy of the object has the same values as Seen in all declared
// fields. If so, it can take Seen's place as it is. If not, call Observe, which needs the kind's schema.
func (m Memory) AgreesWith(live doc.Object) bool {
	declared := object.Content(m.Declared)
	return agree(declared, object.Content(m.Seen), object.Content(live))
}

func agree(declared, a, b any) bool {
	entries := doc.Map(declared)
	if len(entries) == 0 || doc.Map(a) == nil || doc.Map(b) == nil {
		return reflect.DeepEqual(a, b)
	}
	for key, child := range entries {
		if !agree(child, doc.At(a, key), doc.At(b, key)) {
			return false
		}
	}
	return true
}

// Observe returns the memory with a later copy of the object as Seen, and notes the fields in which that copy has drifted.
func (m Memory) Observe(kind Kind, scope Scope, live doc.Object) (Memory, error) {
	p, err := newPlanner(Input{Kind: kind, Scope: scope, Now: m.Declared, Last: m, Live: live, Manager: m.Manager})
	if err != nil {
		return m, err
	}
	m.Seen, m.Drifted = live, p.driftedAmong(p.now, func(fieldpath.Path) bool { return true })
	return m, nil
}

// completeLast adds to what was declared last time the dropped fields that the state does not know of, so that the plan
// removes them. Those are the ones that an interrupted write added, and the ones of the Release that the object comes from.
func (p *planner) completeLast() {
	if len(p.Last.Gained) == 0 && p.Released == nil {
		return
	}
	last, gained, released := doc.Clone(doc.Map(p.last.Value)), fieldpath.NewSet(p.Last.Gained...), p.declaredTree(p.Released)
	for leaf := range p.live.Leaves() {
		wasDeclared := gained.Has(leaf.Path) && p.writtenByUs.Has(leaf.Path) || released.Find(leaf.Path) != nil
		if wasDeclared && !isTrigger(leaf.Path) && p.last.Find(leaf.Path) == nil && p.now.Find(leaf.Path) == nil {
			p.shape.Put(last, leaf.Path, leaf.Value)
		}
	}
	p.last = p.shape.Tree(last)
}

// noteUnseen records that the plan changes a live value which no diff has shown, as the state does not have it.
func (p *planner) noteUnseen(c finding.Field) {
	if p.Last.Seen == nil || p.isAsSeen(c.Path) {
		return
	}
	c.Owners = p.ownersOf(c.Path)
	if others := slices.DeleteFunc(slices.Clone(c.Owners), p.isUs); len(others) > 0 {
		c.Owners = others
	}
	p.plan.Unseen = append(p.plan.Unseen, c)
}

// noteUnseenRemovals does the same for the values that the apply prunes or gives back.
func (p *planner) noteUnseenRemovals(sent *field.Node) {
	ours := p.ours()
	for n := range p.live.Leaves() {
		gone := ours.Has(n.Path) && p.now.Find(n.Path) == nil && len(p.others(n.Path)) == 0
		isNoted := slices.ContainsFunc(p.plan.Displaced, func(c finding.Field) bool { return c.Path.Equals(n.Path) })
		if gone && !isNoted && !n.IsKey() && !n.Path.Equals(HolderPath) && !isTrigger(n.Path) && !n.Equal(sent.Find(n.Path)) {
			c := p.contestedLive(n)
			c.Ours = sent.Find(n.Path).ValueOrNil()
			p.noteUnseen(c)
		}
	}
}
