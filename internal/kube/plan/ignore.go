package plan

import (
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/object"
)

// applyIgnoreChanges finds the ignored paths, and plans as if the program still had
// last time's values there. Those values are also what is remembered, so an edit that was
// made while a field was ignored shows once the field is no longer ignored.
func (p *planner) applyIgnoreChanges() {
	p.ignored = fieldpath.NewSet()
	for _, pattern := range p.Options.Ignore {
		nodes := pattern.Select(p.now)
		// A position means one in today's program, if that has it.
		if len(nodes) == 0 || !pattern.HasIndex() {
			nodes = append(nodes, pattern.Select(p.last)...)
			for _, n := range pattern.Select(p.live) {
				if n.Inner() {
					nodes = append(nodes, n)
				}
			}
		}
		for _, n := range nodes {
			if p.inLastingItem(n) && !n.IsKey() {
				p.ignored.Insert(n.Path)
			}
		}
	}

	p.plan.Memory.Declared = p.Now
	if p.ignored.Empty() {
		return
	}
	declared := doc.Clone(p.Now)
	p.ignored.Iterate(func(path fieldpath.Path) { p.shape.Copy(declared, p.last, path) })
	p.plan.Memory.Declared = doc.Overlay(declared, object.Stub(p.Now))
	p.now = p.declaredTree(declared)
}

// inLastingItem reports whether the list item around n, if there is one, is
// neither being added nor being removed. A new container needs its image even if
// images are ignored.
func (p *planner) inLastingItem(n *field.Node) bool {
	for n = n.Parent; n != nil; n = n.Parent {
		if n.IsItem() {
			return p.now.Find(n.Path) != nil && p.live.Find(n.Path) != nil
		}
	}
	return true
}

// followIgnored edits the body so that it neither changes, takes nor drops an
// ignored field: what we own is sent as it is live, and the rest is left out.
func (p *planner) followIgnored(body doc.Object) {
	ours := p.ours()
	p.ignored.Iterate(func(path fieldpath.Path) {
		p.plan.Complete = false
		if around := p.now.Nearest(path); around.Parent != nil && !around.Divisible() && (around.Inner() || len(around.Path) < len(path)) {
			p.shape.Copy(body, p.live, path) // part of a value that is sent whole
			return
		}
		for n := range p.now.Find(path).All() {
			switch live := p.live.Find(n.Path); {
			case n.IsKey() || !n.IsLeaf() && !n.IsItem():
			case live == nil || !ours.Has(n.Path):
				p.shape.Remove(body, n.Path)
			case !n.Divisible():
				p.shape.Put(body, n.Path, live.Value)
			}
		}
	})
}
