package plan

import (
	"slices"
	"strings"

	"tenon/internal/aws/schema"
	"tenon/internal/doc"
)

// A Change is one line of a diff.
type Change struct {
	Path schema.Pointer
	// Adds and Removes tell that the value is new, or is dropped.
	Adds, Removes bool
	// Drift is set if the resource changed, not the program.
	Drift    bool
	Replaces bool
}

// A Diff is what differs.
type Diff struct {
	Changes []Change
	// Doubts lists edits to create-only properties that are passed over, because
	// only a guess could say that the live resource differs.
	Doubts []schema.Pointer
}

// Replaces reports whether the resource must be made anew.
func (d Diff) Replaces() bool {
	return slices.ContainsFunc(d.Changes, func(c Change) bool { return c.Replaces })
}

// Compare returns the diff. The SDKs replace on any change that it lists under a
// create-only path, so it lists none there unless it means a replacement.
func Compare(in Input) Diff {
	in.Live = in.Tags.withoutForeign(in.Live, in.Now)
	var d Diff
	d.visit(in.root())
	for i, c := range d.Changes {
		d.Changes[i].Replaces = c.Replaces || in.Type.CannotUpdate()
	}
	if in.Type.CannotUpdate() { // drift never replaces, and nothing else could mend it
		d.Changes = slices.DeleteFunc(d.Changes, func(c Change) bool { return c.Drift })
	}
	return d
}

func (d *Diff) visit(p place) {
	edited := !p.compare(equal, p.now, p.before)
	change := Change{Path: p.path, Adds: p.before == nil, Removes: p.now == nil, Drift: !edited}
	switch {
	case p.readOnly():
	case p.createOnly():
		if change.Replaces = edited && d.needsNew(p); change.Replaces {
			d.Changes = append(d.Changes, change)
		}
	case p.isStruct() && (len(p.path) == 0 || !isEmpty(p.now) || p.live != nil):
		for _, inner := range p.fields(p.now, p.before) {
			d.visit(inner)
		}
	case p.now == nil:
		if p.dropped() && (p.live != nil || p.writeOnly() || p.t.WriteOnly.Inside(p.path, p.before)) {
			d.drop(p)
		}
	case p.differs(edited):
		change.Replaces = edited && d.itemsNeedNew(p)
		d.Changes = append(d.Changes, change)
	}
}

// drop reports a dropped value, short of any create-only part of it.
func (d *Diff) drop(p place) {
	if !p.shape.IsStruct() || !p.t.CreateOnly.Inside(p.path, p.before) {
		d.Changes = append(d.Changes, Change{Path: p.path, Removes: true})
		return
	}
	for _, inner := range p.fields(p.before) {
		d.visit(inner)
	}
}

// differs reports whether a declared value that can be updated needs to be.
func (p place) differs(edited bool) bool {
	asSent := p.compare(equal, p.now, p.baseline)
	switch {
	case asSent && !edited:
		return false
	case p.writeOnly() || p.t.WriteOnly.Inside(p.path, p.now):
		return !asSent
	}
	// An edit that only catches up with the resource is no change, unless it drops a part of a list's item.
	dropsPart := edited && p.baseline != nil && p.compare(contained, p.now, p.baseline) && !asSent
	return dropsPart || !p.compare(realised, p.now, p.live)
}

// needsNew decides an edit to a create-only value.
func (d *Diff) needsNew(p place) bool {
	now, isText := p.now.(string)
	switch {
	case p.writeOnly() || p.t.WriteOnly.Inside(p.path, p.now) && p.compare(realised, p.now, p.live):
		if p.now != nil && p.before != nil && !p.compare(contained, p.before, p.now) {
			return true
		}
	case p.now == nil:
		if !p.dropped() {
			return false
		}
	case p.compare(realised, p.now, p.live):
		return false
	case !isText || !strings.EqualFold(now, doc.String(p.live)):
		return true
	}
	d.Doubts = append(d.Doubts, p.path)
	return false
}

// itemsNeedNew reports whether an edit to a list changes a create-only property of its items.
func (d *Diff) itemsNeedNew(p place) bool {
	return slices.ContainsFunc(p.t.CreateOnly, func(fixed schema.Pointer) bool {
		if !fixed.Within(p.path) {
			return false
		}
		rest := fixed[len(p.path):]
		known := rest.Select(p.live)
		if p.t.WriteOnly.Cover(fixed) {
			if known = rest.Select(p.before); len(known) == 0 {
				return false
			}
		}
		return slices.ContainsFunc(rest.Select(p.now), func(v any) bool {
			isIn := func(values []any) bool {
				return slices.ContainsFunc(values, func(w any) bool { return sameDocument(v, w, false) })
			}
			return !isIn(known) && !isIn(rest.Select(p.before))
		})
	})
}
