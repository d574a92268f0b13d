package plan

import (
	"tenon/internal/doc"
	"tenon/internal/kube/field"
)

// weighForeign reconstructs what was last declared from another provider's state.
//
// That provider's refresh writes live values into the inputs, pairing list items
// by position, and its failed updates store inputs that were never applied. So
// the result starts as today's program, and differs only where there is evidence.
func (p *planner) weighForeign() *field.Node {
	accounts := []*field.Node{p.last}
	if p.Last.EngineInputs != nil {
		accounts = append(accounts, p.declaredTree(p.Last.EngineInputs))
	}
	last := doc.Clone(doc.Map(p.now.Value))

	for leaf := range p.now.Leaves() {
		live := p.live.Find(leaf.Path)
		if leaf.Equal(live) {
			continue
		}
		for _, account := range accounts {
			old := account.Find(leaf.Path)
			refreshed := old != nil && old.Equal(live) && !p.vouched.Has(leaf.Path) && len(p.found.Of(leaf.Path)) > 0
			if !leaf.Equal(old) && !refreshed {
				p.shape.Copy(last, account, newest(leaf, p.live).Path)
			}
		}
	}

	for old := range p.last.Leaves() {
		agreed := all(accounts, func(account *field.Node) bool { return account.Find(old.Path) != nil })
		if agreed && p.now.Find(old.Path) == nil && p.wasOurs(old) {
			p.shape.Put(last, old.Path, old.Value)
		}
	}
	return p.shape.Tree(last)
}

// newest returns the outermost list item around the leaf that the live object
// lacks, or else the leaf.
func newest(leaf, live *field.Node) *field.Node {
	outermost := leaf
	for n := leaf; n.Parent != nil && live.Find(n.Path) == nil; n = n.Parent {
		if n.IsItem() {
			outermost = n
		}
	}
	return outermost
}

// wasOurs reports whether a field in foreign inputs was really written by the
// resource. One with no owner can be: the server records none for the data that
// a Secret's stringData became.
func (p *planner) wasOurs(old *field.Node) bool {
	return p.vouched.Has(old.Path) || !p.Patch && len(p.found.Of(old.Path)) == 0 && p.live.Find(old.Path) != nil
}
