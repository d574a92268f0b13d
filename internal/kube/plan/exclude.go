package plan

import (
	"tenon/internal/kube/field"
	"tenon/internal/kube/kinds"
)

// clearExcluded makes room for the fields that the body sets. Some fields cannot stand side by side,
// such as two handlers of one probe. An apply removes only what it owns, so we own those in the way first.
func (p *planner) clearExcluded(sent *field.Node) {
	for parent := range sent.All() {
		if !kinds.HasExclusions(parent.BuiltInType()) || !parent.Divisible() {
			continue
		}
		for _, n := range p.live.Find(parent.Path).Children() {
			by := ExcluderOf(n, parent)
			if by == nil || parent.Peer(n) != nil || n.StoredAsAbsent() || field.Within(p.ignored, n.Path) {
				continue
			}
			// If the server has accepted the two together, both may stay.
			if live := p.live.Find(by.Path); live == nil || by.IsLeaf() && !by.Equal(live) {
				p.displace(n, by)
			}
		}
	}
}

// ExcluderOf returns the field of parent that rules n out, or nil. The two can be of different trees.
func ExcluderOf(n, parent *field.Node) *field.Node {
	for _, sibling := range parent.Children() {
		if !sibling.StoredAsAbsent() && kinds.Excludes(parent.BuiltInType(), sibling.Name(), sibling.Value, n.Name()) {
			return sibling
		}
	}
	return nil
}

// displace plans the removal of a live field that is in the way of one of ours. That is allowed exactly if overwriting it would be.
func (p *planner) displace(n, by *field.Node) {
	ours, fields := p.ours(), pathsIn(n)
	others := p.owners.HeldBy(func(m field.Manager) bool { return !m.Is(p.me) })
	if others.Intersection(fields).Empty() && !ours.Intersection(fields).Empty() {
		return // the apply prunes it, along with the defaults in it
	}
	for leaf := range n.Leaves() {
		c, others := p.contestedLive(leaf), p.others(leaf.Path)
		if c.Beside = by.Name(); ours.Has(leaf.Path) && len(others) == 0 {
			continue
		}
		if !p.Options.Force && !all(others, func(m field.Manager) bool { return p.mayOverwrite(m, by, false) }) {
			p.plan.Conflicts = append(p.plan.Conflicts, c)
			continue
		}
		if p.now.Find(by.Path) != nil { // otherwise it makes room for a value that is given back
			p.take(c, removedByExclusion)
		}
		if p.last.Find(leaf.Path) == nil && !leaf.IsDefault() && !all(others, IsKeeper) {
			p.plan.Displaced = append(p.plan.Displaced, c)
		}
	}
	p.claim(fields, func(field.Manager) bool { return true })
	p.valuesDiffer = true
}

// blockerOf returns the field of a tree that rules out a recorded one, or something around it, or nil.
func (p *planner) blockerOf(t Taken, tree *field.Node) *field.Node {
	for n := p.recorded(t); n != nil && n.Parent != nil; n = n.Parent {
		if parent := tree.Find(n.Parent.Path); parent != nil && kinds.HasExclusions(parent.BuiltInType()) {
			if by := ExcluderOf(n, parent); by != nil {
				return by
			}
		}
	}
	return nil
}

// hasPlaceFor reports whether the struct that an excluded field was removed from is still there.
func (p *planner) hasPlaceFor(t Taken) bool {
	for n := p.recorded(t); n != nil && n.Parent != nil; n = n.Parent {
		if kinds.HasExclusions(n.Parent.BuiltInType()) && p.live.Find(n.Parent.Path) != nil {
			return true
		}
	}
	return false
}
