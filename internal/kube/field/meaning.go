package field

import (
	"fmt"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/api/resource"

	"tenon/internal/doc"
)

const quantityModel = "io.k8s.apimachinery.pkg.api.resource.Quantity"

// Equal reports whether the leaf means the same as peer, the node at the same path in another document. peer is
// nil if that document has no such node, and some values mean the same as an absent one.
func (n *Node) Equal(peer *Node) bool {
	if peer == nil {
		return n.StoredAsAbsent()
	}
	if n.Divisible() && n.IsLeaf() { // an empty map says only that the map exists
		return doc.Map(peer.Value) != nil
	}
	return n.shape.equal(n.Value, peer.Value, false)
}

// PartOf reports whether peer holds everything that the leaf holds. It may hold more.
func (n *Node) PartOf(peer *Node) bool {
	return n.Equal(peer) || peer != nil && n.shape.equal(n.Value, peer.Value, true)
}

// StoredAsAbsent reports whether the server would store the node as if it were absent.
func (n *Node) StoredAsAbsent() bool {
	return !n.IsItem() && n.Parent.shape.storedAsAbsent(n.Name(), n.Value)
}

// IsDefault reports whether the node holds what the server fills in by itself. An item does if its whole list does.
func (n *Node) IsDefault() bool {
	if n.IsItem() {
		return n.Parent.IsDefault()
	}
	return n.Parent.shape.isDefault(n.Name(), n.Value)
}

func (s Shape) equal(a, b any, partial bool) bool {
	switch a := a.(type) {
	case doc.Unknown:
		return false
	case doc.Object:
		b, isMap := b.(doc.Object)
		return isMap && s.equalMaps(a, b, partial)
	case []any:
		b, isList := b.([]any)
		return isList && slices.EqualFunc(a, b, func(a, b any) bool { return s.item().equal(a, b, partial) })
	}
	if !isScalar(a) || !isScalar(b) {
		return a == nil && b == nil
	}
	if s.name() == quantityModel {
		x, errX := resource.ParseQuantity(fmt.Sprint(a))
		y, errY := resource.ParseQuantity(fmt.Sprint(b))
		if errX == nil && errY == nil {
			return x.Cmp(y) == 0
		}
	}
	return doc.Whole(a) == doc.Whole(b)
}

func (s Shape) equalMaps(a, b doc.Object, partial bool) bool {
	implied := func(key string, v any) bool { return s.storedAsAbsent(key, v) || s.isDefault(key, v) }
	for key, v := range a {
		if other, both := b[key]; both && !s.child(key).equal(v, other, partial) || !both && !implied(key, v) {
			return false
		}
	}
	for key, v := range b {
		if _, both := a[key]; !both && !partial && !implied(key, v) {
			return false
		}
	}
	return true
}

// storedAsAbsent reports whether the server stores a map of this shape in the same way with and without the entry.
func (s Shape) storedAsAbsent(key string, v any) bool {
	child := s.child(key)
	if v == nil {
		return !child.keepsNull()
	}
	if _, named := s.structField(key); !named || !s.builtIn() {
		return false
	}
	switch v := v.(type) {
	case []any:
		return len(v) == 0
	case doc.Object:
		if child.name() == "" {
			return len(v) == 0
		}
		return zeroIsAbsent(s.name(), key) && child.equalMaps(v, nil, false)
	}
	return (v == "" || v == false || doc.Whole(v) == int64(0)) && zeroIsAbsent(s.name(), key)
}

func (s Shape) isDefault(key string, v any) bool {
	if field, named := s.structField(key); named && isScalar(field.Default) && s.child(key).equal(field.Default, v, false) {
		return true
	}
	return s.builtIn() && v != nil && s.child(key).equal(serverDefault(s.name(), key), v, false)
}

// Quantity reads an amount such as 8Gi. One that is missing, unknown or malformed is zero.
func Quantity(v any) *resource.Quantity {
	text := fmt.Sprint(v)
	if number, isFloat := v.(float64); isFloat {
		text = strconv.FormatFloat(number, 'f', -1, 64)
	}
	amount, _ := resource.ParseQuantity(text)
	return &amount
}
