package plan

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"tenon/internal/doc"
)

// An Operation is one step of an RFC 6902 patch.
type Operation struct {
	Op    string `json:"op"`
	Path  string `json:"path"`
	Value any    `json:"value,omitempty"`
}

// An Update is a patch, with what the user must be told about it.
type Update struct {
	// Operations can be empty, and must then not be sent.
	Operations []Operation
	Notices    []Notice
}

// Evidence is what is known about the values that AWS will refuse.
type Evidence struct {
	// SchemaIsCurrent is set if the schema came from AWS, and not from the table.
	SchemaIsCurrent bool
	// Refusals holds AWS's objections to earlier patches of this update.
	Refusals string
}

// Patch returns the update for a model that has just been read.
//
// It changes what Compare reports, and nothing else. But AWS applies a patch to what a read
// returns and validates the whole result. So the patch also adds the write-only values
// again, and removes what the read returned that AWS would then refuse.
func Patch(in Input, live doc.Object, known Evidence) Update {
	root, live := in.root(), Readable(in.Type, live)
	b := builder{changes: Compare(in), known: known}
	desired := doc.Map(b.desired(root, doc.Clone(live)))
	if b.changes.touches([]string{in.Tags.Property}) {
		desired = in.Tags.add(desired, in.Tags.foreign(live, desired))
	}
	desired = doc.Map(b.leaveOut(root, desired))
	if len(b.operations(root, "", live, desired)) == 0 && !b.changes.hides(nil) && !in.Resend {
		return Update{Notices: b.found.Notices}
	}
	desired = doc.Map(b.repair(root, desired))
	b.findUnsendable(root, desired)
	operations := b.operations(root, "", live, desired)
	if len(operations) == 0 {
		operations = restate(root, live)
	}
	return Update{operations, b.found.Notices}
}

// restate returns a patch that changes nothing. The handler then runs, and gets a
// model without the write-only value that was dropped. AWS never finishes an empty patch.
func restate(root place, live doc.Object) []Operation {
	var fallback []Operation
	for _, f := range root.fields(live) {
		pointer, v := "/"+pointerEscapes.Replace(f.name()), live[f.name()]
		if v != nil && isScalar(v) && !f.locked(f.path) && !f.t.Identifier.Cover(f.path) {
			return []Operation{{"replace", pointer, v}}
		} else if v != nil {
			fallback = []Operation{{"test", pointer, v}}
		}
	}
	return fallback
}

func first(values []any) any {
	if len(values) == 0 {
		return nil
	}
	return values[0]
}

// A builder makes one patch. It first works out the model that the handler should get.
type builder struct {
	changes Diff
	known   Evidence
	// found collects the notices.
	found Diff
}

// desired returns a live value with the diff's changes and the write-only values put in. It may edit live.
func (b *builder) desired(p place, live any) any {
	changed := b.changes.touches(p.path)
	atThisPlace := slices.ContainsFunc(b.changes.Changes, func(c Change) bool { return slices.Equal(c.Path, p.path) })
	dropsLocked := p.now == nil && p.shape.IsStruct() && p.holdsLocked(live)
	switch {
	case p.locked(p.path):
		return live
	case p.writeOnly():
		return p.sendable(p.now, nil)
	case live == nil:
		// A value that was there at the last read and is gone now is drift, which waits for a refresh.
		if changed || p.neverRead() && p.mustAccompany() {
			return p.absentUnlessItMatters(p.sendable(p.now, nil))
		}
		return nil
	case atThisPlace && !dropsLocked:
		return p.merged(live)
	case doc.Map(live) != nil && (p.isStruct() || changed):
		for _, f := range p.fields(p.now, p.before, p.attempted) {
			inner := doc.Map(live)[f.name()]
			if atThisPlace && !f.locked(f.path) && !f.holdsLocked(inner) {
				inner = nil // a dropped struct keeps only the parts that cannot be removed
			} else {
				inner = b.desired(f, inner)
			}
			put(doc.Map(live), f.name(), inner)
		}
		return live
	case p.isShared() && p.t.WriteOnly.Inside(p.path, p.now):
		_, partners := p.locate(doc.List(p.now), func(int) bool { return true }, doc.List(live))
		for i, j := range partners {
			if j >= 0 {
				doc.List(live)[j] = p.item().withWriteOnly(doc.List(live)[j], doc.List(p.now)[i])
			}
		}
		return live
	}
	return p.withWriteOnly(live, p.now)
}

// neverRead reports whether the stored model has no value here. It may have the objects that held write-only ones.
func (p place) neverRead() bool {
	return !doc.Any(p.path.Select(p.in.Stored), func(leaf any) bool { return leaf != nil })
}

// mustAccompany reports whether an unchanged value that AWS does not return goes with every update.
func (p place) mustAccompany() bool {
	parent := p.t.Shape()
	for _, step := range p.path[:len(p.path)-1] {
		parent = parent.Step(step)
	}
	return p.t.WriteOnly.Inside(p.path, p.now) || parent.Requires(p.name()) || slices.Contains(p.t.Notes.MaybeWriteOnly, p.path.Text())
}

// absentUnlessItMatters returns nil for an empty value that is the same as none. An empty struct can be a switch.
func (p place) absentUnlessItMatters(v any) any {
	isSwitch := p.shape.IsStruct() && doc.Map(p.now) != nil && isEmpty(p.now)
	if isEmpty(v) && !isSwitch {
		return nil
	}
	return v
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

// operations returns the steps that turn a live value, at a JSON pointer, into the desired one.
func (b *builder) operations(p place, pointer string, live, desired any) []Operation {
	var steps []Operation
	switch liveItems, items := doc.List(live), doc.List(desired); {
	case reflect.DeepEqual(live, desired) && (live == nil || !b.changes.hides(p.path)):
	case desired == nil:
		steps = append(steps, Operation{"remove", pointer, nil})
	case live == nil:
		steps = append(steps, Operation{"add", pointer, desired})
	case doc.Map(live) != nil && doc.Map(desired) != nil && (p.isRoot() || p.shape.IsStruct()):
		for _, f := range p.fields(live, desired) {
			at := pointer + "/" + pointerEscapes.Replace(f.name())
			was, has := doc.Map(live)[f.name()]
			if _, stays := doc.Map(desired)[f.name()]; has && was == nil && !stays {
				steps = append(steps, Operation{"remove", at, nil}) // the read returned a null
			}
			steps = append(steps, b.operations(f, at, was, doc.Map(desired)[f.name()])...)
		}
	// AWS reads the model again, so an index is safe only if the list's order is fixed.
	case len(items) > 0 && len(items) == len(liveItems) && (len(items) == 1 || !p.isSet()) && !b.changes.covers(p.path):
		for i := range items {
			steps = append(steps, b.operations(p.item(), pointer+"/"+strconv.Itoa(i), liveItems[i], items[i])...)
		}
	case p.t.WriteOnly.Inside(p.path, desired) && p.name() != "*": // at an index, add would insert
		steps = append(steps, Operation{"add", pointer, desired})
	default:
		steps = append(steps, Operation{"replace", pointer, desired})
	}
	return steps
}
