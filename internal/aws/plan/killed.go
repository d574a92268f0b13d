package plan

import (
	"slices"
	"strconv"

	"tenon/internal/aws/schema"
	"tenon/internal/doc"
)

// A killed update stores nothing. AWS lists the request, but says neither who sent it nor what it changed.
// So an update's client token is made from its effect: the places that a read will show it to have changed.
// A later run that finds the same places changed can work out that token, and AWS then confirms that it was used.
//
// In this file, prior is the last model that was read before any update that the state does not know.

// Effect returns the places where a read will differ from the prior model after the program's update.
func Effect(in Input, prior doc.Object) []Mark {
	d := Compare(in)
	in.Stored = prior
	return marksOf(in.root().leaves(), func(p place) bool {
		switch {
		case !d.touches(p.path) && !d.covers(p.path) && !p.edited():
			return false
		case p.now == nil:
			return p.before != nil && p.stored != nil && !p.isDefault(p.stored)
		}
		return !p.compare(realised, p.now, p.stored)
	})
}

// Changed returns the places where a live model differs from the prior one, in the same form as Effect.
// Neither counts a default that is dropped, since some services go on returning it and others do not.
func Changed(in Input, prior, live doc.Object) []Mark {
	return marksOf(in.readings(prior, live), func(p place) bool { return p.hasChanged() && (p.now != nil || !p.isDefault(p.stored)) })
}

// readings returns places that have the prior model as their stored value, and the live one as their present value.
func (in Input) readings(prior, live doc.Object) []place {
	in.Stored = prior
	root := in.root()
	root.now = in.Tags.withoutForeign(in.Type.Shape().Known(live), in.Now)
	return root.leaves()
}

func (p place) hasChanged() bool { return !p.sameReading(p.stored, p.now) }

// leaves returns the places that an update can change and a read can show. It goes into the objects that the stored model has.
func (p place) leaves() []place {
	switch {
	case p.unseen(p.path) || p.immutable():
		return nil
	case !p.isRoot() && (!p.shape.IsStruct() || doc.Map(p.stored) == nil):
		return []place{p}
	}
	var leaves []place
	for _, f := range p.fields(p.now, p.stored) {
		leaves = append(leaves, f.leaves()...)
	}
	return leaves
}

// marksOf returns the marks of the chosen places. They also say what a list or a map gains, so that an entry which somebody else has added stands out.
func marksOf(places []place, chosen func(place) bool) []Mark {
	marks := []Mark{}
	for _, p := range places {
		if !chosen(p) {
			continue
		}
		marks = append(marks, markOf(p.path, ""))
		switch gained := p.gained(); {
		case p.isShared():
			for _, item := range doc.List(gained) {
				spellings := p.itemMarks(item)
				marks = append(marks, spellings[len(spellings)-1]) // the one that a program and a read have in common
			}
		case p.isSet() || p.isMap():
			marks = append(marks, markOf(p.path, strconv.Itoa(len(doc.List(gained))+len(doc.Map(gained)))))
		}
	}
	slices.Sort(marks)
	return marks
}

// gained returns the present value, without the items or entries that the stored one has too.
func (p place) gained() any {
	switch {
	case p.isSet() && doc.List(p.now) != nil:
		return p.missing(p.now, p.stored)
	case p.isMap() && doc.Map(p.now) != nil:
		entries := doc.Object{}
		for _, entry := range p.fields(p.now) {
			if entry.hasChanged() {
				entries[entry.name()] = entry.now
			}
		}
		return entries
	}
	return p.now
}

// A Recovery has two inputs for the update that follows one which the state does not know.
type Recovery struct {
	// Unproven sends the program again, and removes nothing that the program never declared.
	Unproven Input
	// Proven also takes back all that has changed. It needs proof that a killed run made just those changes.
	Proven Input
}

// Recover plans for an update that the state does not know, given the model that was read after its end.
func Recover(in Input, prior, live doc.Object) Recovery {
	changed := Changed(in, prior, live)
	isPending := func(m Mark) bool { return !slices.Contains(changed, markOf(m.Path(), "")) }
	isRetry := len(Compare(in).Changes) > 0 && !slices.ContainsFunc(Effect(in, prior), isPending)

	// No read shows whether that update set a write-only value, or reordered a list that the service returns in any order.
	in.Resend = slices.ContainsFunc(in.Type.WriteOnly, func(p schema.Pointer) bool { return !in.Type.CreateOnly.Cover(p) })
	in.Unsure = slices.Clone(in.Unsure)
	for _, p := range in.root().leaves() {
		differsAnyway := slices.Contains(changed, markOf(p.path, "")) && !p.compare(realised, p.now, doc.At(live, p.path...))
		if !differsAnyway && !p.compare(inOrder, p.now, p.withSetsReversed(p.now)) {
			in.Unsure = append(in.Unsure, markOf(p.path, unseenWord))
		}
	}

	refreshed := AfterRefresh(in, live)
	r := Recovery{Unproven: refreshed, Proven: refreshed}
	if isRetry { // the program accounts for that update, so any other change is drift, which waits for a refresh
		r.Unproven = in
	}
	attempted := doc.Clone(doc.Overlay(in.Attempted, nil))
	for _, p := range in.readings(prior, live) {
		if gained := p.gained(); p.hasChanged() && !isEmpty(gained) {
			doc.Set(attempted, gained, p.path...)
			r.Proven.Attempted = attempted
		}
	}
	return r
}

// Except returns the marks that are not among the others.
func Except(marks, others []Mark) []Mark {
	return slices.DeleteFunc(slices.Clone(marks), func(m Mark) bool { return slices.Contains(others, m) })
}

// withSetsReversed returns a declared value with the items of each unordered list in the opposite order.
func (p place) withSetsReversed(v any) any {
	switch v := v.(type) {
	case doc.Object:
		out := doc.Object{}
		for _, f := range p.fields(v) {
			out[f.name()] = f.withSetsReversed(v[f.name()])
		}
		return out
	case []any:
		out := make([]any, len(v))
		for i, item := range v {
			out[i] = p.item().withSetsReversed(item)
		}
		if p.isSet() {
			slices.Reverse(out)
		}
		return out
	}
	return v
}
