package plan

import (
	"maps"
	"slices"

	"tenon/internal/doc"
)

// merged returns what a changed value becomes, or nil if it goes. In a set or a map only the items that
// the diff was about change, so what others did to the rest since the last refresh stays as it is.
func (p place) merged(live any) any {
	var result any
	switch {
	case p.isSet() && doc.List(live) != nil && !p.t.CreateOnly.Inside(p.path, live):
		result = p.mergeItems(doc.List(live))
	case p.isMap() && doc.Map(live) != nil:
		result = p.mergeEntries(doc.Map(live))
	default:
		return p.sendable(p.now, live)
	}
	if p.now == nil && isEmpty(result) {
		return nil
	}
	return result
}

// isMap reports whether the keys of an object here are the program's own, each with a value of its own.
func (p place) isMap() bool { return p.isTags() || !p.shape.IsStruct() && !p.shape.IsFree() }

func (p place) mergeEntries(live doc.Object) any {
	result := maps.Clone(live)
	for _, entry := range p.fields(p.now, p.before, p.baseline, p.attempted) {
		switch isEdited := entry.edited() || entry.reordered(); {
		case entry.now == nil && entry.before != nil && entry.baseline != nil && entry.stored == nil && !entry.writeOnly():
			return p.sendable(p.now, live) // the service has the entry under a key of its own spelling
		case isEdited || entry.stored == nil || entry.now == nil && entry.attempted != nil || !entry.compare(equal, entry.now, entry.baseline):
			put(result, entry.name(), entry.sendable(entry.now, live[entry.name()]))
		}
	}
	return result
}

func (p place) mergeItems(live []any) any {
	now, stored := doc.List(p.now), doc.List(p.stored)
	ours := slices.Concat(now, p.droppedItems())
	inBefore, inBaseline := p.pair(equal, now, doc.List(p.before)), p.pair(realised, now, doc.List(p.baseline))
	isUnchanged := func(i int) bool { return i < len(now) && inBefore[i] >= 0 && inBaseline[i] >= 0 }
	isOld := func(i int) bool { return i >= len(now) || isUnchanged(i) }
	inStored, inLive := p.locate(ours, isOld, live)

	if !p.isShared() {
		// The list is ours alone. If an item of ours cannot be found, it may be any of the others.
		keyed := p.itemKey() != ""
		lost := p.before == nil && p.now != nil && !keyed
		for i := range ours {
			lost = lost || isOld(i) && inLive[i] < 0 && (!keyed || inStored[i] < 0)
		}
		if lost {
			return p.sendable(p.now, live)
		}
	}

	result, item := []any{}, p.item()
	// An edited item takes over the read-only parts of the one that it replaces.
	replaced := slices.DeleteFunc(slices.Clone(inLive[len(now):]), func(j int) bool { return j < 0 })
	for i, declared := range now {
		was, is := itemAt(stored, inStored[i]), itemAt(live, inLive[i])
		switch {
		case isUnchanged(i) && was != nil && is == nil: // someone removed it, and no refresh has shown that
		case isUnchanged(i) && is != nil && (p.isShared() || !within(was, is)):
			result = append(result, item.withWriteOnly(is, declared))
		default:
			if is == nil && len(replaced) > 0 {
				is, replaced = live[replaced[0]], replaced[1:]
			}
			result = append(result, item.sendable(declared, is))
		}
	}
	return append(result, unclaimed(live, inLive)...)
}

// locate finds our items in the stored list and in the live one. The old items choose first,
// and each prefers the live item that the state has for it, since a newer one can only be somebody else's.
func (p place) locate(ours []any, isOld func(int) bool, live []any) (inStored, inLive []int) {
	stored := doc.List(p.stored)
	inStored, inLive = slices.Repeat([]int{-1}, len(ours)), slices.Repeat([]int{-1}, len(ours))
	p.findMore(ours, isOld, stored, inStored)
	m := pairing{inLive, slices.Repeat([]int{-1}, len(live))}
	for _, exactly := range []bool{true, false} {
		m.extend(func(i, j int) bool {
			return inStored[i] >= 0 && within(stored[inStored[i]], live[j]) && (!exactly || within(live[j], stored[inStored[i]]))
		})
	}
	p.findMore(ours, isOld, live, inLive)
	p.findMore(ours, func(int) bool { return true }, live, inLive)
	return inStored, inLive
}

// findMore is find for the chosen items that have no partner yet, among the items that are free.
func (p place) findMore(ours []any, chosen func(int) bool, list []any, partners []int) {
	var seekers, free []int
	var seeking, offered []any
	for i, item := range ours {
		if partners[i] < 0 && chosen(i) {
			seekers, seeking = append(seekers, i), append(seeking, item)
		}
	}
	for j, item := range list {
		if !slices.Contains(partners, j) {
			free, offered = append(free, j), append(offered, item)
		}
	}
	for i, j := range p.find(seeking, offered) {
		if j >= 0 {
			partners[seekers[i]] = free[j]
		}
	}
}
