package deviation

import (
	"reflect"
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/finding"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

// ByPeople reports whether nothing but people's tools has set a field's live value. That is so for a field that is
// absent, since the server does not record who removed one.
func ByPeople(f finding.Field) bool { return arePeople(f.Owners) }

func arePeople(managers []field.Manager) bool {
	return !slices.ContainsFunc(managers, func(m field.Manager) bool { return !plan.StandsForPerson(m) })
}

// Undo returns a live object's content with each of the fields as declared, or without it if it is not declared.
// What the server has filled in for the sake of those fields goes with them. Everything else stays.
func Undo(shape field.Shape, declared, live doc.Object, fields []finding.Field) (doc.Object, error) {
	owners, err := field.ReadOwners(live)
	if err != nil {
		return nil, err
	}
	u := undoer{shape: shape, declared: shape.Tree(declared), live: shape.Tree(object.Content(live)), owners: owners, removed: fieldpath.NewSet()}
	u.after = doc.Clone(object.Content(live))
	for _, f := range fields {
		if f.Ours == nil {
			u.removed.Insert(f.Path)
		}
	}
	for _, f := range slices.Backward(fields) { // from the end, since items that share a key are told apart by their number
		if n := u.live.Find(f.Path); f.Ours == nil && n != nil {
			u.remove(u.withLeftovers(n))
		}
	}
	for _, f := range fields {
		if f.Ours != nil {
			u.restore(f)
		}
	}
	u.dropDerived()
	return u.after, nil
}

// An undoer holds an object while changes to it are undone.
type undoer struct {
	shape          field.Shape
	declared, live *field.Node
	owners         field.Owners
	removed        *fieldpath.Set
	after          doc.Object
}

// withLeftovers widens a removal to the undeclared structs around it that would keep only defaults.
// Alone those would be invalid, as a probe is with a period and no handler.
func (u *undoer) withLeftovers(n *field.Node) *field.Node {
	for !n.Inner() && n.Parent.Parent != nil && u.declared.Find(n.Parent.Path) == nil && u.isSpent(n.Parent) {
		n = n.Parent
	}
	return n
}

// isSpent reports whether a node holds nothing but what is removed, and what came with a person's write unasked.
func (u *undoer) isSpent(n *field.Node) bool {
	for leaf := range n.Leaves() {
		if !field.Within(u.removed, leaf.Path) && (!leaf.IsKey() && !leaf.IsUsualDefault() || !arePeople(u.owners.Of(leaf.Path))) {
			return false
		}
	}
	return true
}

// remove keeps a declared map around the node, since an empty one can have a meaning.
func (u *undoer) remove(n *field.Node) {
	u.shape.Remove(u.after, n.Path)
	around := u.declared.Nearest(n.Parent.Path)
	if around.Parent != nil && doc.Map(around.Value) != nil && u.shape.Tree(u.after).Find(around.Path) == nil {
		u.shape.Put(u.after, around.Path, doc.Object{})
	}
}

func (u *undoer) restore(f finding.Field) {
	var newItems []*field.Node
	for n, before := u.declared.Find(f.Path), u.shape.Tree(u.after); n != nil && before.Find(n.Path) == nil; n = n.Parent {
		if n.IsItem() {
			newItems = append(newItems, n)
		}
	}
	u.shape.Put(u.after, f.Path, f.Ours)
	for _, item := range newItems {
		u.moveIntoPlace(item)
	}
}

// moveIntoPlace moves a declared item from the end of its list to before the items that are declared after it.
func (u *undoer) moveIntoPlace(item *field.Node) {
	list, siblings := u.shape.Tree(u.after).Find(item.Parent.Path), item.Parent.Children()
	for _, later := range siblings[slices.Index(siblings, item)+1:] {
		if at := slices.Index(list.Children(), list.Peer(later)); at >= 0 {
			items := doc.List(list.Value)
			last := len(items) - 1
			u.shape.Put(u.after, list.Path, slices.Insert(slices.Clone(items[:last]), at, items[last]))
			return
		}
	}
}

// dropDerived removes what the server has filled in from a value that changes, so that it fills that in again.
func (u *undoer) dropDerived() {
	for _, n := range kinds.Outdated(u.live, u.shape.Tree(u.after)) {
		if u.declared.Find(n.Path) == nil && u.isSpent(n) {
			u.remove(n)
		}
	}
}

// Same reports whether two copies of an object agree in a field's value and in who owns it.
func Same(shape field.Shape, a, b doc.Object, f finding.Field) bool {
	type state struct {
		depth  int
		value  any
		owners []string
	}
	stateIn := func(obj doc.Object) state {
		nearest := shape.Tree(obj).Nearest(f.Path)
		s := state{depth: len(nearest.Path)}
		if s.depth == len(f.Path) {
			s.value = nearest.Value
		}
		owners, _ := field.ReadOwners(obj) // Undo reports owners that cannot be read
		for _, entry := range owners {
			if entry.Fields.Has(f.Path) || !field.Below(entry.Fields, f.Path).Empty() {
				s.owners = append(s.owners, entry.String())
			}
		}
		slices.Sort(s.owners)
		return s
	}
	return reflect.DeepEqual(stateIn(a), stateIn(b))
}
