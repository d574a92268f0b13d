package plan

import (
	"slices"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/kinds"
)

// yields reports whether a field that others have set differently is left to them.
func (p *planner) yields(leaf, live *field.Node, unchanged bool, others []field.Manager) bool {
	// Patches on one object each carry their own instructions to the provider.
	// Which of them the object shows does not matter.
	if isControlAnnotation(leaf) {
		return true
	}
	if p.Options.Force || p.Options.Yield.Off || doc.HasUnknown(leaf.Value) {
		return false
	}
	return all(others, func(m field.Manager) bool {
		if p.Options.Yield.covers(m, leaf) {
			return true
		}
		return unchanged && isExpected(kinds.YieldsOf(p.ref.GroupKind), m, leaf, live)
	})
}

// isExpected reports whether m is a controller to which one of the rows leaves the field.
func isExpected(rows []kinds.Yield, m field.Manager, leaf, live *field.Node) bool {
	return !isPerson(m) && !isDeployer(m) && slices.ContainsFunc(rows, func(y kinds.Yield) bool {
		return (y.Manager == "" || y.Manager == m.Name) &&
			(y.Subresource == "" || y.Subresource == m.Subresource) &&
			(y.Value == "" || y.Value == valueOf(live)) &&
			covered(y.Paths, leaf)
	})
}

func covered(patterns []field.Pattern, n *field.Node) bool {
	return n != nil && slices.ContainsFunc(patterns, func(pattern field.Pattern) bool { return pattern.Covers(n) })
}
