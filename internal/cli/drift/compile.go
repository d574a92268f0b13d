package drift

import (
	"cmp"
	"fmt"
	"slices"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/finding"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/provider/wire"
)

// compile turns what was read for one stack into its report. It does no I/O.
func (v survey) compile(stack *surveyedStack) Report {
	var report Report
	if stack.Err != nil {
		report.Unread = []Unread{{Object: "stack " + stack.Name, Reason: stack.Err.Error()}}
		return report
	}
	for _, p := range stack.opened.Providers {
		for _, m := range p.Members {
			if m.Creating {
				report.Unchecked = append(report.Unchecked, Unchecked{URN: string(m.URN), Reason: "whose create was interrupted"})
			}
		}
	}
	for _, s := range stack.sightings {
		urn, sharing := string(s.member.URN), v.sharing[s.key()]
		if s.err != nil {
			report.Unread = append(report.Unread, Unread{Object: s.name, URN: urn, Reason: v.redact(s, s.err)})
			continue
		}
		report.Checked++
		o := Object{Object: s.name, URN: urn, Via: s.via, Event: s.eventAmong(sharing), Fields: []Field{}}
		for _, d := range s.deviations {
			if !s.isPatched(d, sharing) {
				o.addField(s.describe(d, v.secrets))
			}
		}
		if o.HasDrifted() {
			report.isRevertible = report.isRevertible || v.stepFor(stack, s).acts()
			report.Drifted++
		}
		if o.Event != nil || len(o.Fields) > 0 {
			report.Objects = append(report.Objects, o)
		}
	}
	return report
}

// redact returns the text of an error about a sighting, without secrets.
func (v survey) redact(s sighting, err error) string {
	return v.secrets.Redact(s.member.Redactor.Redact(err.Error()))
}

// key is the same for all sightings of one object: its UID or, if it is missing, its cluster and its name.
func (s sighting) key() string {
	if s.in.Live != nil || s.in.Now == nil || s.provider.Run.Cluster == nil {
		return cmp.Or(object.UID(s.in.Live), object.UID(s.before))
	}
	ref := object.RefOf(s.in.Now)
	if s.before != nil {
		ref = object.RefOf(s.before)
	}
	return fmt.Sprint(s.provider.Run.Cluster.Config().Host, ref.Args())
}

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
