package drift

import (
	"context"
	"fmt"
	"strings"

	"tenon/internal/cli/stack"
	"tenon/internal/doc"
	helmrelease "tenon/internal/helm/release"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/provider/kubernetes/release"
)

// ReleaseEvent says what has happened to a Helm release itself, or returns nil.
func ReleaseEvent(s release.Survey) *Event {
	revision := fmt.Sprintf("revision %d", s.Revision)
	switch {
	case s.Missing:
		return &Event{Missing, "the release is missing", plan.Restored}
	case s.Namesake:
		return &Event{Namesake, "the release was uninstalled, and another has its name", plan.Conflicting}
	case s.Adopted:
		return &Event{Moved, "another resource has adopted the release", plan.Conflicting}
	case strings.HasPrefix(s.Status, "pending") && !s.ByTenon:
		return &Event{Unfinished, revision + ", which another tool began, is " + s.Status + "; its objects were not compared", plan.Conflicting}
	case s.Status != helmrelease.Deployed:
		return &Event{Unfinished, revision + " is " + s.Status + "; its objects were not compared", plan.Restored}
	case s.Revision == s.StoredRevision && (s.ByTenon || len(s.Departures) == 0):
		return nil
	}
	event := &Event{Revised, revision + " was made outside Pulumi, by an upgrade or a rollback", plan.Left}
	if s.ByTenon {
		event.Summary = revision + " was made by a Pulumi run that the state does not know of"
	}
	if len(s.Departures) > 0 || s.ByTenon {
		event.Action = plan.Restored
	}
	return event
}

// readRelease returns a sighting of the release, and one of each of its objects.
func readRelease(ctx context.Context, p *stack.Provider, m stack.Member) []sighting {
	survey, err := release.New(p.Run, m.Request).Survey(ctx)
	itself := sighting{member: m, name: m.Name(), err: err}
	if err != nil {
		return []sighting{itself}
	}
	itself.event, itself.isGone = ReleaseEvent(survey), survey.Missing
	for _, d := range survey.Departures {
		itself.deviations = append(itself.deviations, departure(m, d))
	}
	fate := plan.Left
	if survey.Mends || len(survey.Departures) > 0 || itself.event != nil && itself.event.Action == plan.Restored {
		fate = plan.Restored
	}
	all := []sighting{itself}
	for _, f := range survey.Objects {
		all = append(all, sightingOf(p, m, f, fate))
	}
	return all
}

// departure describes a value of the release, or its chart's version, that is not the program's.
func departure(m stack.Member, d doc.Difference) deviation {
	return deviation{path: shownPart(m, d.At).String(), Deviation: plan.Deviation{Fate: plan.Restored, Contested: plan.Contested{
		Ours: d.New, Theirs: d.Old, Secret: m.OldInputs.HasSecret(d.At) || m.Outputs.HasSecret(d.At),
	}}}
}

// NameOf names an object of a release. It adds the namespace, which a manifest often leaves out, unless the name is masked.
func NameOf(f helmrelease.Finding) string {
	if f.Name == (object.Ref{GroupKind: f.Ref.GroupKind, Name: f.Ref.Name}).String() {
		return f.Ref.String()
	}
	return f.Name
}

// sightingOf describes one object of a release. fate is what the next update does about its drift.
func sightingOf(p *stack.Provider, m stack.Member, f helmrelease.Finding, fate plan.Fate) sighting {
	s := sighting{member: m, name: NameOf(f), via: m.Name(), err: f.Err}
	s.in = plan.Input{Kind: f.Kind, Scope: plan.Whole, Now: doc.Clone(f.Declared), Live: f.Live, Secrets: f.Secrets}
	object.FoldStringData(s.in.Now)
	switch {
	case f.Missing && f.Live != nil:
		s.event = &Event{Terminating, "the object is being deleted", fate}
	case f.Missing:
		s.event = &Event{Missing, "the object is missing", fate}
	case f.MovedTo != "":
		s.event = &Event{Moved, f.MovedTo + " has the object now", plan.Left}
	}
	if s.err != nil || s.event != nil || f.Live == nil {
		return s
	}
	for _, c := range f.Plan.Yields {
		s.deviations = append(s.deviations, deviation{path: c.Field, Deviation: plan.Deviation{Contested: c.Contested, Fate: plan.Yielded}})
	}
	for _, c := range f.Plan.Changes {
		d := deviation{path: c.Field, Deviation: plan.Deviation{Contested: c.Contested, Fate: fate}}
		if c.Order {
			d.Ours, d.Theirs, d.note = fmt.Sprint(c.Ours), fmt.Sprint(c.Theirs), "only the order of its items differs"
		} else if fate == plan.Left {
			d.note = "the next upgrade restores it"
		}
		s.deviations = append(s.deviations, d)
	}
	var added []plan.Deviation
	if s.in.Options, s.err = p.Run.Settings.Options(s.in.Now, nil); s.err == nil {
		added, s.err = plan.Additions(s.in)
	}
	s.add(added)
	return s
}
