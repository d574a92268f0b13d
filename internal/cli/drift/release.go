package drift

import (
	"fmt"
	"slices"
	"strings"

	"tenon/internal/cli/inspect"
	"tenon/internal/doc"
	helmplan "tenon/internal/helm/plan"
	helmrelease "tenon/internal/helm/release"
	"tenon/internal/kube/deviation"
	"tenon/internal/kube/finding"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/provider/kubernetes/release"
)

// ReleaseEvent says what has happened to a Helm release itself, or returns nil.
func ReleaseEvent(s release.Survey) *Event {
	revision := fmt.Sprintf("revision %d", s.Revision)
	switch {
	case s.Missing:
		return &Event{Missing, "the release is missing", finding.Restored}
	case s.Namesake:
		return &Event{Namesake, "the release was uninstalled, and another has its name", finding.Conflicting}
	case s.Adopted:
		return &Event{Moved, "another resource has adopted the release", finding.Conflicting}
	case strings.HasPrefix(s.Status, "pending") && !s.ByTenon:
		return &Event{Unfinished, revision + ", which another tool began, is " + s.Status + "; its objects were not compared", finding.Conflicting}
	case s.Status != helmrelease.Deployed:
		return &Event{Unfinished, revision + " is " + s.Status + "; its objects were not compared", finding.Restored}
	case s.Revision == s.StoredRevision && (s.ByTenon || len(s.Departures) == 0):
		return nil
	}
	event := &Event{Revised, revision + " was made outside Pulumi, by an upgrade or a rollback", finding.Left}
	if s.ByTenon {
		event.Summary = revision + " was made by a Pulumi run that the state does not know of"
	}
	if len(s.Departures) > 0 || s.ByTenon {
		event.Action = finding.Restored
	}
	return event
}

// sightingsOfRelease returns a sighting of the release, and one of each of its objects.
func sightingsOfRelease(r inspect.Reading) []sighting {
	m, survey := r.Member, r.Survey
	itself := sighting{member: m, name: m.Name()}
	itself.event, itself.isGone = ReleaseEvent(survey), survey.Missing
	for _, d := range survey.Departures {
		itself.deviations = append(itself.deviations, departure(m, d))
	}
	isUpgraded := len(survey.Departures) > 0 || itself.event != nil && itself.event.Action == finding.Restored
	all := []sighting{itself}
	for _, f := range survey.Objects {
		all = append(all, sightingOf(r, f, isUpgraded))
	}
	return all
}

// departure describes a value of the release, or its chart's version, that is not the program's.
func departure(m inspect.Member, d doc.Difference) finding.Field {
	return finding.Field{
		Shown: shownPart(m, d.At).String(), Ours: d.New, Theirs: d.Old, Fate: finding.Restored, Secret: m.OldInputs.HasSecret(d.At) || m.Outputs.HasSecret(d.At),
	}
}

// NameOf names an object of a release. It adds the namespace, which a manifest often leaves out, unless the name is masked.
func NameOf(f helmrelease.Finding) string {
	if f.Name == (object.Ref{GroupKind: f.Ref.GroupKind, Name: f.Ref.Name}).String() {
		return f.Ref.String()
	}
	return f.Name
}

// sightingOf describes one object of a release. isUpgraded says that the next update is an upgrade, which restores all drift.
func sightingOf(r inspect.Reading, f helmrelease.Finding, isUpgraded bool) sighting {
	m, fate := r.Member, f.Fate
	if isUpgraded {
		fate = finding.Restored
	}
	s := sighting{member: m, provider: r.Provider, manager: releaseManager(r.Survey), name: NameOf(f), via: m.Name(), err: f.Err}
	s.in = plan.Input{Kind: f.Kind, Scope: plan.Whole, Now: doc.Clone(f.Declared), Live: f.Live, Secrets: f.Secrets}
	object.FoldStringData(s.in.Now)
	switch {
	case f.Missing && f.Live != nil:
		s.event = &Event{Terminating, "the object is being deleted", fate}
	case f.Missing:
		s.event = &Event{Missing, "the object is missing", fate}
	case f.MovedTo != "":
		s.event = &Event{Moved, f.MovedTo + " has the object now", finding.Left}
	}
	if s.err != nil || s.event != nil || f.Live == nil {
		return s
	}
	for _, c := range f.Plan.Yields {
		s.deviations = append(s.deviations, c.Field)
	}
	for _, c := range f.Plan.Changes {
		if isUpgraded {
			c.Fate = finding.Restored
		} else if c.Fate == finding.Left {
			c.Note = "the next upgrade restores it"
		}
		s.deviations = append(s.deviations, c.Field)
	}
	var added []finding.Field
	if s.in.Options, s.err = r.Provider.Run.Settings.Options(s.in.Now, nil); s.err == nil {
		added, s.err = deviation.Additions(s.in)
	}
	s.add(added)
	return s
}

// releaseManager returns the name under which the release has written its objects.
func releaseManager(s release.Survey) string {
	for _, f := range s.Objects {
		managers := object.Managers(f.Live)
		if i := slices.IndexFunc(managers, plan.IsHelms); i >= 0 {
			return managers[i].Name
		}
	}
	return helmplan.HelmManager
}
