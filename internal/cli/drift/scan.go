// Package drift finds where a stack's objects are no longer as the stack declared them, who
// changed them, and what the next update would do. It writes neither to a cluster nor to the state.
package drift

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"tenon/internal/cli/inspect"
	"tenon/internal/doc"
	"tenon/internal/kube/deviation"
	"tenon/internal/kube/finding"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/state"
)

// Options direct a scan.
type Options struct {
	inspect.Access
	// Progress, if set, is told how many of the resources have been read. The calls do not overlap.
	Progress func(done, total int)
}

// Scan compares each of the stack's objects with its cluster. What it cannot read is in the report, and is no error.
func Scan(ctx context.Context, stored []inspect.Stored, options Options) (Report, error) {
	opened, err := inspect.Open(stored, options.Access)
	if err != nil {
		return Report{}, err
	}
	defer opened.Close()
	readings, err := opened.Scan(ctx, options.Progress)
	if err != nil {
		return Report{}, err
	}
	var all []sighting
	for _, p := range opened.Providers {
		var found []sighting
		for _, r := range readings {
			if r.Provider == p && !r.Creating {
				found = append(found, sightingsOf(r)...)
			}
		}
		doubtCluster(found)
		all = append(all, found...)
	}
	report := compile(all, stored)
	report.OtherResources = opened.Others
	return report, nil
}

// A sighting is what was read about one object.
type sighting struct {
	member inspect.Member
	// name is how the report names the object, and via the Patch or the Release that declares it.
	name, via string
	// in is what the next plan would be made from, and before is the object as the state has it.
	in         plan.Input
	before     doc.Object
	deviations []finding.Field
	// event is set only for a release and its objects. isGone says that what the state has is not on the cluster.
	event  *Event
	isGone bool
	err    error
}

// add takes the deviations in fields that the sighting does not have yet.
func (s *sighting) add(more []finding.Field) {
	for _, f := range more {
		if !slices.ContainsFunc(s.deviations, f.Overlaps) {
			s.deviations = append(s.deviations, f)
		}
	}
}

func sightingsOf(r inspect.Reading) []sighting {
	m := r.Member
	s := sighting{member: m, name: m.Name(), in: r.Input, before: r.Before, err: r.Err}
	if m.IsEncrypted() {
		s.err = inspect.ErrEncrypted
	} else if s.err == nil && m.IsRelease() {
		return sightingsOfRelease(r)
	}
	if s.in.Scope == plan.Patch {
		s.via = "Patch " + m.URN.Name()
	}
	if s.err == nil && s.in.Live != nil {
		s.deviations, s.err = deviation.All(s.in)
	}
	s.isGone = object.UID(s.before) != "" && object.UID(s.in.Live) != object.UID(s.before)
	return []sighting{s}
}

var errNoneHere = errors.New("none of this provider's objects is on the cluster, and their state does not say which cluster they were on: " +
	"check the kubeconfig and its context")

// doubtCluster covers state that names no cluster, as the official provider's. Nothing
// in it proves that the cluster is the wrong one, but all its objects being gone suggests it.
func doubtCluster(all []sighting) {
	isUnproven := func(s sighting) bool {
		return s.isGone && doc.At(s.member.Outputs.Object, state.TenonKey, "cluster") == nil
	}
	if len(all) < 2 || slices.ContainsFunc(all, func(s sighting) bool { return s.err == nil && !isUnproven(s) }) {
		return
	}
	for i := range all {
		all[i].err = cmp.Or(all[i].err, errNoneHere)
	}
}
