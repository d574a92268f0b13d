package drift

import (
	"cmp"
	"slices"

	"tenon/internal/cli/inspect"
	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/finding"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/provider/wire"
)

// compile turns what was read into the report. It does no I/O.
func compile(all []sighting, stored []inspect.Stored) Report {
	report := Report{Objects: []Object{}, Unread: []Unread{}}
	secrets := secretsOf(stored, all)
	sharing := map[string][]sighting{} // by the UID that the object has, or last had
	for _, s := range all {
		sharing[s.uid()] = append(sharing[s.uid()], s)
	}
	for _, s := range all {
		urn := string(s.member.URN)
		if s.err != nil {
			reason := secrets.Redact(s.member.Redactor.Redact(s.err.Error()))
			report.Unread = append(report.Unread, Unread{Object: s.name, URN: urn, Reason: reason})
			continue
		}
		report.Checked++
		o := Object{Object: s.name, URN: urn, Via: s.via, Event: s.eventAmong(sharing[s.uid()]), Fields: []Field{}}
		for _, d := range s.deviations {
			if s.isPatched(d, sharing[s.uid()]) {
				continue
			}
			// Fields whose keys are secret share a path.
			if f := s.describe(d, secrets); !slices.ContainsFunc(o.Fields, func(g Field) bool { return g.Path == f.Path && g.Action == f.Action }) {
				o.Fields = append(o.Fields, f)
			}
		}
		if o.HasDrifted() {
			report.Drifted++
		}
		if o.Event != nil || len(o.Fields) > 0 {
			report.Objects = append(report.Objects, o)
		}
	}
	slices.SortStableFunc(report.Objects, func(a, b Object) int {
		if a.HasDrifted() != b.HasDrifted() {
			if a.HasDrifted() {
				return -1
			}
			return 1
		}
		return cmp.Compare(a.Object, b.Object)
	})
	slices.SortStableFunc(report.Unread, func(a, b Unread) int { return cmp.Compare(a.Object, b.Object) })
	return report
}

func (s sighting) uid() string { return cmp.Or(object.UID(s.in.Live), object.UID(s.before)) }

// isPatched reports whether a field that the resource lets be is declared by one of the stack's Patches, which reports on it.
func (s sighting) isPatched(d finding.Field, sharing []sighting) bool {
	return s.in.Scope == plan.Whole && (d.Fate == finding.Left || d.Fate == finding.Yielded) && slices.ContainsFunc(sharing, func(other sighting) bool {
		return other.in.Scope == plan.Patch && other.in.Kind.Shape.Tree(other.in.Now).Find(d.Path) != nil
	})
}

// eventAmong says what has happened to the object as a whole. sharing lists all the resources that have it.
func (s sighting) eventAmong(sharing []sighting) *Event {
	switch {
	case s.event != nil && s.event.Type == Moved && slices.ContainsFunc(sharing, func(other sighting) bool {
		return s.in.Live != nil && other.in.Scope == plan.Whole && other.member.Request != s.member.Request
	}):
		return nil // it is compared with the resource that has it now
	case s.member.IsRelease():
		return s.event
	case s.in.Live == nil && !slices.ContainsFunc(sharing, func(other sighting) bool { return other.in.Scope == plan.Whole }):
		return &Event{Missing, "the object is missing, and a Patch never creates its target", finding.Conflicting}
	case s.in.Live == nil:
		return &Event{Missing, "the object is missing", finding.Restored}
	case object.Terminating(s.in.Live):
		return &Event{Terminating, "the object is being deleted, since " + moment(doc.String(s.in.Live, "metadata", "deletionTimestamp")), finding.Left}
	case s.in.Scope == plan.Whole && s.isGone:
		return &Event{Recreated, "the object was deleted, and made again at " + moment(doc.String(s.in.Live, "metadata", "creationTimestamp")), finding.Left}
	}
	return nil
}

// describe is the only place where a value enters the report.
func (s sighting) describe(f finding.Field, secrets wire.Redactor) Field {
	if f.Shown == "" {
		f.Shown = s.spell(f, secrets)
		f.Secret = f.Secret || f.Shown != field.Spell(f.Path)
	}
	values := []any{f.Ours, f.Theirs}
	f.Secret, f.OursIsPublic = f.Secret || secrets.Finds(values) || s.member.Redactor.Finds(values), false
	return fieldOf(f)
}
