package plan

import (
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/kinds"
)

// This file makes an update end where a create would. It is about the fields that the cluster has filled in, which an apply leaves alone.

// claimDerived makes ours the fields that were filled in from a value which now changes. The apply prunes them, and the cluster fills them in again.
func (p *planner) claimDerived() {
	var stale *fieldpath.Set
	stale, p.replacingSources = p.derived()
	p.claim(stale, func(field.Manager) bool { return true })
}

// derived returns the fields that were filled in from a value which now changes, and the changing values that only a new object can follow.
func (p *planner) derived() (stale *fieldpath.Set, replacing []fieldpath.Path) {
	stale = fieldpath.NewSet()
	for parent := range p.live.All() {
		for _, d := range kinds.DerivationsOf(parent.BuiltInType()) {
			source := append(slices.Clip(parent.Path), fieldpath.FieldNameElement(d.From))
			if d.Replaces && p.editsSource(d, source) {
				replacing = append(replacing, source)
			}
			if d.Replaces || p.dropsItem(parent) || !d.Changes(doc.At(parent.Value, d.From), p.valueAfter(source)) {
				continue
			}
			for _, n := range d.Field.Select(parent) {
				if p.isFilledIn(n) {
					stale = stale.Union(pathsIn(n))
				}
			}
		}
	}
	return stale, replacing
}

// dropsItem reports whether the apply removes a list item as a whole. Nothing in it needs claiming then. And if
// the claim were written without the apply, the next plan would keep the item for the sake of that undeclared field.
func (p *planner) dropsItem(n *field.Node) bool {
	return n.IsItem() && p.last.Find(n.Path) != nil && p.now.Find(n.Path) == nil && p.ours().Has(n.Path) && len(p.others(n.Path)) == 0
}

// editsSource reports whether the program's own edit changes a field that the program leaves to the cluster.
func (p *planner) editsSource(d kinds.Derivation, source fieldpath.Path) bool {
	parent := source[:len(source)-1]
	isDeclared := len(d.Field.Select(p.now.Find(parent)))+len(d.Field.Select(p.last.Find(parent))) > 0
	return !isDeclared && d.Changes(p.last.Find(source).ValueOrNil(), p.now.Find(source).ValueOrNil())
}

// valueAfter returns what the plan leaves at a path, or nil.
func (p *planner) valueAfter(path fieldpath.Path) any {
	now, last := p.now.Find(path), p.last.Find(path)
	switch {
	case field.Within(p.ignored, path), now == nil && (last == nil || len(p.others(path)) > 0), doc.IsUnknown(p.now.Nearest(path).Value):
		return p.live.Find(path).ValueOrNil()
	case now == nil && p.record(path) != nil:
		return p.record(path).Value
	}
	return now.ValueOrNil()
}

// isFilledIn reports whether a live value is a default that the cluster chose, and not one that somebody set.
func (p *planner) isFilledIn(n *field.Node) bool {
	if field.Within(p.ignored, n.Path) {
		return false
	}
	return all(slices.Collect(n.Leaves()), func(leaf *field.Node) bool {
		return p.isLeftToControllers(leaf) || p.now.Find(n.Path) == nil && p.record(leaf.Path) == nil &&
			all(p.others(leaf.Path), func(m field.Manager) bool { return p.Scope == Whole && IsKeeper(m) })
	})
}

// isLeftToControllers reports whether controllers alone own a live field, and the kind's table expects them to.
func (p *planner) isLeftToControllers(leaf *field.Node) bool {
	others := p.others(leaf.Path)
	return len(others) > 0 && all(others, func(m field.Manager) bool { return isExpected(kinds.Of(p.ref.GroupKind).Yields, m, leaf, leaf) })
}

// claimInjected makes ours what a controller has written into a struct that the program drops. Alone it would be invalid.
func (p *planner) claimInjected() {
	if len(kinds.Of(p.ref.GroupKind).Yields) == 0 {
		return
	}
	injected := fieldpath.NewSet()
	for leaf := range p.live.Leaves() {
		around := leaf.Parent
		if around.IsStruct() && p.last.Find(around.Path) != nil && p.now.Find(around.Path) == nil && p.isLeftToControllers(leaf) {
			injected.Insert(leaf.Path)
		}
	}
	p.claim(injected, func(field.Manager) bool { return true })
}

// resetSticky sets to its default each dropped field that the server would otherwise keep.
func (p *planner) resetSticky(body doc.Object) {
	for _, sticky := range kinds.Of(p.ref.GroupKind).Sticky {
		for _, n := range sticky.Path.Select(p.live) {
			if p.Scope == Whole && p.ours().Has(n.Path) && p.valueAfter(n.Path) == nil && n.Value != sticky.Default {
				p.shape.Put(body, n.Path, sticky.Default)
				p.valuesDiffer = true
				p.mergeInstead()
			}
		}
	}
}

// pathsIn returns the path of a node, and of each node inside it.
func pathsIn(n *field.Node) *fieldpath.Set {
	set := fieldpath.NewSet()
	for inside := range n.All() {
		set.Insert(inside.Path)
	}
	return set
}
