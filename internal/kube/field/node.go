package field

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v6/value"

	"tenon/internal/doc"
)

// A Node is one value of a document, with its path and its schema. A lookup on a nil Node returns nil, so a
// chain of lookups needs only one check, at its end.
//
// The document must not change while its nodes are in use.
type Node struct {
	Value any
	// Path is the node's address in managedFields, which names list items by their keys. At is the same address with
	// list items named by their index.
	Path fieldpath.Path
	At   doc.Path
	// Parent is nil at the root.
	Parent *Node

	shape    Shape
	inner    bool
	isRepeat bool
	children []*Node
	byName   map[string]*Node
}

// Tree returns the root node of a document.
func (s Shape) Tree(obj doc.Object) *Node { return &Node{Value: obj, shape: s} }

// ValueOrNil returns the node's value, or nil if a lookup has found no node.
func (n *Node) ValueOrNil() any {
	if n == nil {
		return nil
	}
	return n.Value
}

// Inner reports whether the node is inside an atomic list or map, which is owned as a whole.
func (n *Node) Inner() bool { return n.inner }

// Divisible reports whether the node's children can have different owners.
func (n *Node) Divisible() bool { return !n.inner && n.shape.divisible(n.Value) }

// IsLeaf reports whether the node is one of the smallest things that a manager can own: a scalar, an atomic list
// or map, or an empty map. To own an empty map is to say only that the map exists.
func (n *Node) IsLeaf() bool {
	if m, isMap := n.Value.(doc.Object); isMap && n.Divisible() {
		return len(m) == 0 && n.Parent != nil
	}
	return !n.inner && !n.Divisible()
}

// IsItem reports whether the node is a list's item.
func (n *Node) IsItem() bool { return n.Parent != nil && n.element().FieldName == nil }

// IsKey reports whether the node is one of the fields that identify a list item, such as a container's name.
func (n *Node) IsKey() bool {
	if n.Parent == nil || !n.Parent.IsItem() || n.Parent.element().Key == nil {
		return false
	}
	return slices.ContainsFunc(*n.Parent.element().Key, func(f value.Field) bool { return f.Name == n.Name() })
}

// BuiltInType returns the name of the Go type in which Kubernetes keeps the node, such as Probe, or "" for a custom one.
func (n *Node) BuiltInType() string {
	if !n.shape.builtIn() {
		return ""
	}
	return n.shape.name()[strings.LastIndex(n.shape.name(), ".")+1:]
}

// IsStruct reports whether the node is a map whose keys the schema names, such as a probe. Labels are not.
func (n *Node) IsStruct() bool {
	m := n.shape.atom().Map
	return m != nil && len(m.Fields) > 0
}

// Name returns the node's key in its map, or "" for a list's item.
func (n *Node) Name() string { return n.At[len(n.At)-1].Key }

func (n *Node) element() fieldpath.PathElement { return n.Path[len(n.Path)-1] }

// Children returns a map's entries sorted by key, or a list's items in order.
func (n *Node) Children() []*Node {
	if n == nil {
		return nil
	}
	if n.byName != nil {
		return n.children
	}
	n.byName = map[string]*Node{}
	inner := !n.Divisible()
	add := func(v any, element fieldpath.PathElement, at doc.Path, shape Shape) {
		first, name, count := element, element.String(), int64(1)
		for ; element.Key != nil && n.byName[name] != nil; name = element.String() {
			count++
			element = numbered(first, count)
		}
		child := &Node{Value: v, Path: append(slices.Clip(n.Path), element), At: at, Parent: n, shape: shape, inner: inner, isRepeat: count > 1}
		n.children = append(n.children, child)
		if n.byName[name] == nil { // a live set can hold a value twice
			n.byName[name] = child
		}
	}
	switch v := n.Value.(type) {
	case doc.Object:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			add(v[key], fieldpath.FieldNameElement(key), n.At.Key(key), n.shape.child(key))
		}
	case []any:
		for i, item := range v {
			element := fieldpath.IndexElement(i)
			if !inner {
				element = n.shape.element(item, i)
			}
			add(item, element, n.At.Index(i), n.shape.item())
		}
	}
	return n.children
}

// Find returns the node at a path below n, or nil.
func (n *Node) Find(path fieldpath.Path) *Node {
	if nearest := n.Nearest(path); nearest != nil && len(nearest.Path) == len(n.Path)+len(path) {
		return nearest
	}
	return nil
}

// Nearest returns the node at a path below n, or else its closest ancestor that exists.
func (n *Node) Nearest(path fieldpath.Path) *Node {
	for _, element := range path {
		if len(n.Children()) == 0 || n.byName[element.String()] == nil {
			break
		}
		n = n.byName[element.String()]
	}
	return n
}

// Peer returns the child of n that has the same name or key as a node of another tree.
func (n *Node) Peer(other *Node) *Node { return n.Find(other.Path[len(other.Path)-1:]) }

// OutermostLacking returns the outermost chosen node at or around n that another tree lacks, or else n.
func (n *Node) OutermostLacking(other *Node, chosen func(*Node) bool) *Node {
	outermost := n
	for ; n.Parent != nil && other.Find(n.Path) == nil; n = n.Parent {
		if chosen(n) {
			outermost = n
		}
	}
	return outermost
}

// All yields n and every node below it that is not Inner, parents first.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.walk(yield) }
}

func (n *Node) walk(yield func(*Node) bool) bool {
	if n == nil {
		return true
	}
	if !yield(n) {
		return false
	}
	return !n.Divisible() || !slices.ContainsFunc(n.Children(), func(child *Node) bool { return !child.walk(yield) })
}

// Leaves yields each node at or below n for which IsLeaf is true.
func (n *Node) Leaves() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		n.walk(func(node *Node) bool { return !node.IsLeaf() || yield(node) })
	}
}

// Fields returns the paths that the server would record in managedFields for a manager that applies the
// document.
func (n *Node) Fields() *fieldpath.Set {
	set := fieldpath.NewSet()
	for node := range n.All() {
		if node.Parent == nil {
			continue
		}
		if _, named := node.Parent.shape.structField(node.Name()); node.IsLeaf() || !named {
			set.Insert(node.Path)
		}
	}
	return set
}

// Filter returns the members of a set that keep accepts.
func Filter(set *fieldpath.Set, keep func(fieldpath.Path) bool) *fieldpath.Set {
	out := fieldpath.NewSet()
	set.Iterate(func(path fieldpath.Path) {
		if keep(path) {
			out.Insert(path.Copy())
		}
	})
	return out
}

// Within reports whether the path, or one of its ancestors, is in the set.
func Within(set *fieldpath.Set, path fieldpath.Path) bool {
	for i := range path {
		if set.Has(path[:i+1]) {
			return true
		}
	}
	return false
}

// Below returns the members of a set that lie inside the path, relative to it.
func Below(set *fieldpath.Set, path fieldpath.Path) *fieldpath.Set {
	for _, element := range path {
		set = set.WithPrefix(element)
	}
	return set
}
