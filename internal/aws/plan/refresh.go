package plan

import (
	"slices"

	"tenon/internal/aws/schema"
	"tenon/internal/doc"
)

// A Record is what the state keeps of a resource. Its fields mean what Input's do.
type Record struct {
	Stored, Baseline, Attempted doc.Object
	Unsure                      []Mark
	Origin                      Origin
}

// Refreshed returns the record after a refresh that read the live model.
//
// A declared value is drift only if the live one differs from it and has changed since the
// last read. What the service respelled, or never returned, from the start is no drift.
func Refreshed(in Input, live doc.Object) Record {
	baseline := in.root().rebase(in.Tags.withoutForeign(in.Type.Shape().Known(live), in.Now))
	if in.justImported {
		baseline = nil
	}
	return Record{live, doc.Overlay(doc.Map(baseline), nil), in.Attempted, in.Unsure, in.Origin}
}

// rebase returns the baseline for a value that is now live.
func (p place) rebase(live any) any {
	switch {
	case p.now == nil || p.writeOnly() || p.readOnly() || p.immutable():
		return p.baseline
	case p.isStruct():
		out := doc.Object{}
		for _, f := range p.fields(p.now, p.baseline) {
			put(out, f.name(), f.rebase(doc.Map(live)[f.name()]))
		}
		return out
	case p.isShared():
		return p.rebaseShared(live)
	case p.compare(realised, p.now, live):
		return p.now
	case p.sameReading(p.stored, live):
		return p.baseline
	}
	return without(live, p.path, p.unseen)
}

// unseen reports whether the value at a path is one that a program and a read cannot both have.
func (p place) unseen(path schema.Pointer) bool {
	return p.t.WriteOnly.Cover(path) || p.t.ReadOnly.Cover(path)
}

// sameReading reports whether two reads returned the same value.
func (p place) sameReading(a, b any) bool {
	return isEmpty(a) && isEmpty(b) && !p.shape.IsStruct() || p.compare(equal, without(a, p.path, p.unseen), without(b, p.path, p.unseen))
}

// rebaseShared returns the declared items that have not drifted.
func (p place) rebaseShared(live any) any {
	now, stored, items := doc.List(p.now), doc.List(p.stored), doc.List(live)
	inStored, inLive := p.locate(now, func(int) bool { return true }, items)
	inBaseline := p.pair(realised, now, doc.List(p.baseline))
	intact := []any{}
	for i, declared := range now {
		was, is := itemAt(stored, inStored[i]), itemAt(items, inLive[i])
		if is != nil && p.item().compare(realised, declared, is) || inBaseline[i] >= 0 && p.item().sameReading(was, is) {
			intact = append(intact, declared)
		}
	}
	return intact
}

// OthersAdded returns the shared lists that have gained items which the program does not declare.
func OthersAdded(in Input, live doc.Object) []schema.Pointer {
	var paths []schema.Pointer
	for _, p := range in.root().fields(in.Now) {
		others := func(list []any) []any { return unclaimed(list, p.find(doc.List(p.now), list)) }
		if p.isShared() && slices.Contains(p.find(others(doc.List(live, p.name())), others(doc.List(p.stored))), -1) {
			paths = append(paths, p.path)
		}
	}
	return paths
}
