package field

import (
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v6/value"
)

// A built-in list may hold one key several times, as when a container's port has two names. Server-side apply cannot
// send such a list, and managedFields cannot tell the items apart. Here each repeat has its number as one more part of its key.
const repeatKey = "repeat"

// numbered returns the element for the n-th item that has a key.
func numbered(element fieldpath.PathElement, n int64) fieldpath.PathElement {
	key := append(slices.Clone(*element.Key), value.Field{Name: repeatKey, Value: value.NewValueInterface(n)})
	key.Sort()
	return fieldpath.PathElement{Key: &key}
}

// unnumbered is the reverse of numbered. The first item that has a key is number 1.
func unnumbered(element fieldpath.PathElement) (fieldpath.PathElement, int64) {
	if element.Key == nil {
		return element, 1
	}
	i := slices.IndexFunc(*element.Key, func(f value.Field) bool { return f.Name == repeatKey && f.Value.IsInt() })
	if i < 0 {
		return element, 1
	}
	key := slices.Delete(slices.Clone(*element.Key), i, i+1)
	return fieldpath.PathElement{Key: &key}, (*element.Key)[i].Value.AsInt()
}

// Repeats returns the list items below the node that have the key of an earlier item, in their order.
func (n *Node) Repeats() (repeats []*Node) {
	for item := range n.All() {
		if item.isRepeat {
			repeats = append(repeats, item)
		}
	}
	return repeats
}
