package plan

import (
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/kube/field"
	"tenon/internal/kube/journal"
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
			fields = fields.Union(pathsIn(n))
		}
	}
	p.claim(fields, func(field.Manager) bool { return true })
}

// recordRemovals records the removed values, so that they can be given back.
func (p *planner) recordRemovals() {
	for _, n := range p.removed {
		p.valuesDiffer = true
		for leaf := range n.Leaves() {
			// After an interrupted removal the field is ours, and only the record still knows whose it was.
			if c := p.contestedLive(leaf); len(c.Owners) > 0 || p.record(leaf.Path) == nil {
				p.take(c, removedAsTold)
			} else {
				journal.Find(p.plan.Memory.Taken, leaf.Path).Removed = true
			}
		}
	}
}
