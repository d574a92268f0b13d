package plan

import (
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
)

// reconstructLast works out what was last declared from the official provider's state.
//
// That provider's refresh writes live values into the inputs, pairing list items
// by position, and its failed updates store inputs that were never applied. So
// the result starts as today's program, and differs only where there is evidence.
func (p *planner) reconstructLast() *field.Node {
	copies := []*field.Node{p.last}
	if p.Last.EngineInputs != nil {
		copies = append(copies, p.declaredTree(p.Last.EngineInputs))
	}
	last := doc.Clone(doc.Map(p.now.Value))

	for leaf := range p.now.Leaves() {
		live := p.live.Find(leaf.Path)
		if leaf.Equal(live) {
			continue
		}
		for _, inputs := range copies {
			old := inputs.Find(leaf.Path)
			refreshed := old != nil && old.Equal(live) && !p.writtenByUs.Has(leaf.Path) && len(p.found.Of(leaf.Path)) > 0
			if !leaf.Equal(old) && !refreshed {
				p.shape.Copy(last, inputs, leaf.OutermostLacking(p.live, (*field.Node).IsItem).Path)
			}
		}
	}

	// The provider's copy can hold ignored fields that were never declared; the engine's is the program's own.
	p.Scope.recoverDropped(p, copies[len(copies)-1], last)
	return p.shape.Tree(last)
}

// displaced returns those of a Patch's live fields that are missing from its stored inputs
// because a refresh put somebody else's list item in the place of the Patch's own. If our
// manager also owns undeclared fields elsewhere, it may have taken these by mistake as well,
// so none is returned.
func (p *planner) displaced(inputs *field.Node) []*field.Node {
	garbled := fieldpath.NewSet()
	for n := range inputs.All() {
		if n.IsItem() && !p.writtenByUs.Has(n.Path) && p.live.Find(n.Path) != nil {
			garbled.Insert(n.Parent.Path)
		}
	}
	var leaves []*field.Node
	for leaf := range p.live.Leaves() {
		switch {
		case !p.writtenByUs.Has(leaf.Path):
		case field.Within(garbled, leaf.Path):
			leaves = append(leaves, leaf)
		case inputs.Find(leaf.Path) == nil:
			return nil
		}
	}
	return leaves
}
