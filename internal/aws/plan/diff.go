package plan

import (
	"slices"

	"tenon/internal/aws/schema"
)

// A Change is one line of a diff.
type Change struct {
	Path schema.Pointer
	// Adds and Removes tell that the value is new, or is dropped.
	Adds, Removes bool
	// Drift is set if the resource changed, not the program.
	Drift    bool
	Replaces bool
	// Unseen is set if no read can show whether the resource has the change, so it is sent in any case.
	Unseen bool
}

// A Notice is something that the user must be told, because the diff does not show it.
type Notice struct {
	Path   schema.Pointer
	Reason Reason
}

// A Reason says what a notice is about.
type Reason int

// The first four are edits to a create-only value that do not replace the resource.
const (
	// Unproven means that nothing shows the live value to differ from the new one.
	Unproven Reason = iota
	// DroppedDefault means that the dropped value is what the service would choose anyway.
	DroppedDefault
	// DroppedImported means that the resource was not created with the dropped value.
	DroppedImported
	// DroppedOnData means that a replacement would lose the resource's data.
	DroppedOnData
	// KeptItems means that a shared list keeps imported items that the program leaves out.
	KeptItems
	// LostItem means that a dropped item of a shared list cannot be told from the others' items.
	LostItem
	// DroppedPlaceholder means that the service's own item goes, now that the program declares the list.
	DroppedPlaceholder
	// LeftOut means that an unchanged write-only object cannot be sent whole, and so is not sent.
	LeftOut
	// Unsendable means that AWS requires a value in each update and also refuses it there.
	Unsendable
	// RemovedInvalid means that the patch removes an undeclared value which the schema refuses.
	RemovedInvalid
)

// A Diff is what differs between the program and the state.
type Diff struct {
	Changes []Change
	Notices []Notice
}

// Replaces reports whether the resource must be made anew.
func (d Diff) Replaces() bool {
	return slices.ContainsFunc(d.Changes, func(c Change) bool { return c.Replaces })
}

// touches reports whether a change lies at the path or inside it.
func (d Diff) touches(path schema.Pointer) bool {
	return slices.ContainsFunc(d.Changes, func(c Change) bool { return c.Path.Within(path) })
}

// hides reports whether an unseen change lies at the path or inside it.
func (d Diff) hides(path schema.Pointer) bool {
	return slices.ContainsFunc(d.Changes, func(c Change) bool { return c.Unseen && c.Path.Within(path) })
}

// covers reports whether a change lies at the path or around it.
func (d Diff) covers(path schema.Pointer) bool {
	return slices.ContainsFunc(d.Changes, func(c Change) bool { return path.Within(c.Path) })
}

func (d *Diff) notice(p place, reason Reason) {
	if !slices.ContainsFunc(d.Notices, func(n Notice) bool { return n.Reason == reason && slices.Equal(n.Path, p.path) }) {
		d.Notices = append(d.Notices, Notice{p.path, reason})
	}
}

// Compare returns the diff. The SDKs replace on any change that it lists under a
// create-only path, so it lists none there unless it means a replacement.
func Compare(in Input) Diff {
	var d Diff
	d.visit(in.root())
	d.addUnsure(in)
	return d
}

func (d *Diff) visit(p place) {
	edited := p.edited()
	change := Change{Path: p.path, Adds: p.before == nil && p.now != nil, Removes: p.now == nil, Drift: !edited}
	change.Unseen = edited && (p.writeOnly() || p.t.WriteOnly.Inside(p.path, p.now) || p.t.WriteOnly.Inside(p.path, p.before))
	switch {
	case p.readOnly():
	case p.immutable() && p.reordersSequence():
		d.Changes = append(d.Changes, Change{Path: p.path, Replaces: true})
	case p.immutable():
		if change.Replaces = edited && d.needsNew(p); change.Replaces { // drift never replaces
			d.Changes = append(d.Changes, change)
		} else if p.reordered() {
			d.notice(p, Unproven)
		}
	case p.isStruct():
		for _, inner := range p.fields(p.now, p.before, p.attempted) {
			d.visit(inner)
		}
	case p.isShared():
		if d.explainShared(p); p.sharedDiffers() {
			d.Changes = append(d.Changes, change)
		}
	case p.now == nil:
		if p.dropped() {
			d.drop(p, change)
		}
	case p.reordered():
		d.Changes = append(d.Changes, Change{Path: p.path, Unseen: true})
	case p.differs():
		change.Replaces = edited && (p.changesCreateOnlyItem() || d.dropsImmutablePart(p))
		d.Changes = append(d.Changes, change)
	}
}

// dropped reports whether the resource has a value that we sent, and that the program no longer declares.
func (p place) dropped() bool {
	if p.before == nil {
		return p.attempted != nil && p.stored != nil && p.compare(similar, p.attempted, p.stored)
	}
	return !p.in.justImported && (p.stored != nil || !isEmpty(p.before) || p.writeOnly())
}

// drop reports a dropped value. If that has a create-only part, each part is judged alone.
func (d *Diff) drop(p place, change Change) {
	if p.shape.IsStruct() && p.t.CreateOnly.Inside(p.path, p.before) {
		for _, inner := range p.fields(p.before) {
			d.visit(inner)
		}
		return
	}
	d.Changes = append(d.Changes, change)
}

// differs reports whether a declared value that can be updated needs to be.
func (p place) differs() bool {
	edited, asSent := p.edited(), p.compare(equal, p.now, p.baseline)
	switch {
	case asSent && !edited:
		return false
	case p.writeOnly() || p.t.WriteOnly.Inside(p.path, p.now):
		return !asSent
	case !edited || asSent:
		return !p.compare(realised, p.now, p.stored)
	}
	// The resource has the value that was sent before, in whatever spelling. Any edit of that
	// is a change, unless it only adds what the resource has anyway.
	if p.before != nil && p.compare(equal, p.before, p.baseline) && !p.compare(contained, p.before, p.now) {
		return true
	}
	// An edit that catches up with the resource is no change, unless it drops a part of a list's item.
	dropsPart := !p.in.justImported && p.compare(contained, p.now, p.before) && !p.compare(contained, p.before, p.now)
	return dropsPart || !p.compare(realised, p.now, p.stored)
}
