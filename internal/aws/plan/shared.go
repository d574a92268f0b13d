package plan

import (
	"slices"

	"tenon/internal/aws/facts"
	"tenon/internal/doc"
)

// A shared list is one that other resources add to, such as a security group's rules.
// The program owns only the items that it declares there. The others are never drift.

func (p place) sharedList() *facts.SharedList {
	for i, list := range p.t.Facts.SharedLists {
		if list.Path == p.path.Text() {
			return &p.t.Facts.SharedLists[i]
		}
	}
	return nil
}

func (p place) isShared() bool { return p.sharedList() != nil && !p.writeOnly() && !p.immutable() }

// missing returns the declared items that a list from AWS lacks.
func (p place) missing(declared, live any) []any {
	return unpaired(doc.List(declared), p.pairExactly(doc.List(declared), doc.List(live)))
}

// pairExactly matches declared items with those from AWS that are certain to mean the same.
func (p place) pairExactly(declared, live []any) []int {
	partners := p.find(declared, live)
	for i, j := range partners {
		if j >= 0 && !p.item().compare(realised, declared[i], live[j]) {
			partners[i] = -1
		}
	}
	return partners
}

// lacking returns the items of one declaration that another lacks.
func (p place) lacking(a, b any) []any {
	return unpaired(doc.List(a), p.pair(equal, doc.List(a), doc.List(b)))
}

func (p place) sharedDiffers() bool {
	unsent := p.lacking(p.now, p.baseline)
	added := p.lacking(p.now, p.before)
	hidden := p.t.WriteOnly.Inside(p.path, added) && !p.in.justImported
	return doc.HasUnknown(p.now) || hidden || len(p.droppedItems()) > 0 || len(p.missing(unsent, p.stored)) > 0 || len(p.missing(added, p.stored)) > 0
}

// droppedItems returns the items that an update of the list removes.
func (p place) droppedItems() []any {
	var dropped []any
	if !p.isShared() || !p.in.justImported {
		dropped = p.lacking(p.before, p.now)
	}
	// Further items go if the state has them: those of a failed update, and drift that a refresh has shown.
	more := doc.List(p.attempted)
	if !p.isShared() {
		more = slices.Concat(more, doc.List(p.baseline))
	} else if p.before == nil && p.now != nil {
		more = slices.Concat(more, p.placeholders())
	}
	stored := doc.List(p.stored)
	others := unclaimed(stored, p.find(slices.Concat(doc.List(p.now), dropped), stored))
	for _, j := range p.find(more, others) {
		if j >= 0 {
			dropped = append(dropped, others[j])
		}
	}
	return dropped
}

func (p place) placeholders() []any {
	var list []any
	for _, item := range p.sharedList().Placeholders {
		list = append(list, item)
	}
	return list
}

// explainShared adds the notices about items that stay or go against what the diff suggests.
func (d *Diff) explainShared(p place) {
	if !p.edited() || doc.HasUnknown(p.now) {
		return
	}
	stored := doc.List(p.stored)
	others := unclaimed(stored, p.find(doc.List(p.now), stored))
	switch {
	case p.in.justImported:
		if p.now != nil && p.before != nil && len(others) > 0 {
			d.notice(p, KeptItems)
		}
	case p.before == nil:
		if len(p.missing(p.placeholders(), others)) < len(p.placeholders()) {
			d.notice(p, DroppedPlaceholder)
		}
	default:
		before := doc.List(p.before)
		partners := p.find(before, stored)
		if len(p.lacking(unpaired(before, partners), p.now)) > 0 && len(unclaimed(stored, partners)) > 0 {
			d.notice(p, LostItem)
		}
	}
}
