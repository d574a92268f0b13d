// Package drift finds where a stack's objects are no longer as the stack declared them, who
// changed them, and what the next update would do. It can also undo the changes that people made.
package drift

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"tenon/internal/cli/inspect"
	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/deviation"
	"tenon/internal/kube/finding"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/state"
	"tenon/internal/provider/wire"
)

// Options direct a scan.
type Options struct {
	// Target, where set, overrides what the stacks' providers say.
	Target cluster.Target
	// Progress, if set, is told how many of a stack's resources have been read. The calls do not overlap.
	Progress func(done, total int)
}

// A Stack is one of the stacks to scan.
type Stack struct {
	// Name is how the report names it, and Dir is its project's folder.
	Name, Dir string
	Resources []inspect.Stored
	// Err says why its state could not be read.
	Err error
}

// Scan compares each of the stacks' objects with its cluster. What it cannot read is in the report, and is no error.
func Scan(ctx context.Context, options Options, stacks ...Stack) (Report, error) {
	s, err := read(ctx, options, stacks)
	defer s.close()
	if err != nil {
		return Report{}, err
	}
	report := Report{Objects: []Object{}, Unread: []Unread{}, Unchecked: []Unchecked{}}
	for _, stack := range s.stacks {
		part := s.compile(stack)
		part.add(checkOthers(ctx, stack.opened.Elsewhere, stack.Stack, s.secrets))
		report.addStack(stack.Name, part)
	}
	report.sort()
	return report, ctx.Err()
}

// A survey is what was read from the clusters.
type survey struct {
	stacks []*surveyedStack
	// sharing lists the sightings of each object, by its key.
	sharing map[string][]sighting
	// secrets knows those of all the stacks.
	secrets wire.Redactor
}

type surveyedStack struct {
	Stack
	opened    inspect.Stack
	sightings []sighting
}

// read fails only if it is interrupted. The caller must close the survey even then.
func read(ctx context.Context, options Options, stacks []Stack) (survey, error) {
	s := survey{sharing: map[string][]sighting{}}
	var stored []inspect.Stored
	var all []sighting
	for _, given := range stacks {
		stack := &surveyedStack{Stack: given}
		s.stacks = append(s.stacks, stack)
		if err := stack.read(ctx, options); err != nil {
			return s, err
		}
		stored, all = append(stored, stack.Resources...), append(all, stack.sightings...)
	}
	for _, one := range all {
		s.sharing[one.key()] = append(s.sharing[one.key()], one)
	}
	s.secrets = secretsOf(stored, all)
	return s, nil
}

func (s survey) close() {
	for _, stack := range s.stacks {
		stack.opened.Close()
	}
}

func (s *surveyedStack) read(ctx context.Context, options Options) error {
	if s.Err == nil {
		s.opened, s.Err = inspect.Open(s.Resources, inspect.Access{Target: options.Target, Dir: s.Dir})
	}
	if s.Err != nil {
		return ctx.Err()
	}
	readings, err := s.opened.Scan(ctx, options.Progress)
	for _, p := range s.opened.Providers {
		var found []sighting
		for _, r := range readings {
			if r.Provider == p && !r.Creating {
				found = append(found, sightingsOf(r)...)
			}
		}
		doubtCluster(found)
		s.sightings = append(s.sightings, found...)
	}
	return err
}

// A sighting is what was read about one object.
type sighting struct {
	member   inspect.Member
	provider *inspect.Provider
	// manager is the field manager that the resource writes as, if it has one.
	manager string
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
	s := sighting{member: m, provider: r.Provider, manager: r.Input.Manager, name: m.Name(), in: r.Input, before: r.Before, err: r.Err}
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
	if len(all) < 2 || slices.ContainsFunc(all, func(s sighting) bool { return s.err == nil && !s.isUnproven() }) {
		return
	}
	for i := range all {
		all[i].err = cmp.Or(all[i].err, errNoneHere)
	}
}

// isUnproven reports whether an object is gone whose state does not say which cluster it was on.
func (s sighting) isUnproven() bool {
	return s.isGone && doc.At(s.member.Outputs.Object, state.TenonKey, "cluster") == nil
}
