package plan

import (
	"maps"
	"slices"

	"tenon/internal/doc"
)

// AfterCreate returns the record of a new resource.
func AfterCreate(in Input, live doc.Object) Record {
	in.Before, in.Baseline, in.Stored = in.Now, in.Now, Readable(in.Type, in.Type.Shape().Known(live))
	record := Record{Stored: live, Baseline: in.Now}
	if in.looksImported() {
		record.Origin = Created
	}
	return record
}

// AfterFailedCreate returns the record of a half-made resource. What it lacks counts as drift, so the next run shows and sends it.
func AfterFailedCreate(in Input, live doc.Object) Record {
	record := AfterCreate(in, live)
	in.Before, in.Baseline, in.Stored = in.Now, in.Now, Readable(in.Type, in.Type.Shape().Known(live))
	record.Baseline = in.Unfinished().Baseline
	return record
}

// Unfinished returns the input with each value of the last run that the stored model lacks counted as drift.
func (in Input) Unfinished() Input {
	asDeclared := in
	asDeclared.Now, asDeclared.Stored = in.Before, Readable(in.Type, in.Before)
	in.Baseline = Refreshed(asDeclared, in.Stored).Baseline
	return in
}

// AfterUpdate returns the record after an update that sent a diff's changes, given the models that were read before it and after it.
func AfterUpdate(in Input, sent Diff, before, after doc.Object) Record {
	baseline := in.root().sent(sent)
	return Record{Stored: in.withoutNewDrift(before, after), Baseline: doc.Overlay(doc.Map(baseline), nil), Origin: in.Origin}
}

// AfterFailedUpdate is AfterUpdate for one that failed. AWS rolls nothing back, and the engine keeps
// the old inputs. So what did change counts as drift from those, and what was tried is remembered.
func AfterFailedUpdate(in Input, sent Diff, before, after doc.Object) Record {
	attempted := doc.Overlay(in.Attempted, nil)
	for _, change := range sent.Changes {
		p := in.at(change.Path)
		live := first(p.path.Select(before))
		if p.isShared() {
			doc.Set(attempted, slices.Concat(doc.List(p.attempted), p.missing(p.now, live)), p.path...)
		} else if p.now != nil && !p.compare(realised, p.now, live) {
			doc.Set(attempted, p.now, p.path...)
		}
	}
	in.Now, in.Attempted = in.Before, attempted
	in.Unsure = nil
	return Refreshed(in, in.withoutNewDrift(before, after))
}

// sent returns the baseline after the diff's changes were sent.
func (p place) sent(d Diff) any {
	switch {
	case p.now == nil || p.writeOnly():
		return p.now
	case p.immutable() && p.in.Origin != Imported && !p.t.WriteOnly.Inside(p.path, p.now):
		return p.baseline // what the resource was created with
	case p.isStruct() && !p.immutable():
		out := doc.Object{}
		for _, f := range p.fields(p.now) {
			put(out, f.name(), f.sent(d))
		}
		return out
	case !d.touches(p.path) && !p.edited() && p.baseline != nil && !p.immutable() && !p.compare(realised, p.now, p.stored):
		return p.baseline // drift under ignoreChanges is still there
	}
	return p.now
}

// withoutNewDrift returns the model to store after an update. Where somebody else had changed a declared
// value, it keeps the stored one. A refresh finds drift by comparing with that, and would otherwise never see it.
func (in Input) withoutNewDrift(before, after doc.Object) doc.Object {
	root := in.root()
	root.stored = in.Stored
	known := in.Type.Shape().Known
	return doc.Map(root.hideDrift(known(before), known(after), doc.Clone(after)))
}

// hideDrift compares the two reads without what the schema lacks, and edits the whole of the later one.
func (p place) hideDrift(before, after, whole any) any {
	switch {
	case p.now == nil || p.unseen(p.path) || p.immutable() || p.sameReading(p.stored, before):
		return whole
	case p.isStruct() || p.isMap() && doc.Map(after) != nil && !p.compare(realised, p.now, after):
		out := doc.Object{}
		maps.Copy(out, doc.Map(whole))
		fields := p.fields(p.now)
		if !p.isStruct() {
			fields = p.fields(p.now, after)
		}
		for _, f := range fields {
			if f.now == nil && f.stored == nil && doc.Map(before)[f.name()] != nil {
				delete(out, f.name())
			} else {
				put(out, f.name(), f.hideDrift(doc.Map(before)[f.name()], doc.Map(after)[f.name()], out[f.name()]))
			}
		}
		if whole == nil && len(out) == 0 {
			return nil
		}
		return out
	case p.compare(realised, p.now, after):
		return whole
	case p.isSet() && doc.List(p.now) != nil:
		return p.hideItemDrift(doc.List(before), doc.List(after))
	case p.sameReading(before, after):
		return doc.Clone(p.stored)
	}
	return whole
}

func (p place) hideItemDrift(before, after []any) any {
	now, stored := doc.List(p.now), doc.List(p.stored)
	inStored, inAfter := p.pairExactly(now, stored), p.find(now, after)
	result := []any{}
	for i, declared := range now {
		item := itemAt(after, inAfter[i])
		if inStored[i] >= 0 && (item == nil || !p.item().compare(realised, declared, item)) {
			item = stored[inStored[i]]
		}
		if item != nil {
			result = append(result, item)
		}
	}
	has := func(list []any, item any) bool {
		return slices.ContainsFunc(list, func(other any) bool { return p.item().sameReading(other, item) })
	}
	for _, item := range unclaimed(after, inAfter) {
		if p.isShared() || has(stored, item) || !has(before, item) {
			result = append(result, item)
		}
	}
	return result
}
