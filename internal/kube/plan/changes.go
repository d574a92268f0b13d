package plan

import (
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
)

// An Op is what happens to a value.
type Op int

// The three ops.
const (
	Add Op = iota
	Remove
	Update
)

// A Change is one line of a diff.
type Change struct {
	Op Op
	// At is a position that means the same in the old value and the new.
	At doc.Path
	// Path is the field that changed. It can lie deeper than At.
	Path fieldpath.Path
	// Drift is set if the cluster changed, not the program. The old value is then the live one.
	Drift bool
	// Replaces is set if the object must be made anew.
	Replaces bool
}

func (p *planner) changes() []Change {
	changes := p.edits(p.last, p.now)
	replacing := p.replacing()
	for i, c := range changes {
		changes[i].Replaces = field.Within(replacing, c.Path) || !field.Below(replacing, c.Path).Empty()
	}
	for _, leaf := range p.drifted {
		changes = append(changes, p.drift(leaf))
	}
	for _, n := range p.removed {
		changes = append(changes, Change{Op: Remove, At: n.At, Path: n.Path, Drift: true})
	}
	return append(p.identityChanges(), changes...)
}

// edits compares two nodes of the program that stand at the same position.
func (p *planner) edits(old, now *field.Node) []Change {
	whole := []Change{{Op: Update, At: now.At, Path: now.Path}}
	bothMaps := doc.Map(old.Value) != nil && doc.Map(now.Value) != nil
	bothLists := doc.List(old.Value) != nil && doc.List(now.Value) != nil
	switch {
	case !now.Divisible() && now.Equal(old):
		return nil
	case !bothMaps && !bothLists && now.Parent != nil, bothLists && reordered(old, now):
		return whole
	}

	var changes []Change
	for _, child := range now.Children() {
		peer := old.Peer(child)
		if peer == nil {
			if p.matters(child) {
				changes = append(changes, Change{Op: Add, At: child.At, Path: child.Path})
			}
			continue
		}
		inside := p.edits(peer, child)
		if len(inside) > 0 && bothLists && index(peer) != index(child) {
			return whole // no one index names the item in both lists
		}
		changes = append(changes, inside...)
	}
	for _, child := range old.Children() {
		if now.Peer(child) != nil || !p.matters(child) {
			continue
		}
		at := append(slices.Clip(now.At), child.At[len(child.At)-1])
		if slices.ContainsFunc(changes, func(c Change) bool { return c.At.HasPrefix(at) }) {
			return whole // an addition has taken the removed item's index
		}
		changes = append(changes, Change{Op: Remove, At: at, Path: child.Path})
	}
	return changes
}

// matters reports whether adding or removing a node of the program is a change.
func (p *planner) matters(n *field.Node) bool {
	if n.IsKey() && n.IsDefault() {
		return false // the item has this key either way
	}
	if n.Inner() {
		return !n.StoredAsAbsent() && !n.IsDefault()
	}
	return p.Scope.matters(p, n)
}

// drift describes a drifted field. The engine shows a change by position, so it is
// reported at the deepest position that is the same in the live object and the program.
func (p *planner) drift(leaf *field.Node) Change {
	change := Change{Op: Update, At: leaf.At, Path: leaf.Path, Drift: true}
	live := p.live.Nearest(leaf.Path)
	agreed := 0
	for agreed < len(live.At) && live.At[agreed] == leaf.At[agreed] {
		agreed++
	}
	switch {
	case agreed == len(leaf.At):
	case leaf.At[agreed].IsIndex:
		change.At = leaf.At[:agreed]
	default:
		change.Op, change.At = Add, leaf.At[:agreed+1]
	}
	return change
}
