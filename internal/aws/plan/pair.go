package plan

import (
	"slices"

	"tenon/internal/doc"
)

// A pairing gives each item of one list the index of its partner in another, or -1.
type pairing struct {
	partner, holder []int
}

func newPairing(a, b []any) pairing {
	return pairing{slices.Repeat([]int{-1}, len(a)), slices.Repeat([]int{-1}, len(b))}
}

// extend finds partners for the items that have none yet, among the items that are free.
// One item can fit several, so a pair made in this call gives way if its item has another partner.
func (m pairing) extend(fits func(i, j int) bool) {
	taken := make([]bool, len(m.holder))
	for j, i := range m.holder {
		taken[j] = i >= 0
	}
	var seat func(i int, tried []bool) bool
	seat = func(i int, tried []bool) bool {
		for offset := range m.holder {
			j := (i + offset) % len(m.holder)
			if tried[j] || !fits(i, j) {
				continue
			}
			if tried[j] = true; m.holder[j] < 0 || seat(m.holder[j], tried) {
				m.partner[i], m.holder[j] = j, i
				return true
			}
		}
		return false
	}
	for i := range m.partner {
		if m.partner[i] < 0 {
			seat(i, slices.Clone(taken))
		}
	}
}

// pair matches the items of two lists by one comparison. In an ordered list they must have the same index.
func (p place) pair(how comparison, a, b []any) []int {
	item, m := p.item(), newPairing(a, b)
	anyOrder := how == similar || p.isSet() && (how != inOrder || p.isShared() || p.itemKey() != "")
	m.extend(func(i, j int) bool { return (anyOrder || i == j) && item.compare(how, a[i], b[j]) })
	return m.partner
}

// pairAny matches two declarations of a list, of which either may have parts that the other lacks.
func (p place) pairAny(a, b []any) []int {
	item, m := p.item(), newPairing(a, b)
	m.extend(func(i, j int) bool { return item.compare(equal, a[i], b[j]) })
	m.extend(func(i, j int) bool { return item.compare(contained, a[i], b[j]) || item.compare(contained, b[j], a[i]) })
	return m.partner
}

// find looks for declared items in a list that AWS returned. It tries the strictest test first,
// so that a loose match never takes an item that belongs to another.
func (p place) find(declared, live []any) []int {
	item, m := p.item(), newPairing(declared, live)
	for _, how := range []comparison{contained, realised, similar} {
		m.extend(func(i, j int) bool {
			if !item.compare(how, declared[i], live[j]) {
				return false
			}
			same, keyed := p.sameKey(declared[i], live[j])
			return same || !keyed
		})
	}
	m.extend(func(i, j int) bool {
		same, _ := p.sameKey(declared[i], live[j])
		return same
	})
	return m.partner
}

// sameKey reports whether two items have the same identity, and whether the list's items have one at all.
func (p place) sameKey(declared, live any) (same, keyed bool) {
	if key := p.itemKey(); key != "" {
		return doc.At(declared, key) != nil && doc.String(declared, key) == doc.String(live, key), true
	}
	list := p.sharedList()
	if list == nil || len(list.Key) == 0 {
		return false, false
	}
	item := p.item()
	item.now = declared
	for _, name := range slices.Concat(list.Key, list.FilledKey) {
		f := item.field(name)
		if (f.now != nil || slices.Contains(list.Key, name)) && !f.compare(similar, f.now, doc.At(live, name)) {
			return false, true
		}
	}
	return true, true
}

// itemKey returns the one property that identifies a list's items, or "".
func (p place) itemKey() string {
	if p.isTags() {
		return "Key"
	}
	return p.shape.ItemKey()
}

// isSet reports whether the service may return a list's items in any order.
func (p place) isSet() bool { return p.shape.Unordered() || p.isTags() || p.isShared() }

// itemAt returns nil for the index -1.
func itemAt(list []any, i int) any {
	if i < 0 {
		return nil
	}
	return list[i]
}

// unpaired returns the items that a pairing gave no partner.
func unpaired(list []any, partners []int) []any {
	var left []any
	for i, item := range list {
		if partners[i] < 0 {
			left = append(left, item)
		}
	}
	return left
}

// unclaimed returns the items of the other list that are nobody's partner.
func unclaimed(list []any, partners []int) []any {
	var left []any
	for j, item := range list {
		if !slices.Contains(partners, j) {
			left = append(left, item)
		}
	}
	return left
}

// within reports whether every part of a is in b. A stored item is within
// the live one, which may have properties that the schema lacks.
func within(a, b any) bool {
	for key, child := range doc.Map(a) {
		if child != nil && !within(child, doc.Map(b)[key]) {
			return false
		}
	}
	if x, y := doc.List(a), doc.List(b); x != nil {
		m := newPairing(x, y)
		m.extend(func(i, j int) bool { return within(x[i], y[j]) })
		return !slices.Contains(m.partner, -1)
	}
	return doc.Map(a) != nil || isScalar(b) && a == b
}
