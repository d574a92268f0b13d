package owners

import (
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/plan"
)

// A Release asks a manager to give fields up. No value changes.
type Release struct {
	From string
	// To names who gets them. If it is empty, the keeper gets those that nobody
	// else owns: with no owner, they could be pruned along with a map around them.
	To string
	// Paths are patterns. None means all that the manager has.
	Paths []string
}

// A Move is fields that one manager gives up.
type Move struct {
	From field.Manager
	// To is nil for fields that stay with their other owners.
	To     *field.Manager
	Fields *fieldpath.Set
}

// Plan returns the moves, and the ownership after them.
func (r Release) Plan(shape field.Shape, live doc.Object) ([]Move, field.Owners, error) {
	owners, err := field.ReadOwners(live)
	if err != nil {
		return nil, nil, err
	}
	isSource := func(m field.Manager) bool { return m.Name == r.From && !m.IsMark() }
	chosen, err := r.choose(shape.Tree(live), owners, owners.HeldBy(isSource))
	if err != nil {
		return nil, nil, err
	}

	var moves []Move
	after := owners.Revoke(isSource, chosen)
	shared := after.HeldBy(func(m field.Manager) bool { return !isSource(m) })
	for _, entry := range owners {
		if !isSource(entry.Manager) {
			continue
		}
		given, to := entry.Fields.Intersection(chosen), r.receiver(owners, entry.Manager)
		if r.To == "" {
			moves = append(moves, Move{From: entry.Manager, Fields: given.Intersection(shared)})
			given = given.Difference(shared)
		}
		if plan.IsKeeper(entry.Manager) && r.To == "" {
			moves = append(moves, Move{From: entry.Manager, Fields: given}) // the one way to leave a field with no owner
			continue
		}
		moves = append(moves, Move{From: entry.Manager, To: &to, Fields: given})
		after = after.Grant(to, given)
	}
	return slices.DeleteFunc(moves, func(m Move) bool { return m.Fields.Empty() }), after, nil
}

// choose returns those of the manager's fields that the paths name.
func (r Release) choose(live *field.Node, owners field.Owners, held *fieldpath.Set) (*fieldpath.Set, error) {
	if held.Empty() {
		var names []string
		for _, entry := range owners {
			if !entry.IsMark() {
				names = append(names, doc.Printable(entry.Name))
			}
		}
		slices.Sort(names)
		return nil, fmt.Errorf("manager %q owns nothing here; the managers are: %s", r.From, strings.Join(slices.Compact(names), ", "))
	}
	if (field.Manager{Name: r.To}).IsMark() {
		return nil, fmt.Errorf("%s is a mark of Tenon's own, and can own no field", r.To)
	}
	if r.To == r.From {
		return nil, fmt.Errorf("manager %q cannot release fields to itself", r.From)
	}
	if len(r.Paths) == 0 {
		return held, nil
	}
	chosen := fieldpath.NewSet()
	for _, text := range r.Paths {
		pattern, err := field.ParsePattern(text)
		if err != nil {
			return nil, err
		}
		named := fieldpath.NewSet()
		for _, n := range pattern.Select(live) {
			named.Insert(n.Path)
		}
		fields := field.Filter(held, func(path fieldpath.Path) bool { return field.Within(named, path) })
		if fields.Empty() {
			return nil, fmt.Errorf("manager %q owns nothing at %s; `tenon owners` shows what it does own", r.From, text)
		}
		chosen = chosen.Union(fields)
	}
	return chosen, nil
}

// receiver returns the entry that gets the fields: an applier's own, since its
// applies would conflict with an Update entry of its name.
func (r Release) receiver(owners field.Owners, from field.Manager) field.Manager {
	if r.To == "" || r.To == plan.Keeper {
		return plan.KeeperOf(from)
	}
	for _, entry := range owners {
		if entry.Is(field.Manager{Name: r.To, Operation: field.Apply}) {
			return entry.Manager
		}
	}
	return field.Manager{Name: r.To, Operation: field.Update, APIVersion: from.APIVersion}
}
