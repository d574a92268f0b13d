package plan

import (
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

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

	// The provider's copy can hold ignored fields that were never declared; the engine's is the program's own.
	inputs := accounts[len(accounts)-1]
	for old := range inputs.Leaves() {
		if p.now.Find(old.Path) == nil && p.wasOurs(old) {
			p.shape.Put(last, old.Path, old.Value)
		}
	}
	for _, leaf := range p.displaced(inputs) {
		if p.now.Find(leaf.Path) == nil {
			p.shape.Put(last, leaf.Path, leaf.Value)
		}
	}
	return p.shape.Tree(last)
}

// displaced returns a Patch's live fields that a refresh has pushed out of its
// inputs, by putting another's list item in the place of its own. If the manager
// also holds undeclared fields elsewhere, these may be stolen too, and none is returned.
func (p *planner) displaced(inputs *field.Node) []*field.Node {
	garbled := fieldpath.NewSet()
	for n := range inputs.All() {
		if p.Patch && n.IsItem() && !p.vouched.Has(n.Path) && p.live.Find(n.Path) != nil {
			garbled.Insert(n.Parent.Path)
		}
	}
	var leaves []*field.Node
	for leaf := range p.live.Leaves() {
		switch {
		case !p.vouched.Has(leaf.Path):
		case field.Within(garbled, leaf.Path):
			leaves = append(leaves, leaf)
		case inputs.Find(leaf.Path) == nil:
			return nil
		}
	}
	return leaves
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
