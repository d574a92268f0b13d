package plan

import (
	"slices"

	"tenon/internal/doc"
)

// A Difference is a change with its two values, in a form for a person to compare.
type Difference struct {
	Change
	// Live is what the resource has, and Declared what the program says. Either is nil if it is absent.
	Live, Declared any
	// IsOthers is set if somebody else has made the live value what it is.
	IsOthers bool
}

// Differences returns what an update changes in a live model. A change that no read can show may have equal values.
func Differences(in Input, live doc.Object) []Difference {
	var differences []Difference
	live = in.Tags.withoutForeign(in.Type.Shape().Known(live), in.Now)
	for _, change := range Compare(in).Changes {
		p, is := in.at(change.Path), doc.At(live, change.Path...)
		d := p.difference(change, is)
		isDrift := change.Drift && !change.Unseen
		isUnread := !p.isShared() && !p.sameReading(p.stored, is) && !p.compare(realised, p.now, is)
		d.IsOthers = isDrift || isUnread
		differences = append(differences, d)
	}
	return differences
}

// AfterRefresh returns the input of an update that follows a refresh.
func AfterRefresh(in Input, live doc.Object) Input {
	return in.withStored(Readable(in.Type, in.Type.Shape().Known(live)))
}

// FixedDrift returns the declared values that have changed since the last read, and that no update can restore.
func FixedDrift(in Input, live doc.Object) []Difference {
	var differences []Difference
	var visit func(p place, is any)
	visit = func(p place, is any) {
		switch {
		case p.unseen(p.path):
		case p.immutable():
			if !p.sameReading(p.stored, is) && !p.compare(realised, p.now, is) {
				differences = append(differences, p.difference(Change{Path: p.path, Drift: true}, is))
			}
		case p.isStruct():
			for _, f := range p.fields(p.now) {
				visit(f, doc.Map(is)[f.name()])
			}
		}
	}
	visit(in.root(), in.Type.Shape().Known(live))
	return differences
}

func (p place) difference(change Change, live any) Difference {
	if p.isTags() && doc.Map(live) == nil && doc.Map(p.now) == nil && !doc.HasUnknown(p.now) {
		return Difference{Change: change, Live: tagValues(live), Declared: tagValues(p.now)}
	}
	if !p.reordered() {
		live = p.linedUp(live)
	}
	return Difference{Change: change, Live: live, Declared: p.now}
}

// tagValues returns a list of tags as a map. A tag with more than a key and a value stays whole.
func tagValues(list any) doc.Object {
	tags := doc.Object{}
	for _, tag := range doc.List(list) {
		if tags[doc.String(tag, "Key")] = tag; len(doc.Map(tag)) == 2 && doc.At(tag, "Value") != nil {
			tags[doc.String(tag, "Key")] = doc.At(tag, "Value")
		}
	}
	return tags
}

// linedUp returns a live list in the program's order and spelling, wherever those mean the same.
// Of a shared list it leaves out the items that an update leaves alone.
func (p place) linedUp(live any) any {
	now, items := doc.List(p.now), doc.List(live)
	if items == nil {
		return live
	}
	list, partners := []any{}, p.find(now, items)
	if !p.isSet() {
		list = slices.Clone(items)
		for i := range min(len(now), len(items)) {
			if p.item().compare(realised, now[i], items[i]) {
				list[i] = now[i]
			}
		}
		return list
	}
	for i, j := range partners {
		if j >= 0 && p.item().compare(realised, now[i], items[j]) {
			list = append(list, now[i])
		} else if j >= 0 {
			list = append(list, items[j])
		}
	}
	rest := unclaimed(items, partners)
	if !p.isShared() {
		return append(list, rest...)
	}
	for _, j := range p.find(p.droppedItems(), rest) {
		if j >= 0 {
			list = append(list, rest[j])
		}
	}
	return list
}
