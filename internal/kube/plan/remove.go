package plan

import (
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
)

// claimRemoved makes the fields that a Patch is told to remove ours alone, so that the apply prunes them.
func (p *planner) claimRemoved() {
	if len(p.Options.Remove) == 0 {
		return
	}
	p.plan.Complete = false // a removed field can come back with no change to our own, so Diff must always look
	fields := fieldpath.NewSet()
	for _, pattern := range p.Options.Remove {
		for _, n := range pattern.Select(p.live) {
			if n.Parent == nil || n.Inner() || n.IsKey() || p.now.Find(n.Path) != nil {
				continue
			}
			p.removed = append(p.removed, n)
			for inside := range n.All() {
				fields.Insert(inside.Path)
			}
		}
	}
	p.claim(fields, func(field.Manager) bool { return true })
}

func (p *planner) recordRemovals() {
	for _, n := range p.removed {
		p.valuesDiffer = true
		for leaf := range n.Leaves() {
			p.take(Taken{Path: leaf.Path, Value: leaf.Value, Removed: true, Owners: slices.DeleteFunc(p.found.Of(leaf.Path), p.isUs)})
		}
	}
}

// staysRemoved reports whether the Patch is still told to remove what it has recorded.
func (p *planner) staysRemoved(t Taken) bool {
	was := doc.Object{}
	p.shape.Put(was, t.Path, t.Value)
	n := p.shape.Tree(was).Find(t.Path)
	return n != nil && covered(p.Options.Remove, n)
}
