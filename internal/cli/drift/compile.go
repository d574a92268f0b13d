package drift

import (
	"cmp"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/provider/wire"
	"tenon/internal/textdiff"
)

// compile turns what was read into the report. It does no I/O.
func compile(all []sighting, stored []wire.Stored) Report {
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
			if s.isPatched(d.Deviation, sharing[s.uid()]) {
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
func (s sighting) isPatched(d plan.Deviation, sharing []sighting) bool {
	return s.in.Scope == plan.Whole && (d.Fate == plan.Left || d.Fate == plan.Yielded) && slices.ContainsFunc(sharing, func(other sighting) bool {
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
		return &Event{Missing, "the object is missing, and a Patch never creates its target", plan.Conflicting}
	case s.in.Live == nil:
		return &Event{Missing, "the object is missing", plan.Restored}
	case object.Terminating(s.in.Live):
		return &Event{Terminating, "the object is being deleted, since " + moment(doc.String(s.in.Live, "metadata", "deletionTimestamp")), plan.Left}
	case s.in.Scope == plan.Whole && s.isGone:
		return &Event{Recreated, "the object was deleted, and made again at " + moment(doc.String(s.in.Live, "metadata", "creationTimestamp")), plan.Left}
	}
	return nil
}

// describe is the only place where a value enters the report.
func (s sighting) describe(d deviation, secrets wire.Redactor) Field {
	f := Field{Path: d.path, Change: Changed, Action: d.Fate, Note: d.note, SetBy: []Writer{}}
	if f.Path == "" {
		f.Path = s.spell(d.Deviation, secrets)
		d.Secret = d.Secret || f.Path != field.Spell(d.Path)
	}
	switch {
	case d.Forgotten:
		f.Note = "a refresh under the official provider has stored this in place of the program's value"
	case d.Ours == nil:
		f.Change = Added
	case d.Theirs == nil:
		f.Change = Removed
	}
	for _, m := range d.Owners {
		f.SetBy = append(f.SetBy, Writer{Manager: m.Name, Subresource: m.Subresource, Time: m.Time})
	}
	if d.Immutable {
		f.Note = "the field is immutable"
	} else if d.Beside != "" {
		f.Note = "it cannot stand beside " + d.Beside
	}
	values := []any{d.Ours, d.Theirs}
	if f.Secret = d.Secret || secrets.Finds(values) || s.member.Redactor.Finds(values); !f.Secret {
		f.Ours, f.Live, f.Diff = d.Ours, d.Theirs, lineDiff(d.Ours, d.Theirs)
	}
	return f
}

// longestInline is the most characters that a value may have, as JSON, to be shown on its field's line.
const longestInline = 60

// lineDiff returns nil if both values can be read on one line.
func lineDiff(ours, live any) []string {
	isLong := func(v any) bool {
		return len([]rune(plan.Quote(v))) > longestInline || strings.Contains(strings.TrimSuffix(doc.String(v), "\n"), "\n")
	}
	if !isLong(ours) && !isLong(live) {
		return nil
	}
	asText := func(v any) string {
		if text, isText := v.(string); isText || v == nil {
			return text
		}
		encoded, _ := yaml.Marshal(v) // it was decoded from JSON
		return string(encoded)
	}
	return textdiff.Lines(asText(ours), asText(live))
}
