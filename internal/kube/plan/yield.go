package plan

import (
	"maps"
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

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
	return !IsPerson(m) && !isDeployer(m) && slices.ContainsFunc(rows, func(y kinds.Yield) bool {
		return (y.Manager == "" || y.Manager == m.Name) &&
			(y.Subresource == "" || y.Subresource == m.Subresource) &&
			(y.Value == "" || y.Value == live.ValueOrNil()) &&
			covered(y.Paths, leaf) &&
			(!y.Adds || holdsAll(live.ValueOrNil(), leaf.Value))
	})
}

// addsAgain reports whether m only adds to the field, and will do so again after a write of ours. Such a write needs no force.
func (p *planner) addsAgain(m field.Manager, n *field.Node) bool {
	return !p.Options.Yield.Off && slices.ContainsFunc(kinds.Of(p.ref.GroupKind).Yields, func(y kinds.Yield) bool {
		return y.Adds && y.Manager == m.Name && covered(y.Paths, n)
	})
}

// isOnlyAddedTo reports whether a field has other owners, and all of them only add to it.
func (p *planner) isOnlyAddedTo(n *field.Node, others []field.Manager) bool {
	return len(others) > 0 && all(others, func(m field.Manager) bool { return p.addsAgain(m, n) })
}

// claimAddedTo makes ours a value that the program drops and that a controller has added to. Otherwise our entries would stay in it.
func (p *planner) claimAddedTo() {
	if len(kinds.Of(p.ref.GroupKind).Yields) == 0 {
		return
	}
	for old := range p.last.Leaves() {
		if p.now.Find(old.Path) == nil && !old.StoredAsAbsent() && !field.Within(p.ignored, old.Path) && p.isOnlyAddedTo(old, p.others(old.Path)) {
			p.claim(fieldpath.NewSet(old.Path), func(field.Manager) bool { return true })
		}
	}
}

// holdsAll reports whether a live value has every key and every item of a declared one.
func holdsAll(live, declared any) bool {
	switch declared := declared.(type) {
	case doc.Object:
		return all(slices.Collect(maps.Keys(declared)), func(key string) bool { return holdsAll(doc.At(live, key), declared[key]) })
	case []any:
		return all(declared, func(item any) bool {
			return slices.ContainsFunc(doc.List(live), func(peer any) bool { return holdsAll(peer, item) })
		})
	}
	return declared == nil || declared == live
}

func covered(patterns []field.Pattern, n *field.Node) bool {
	return n != nil && slices.ContainsFunc(patterns, func(pattern field.Pattern) bool { return pattern.Covers(n) })
}
