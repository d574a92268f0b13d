// Package drift finds where a stack's objects are no longer as the stack declared them, who
// changed them, and what the next update would do. It writes neither to a cluster nor to the state.
package drift

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"tenon/internal/cli/stack"
	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/state"
	single "tenon/internal/provider/kubernetes/object"
	"tenon/internal/provider/wire"
)

// Options direct a scan.
type Options struct {
	stack.Access
	// Progress, if set, is told how many of the resources have been read. The calls do not overlap.
	Progress func(done, total int)
}

// parallel bounds the reads in flight on one provider's cluster.
const parallel = 16

// Scan compares each of the stack's objects with its cluster. What it cannot read is in the report, and is no error.
func Scan(ctx context.Context, stored []wire.Stored, options Options) (Report, error) {
	opened, err := stack.Open(stored, options.Access)
	if err != nil {
		return Report{}, err
	}
	defer opened.Close()
	var mu sync.Mutex
	var done, total int
	for _, p := range opened.Providers {
		p.Members = slices.DeleteFunc(p.Members, func(m stack.Member) bool { return m.Creating })
		total += len(p.Members)
	}
	step := func() {
		mu.Lock()
		defer mu.Unlock()
		if done++; options.Progress != nil {
			options.Progress(done, total)
		}
	}
	found := make([][]sighting, len(opened.Providers))
	var providers sync.WaitGroup
	for i, p := range opened.Providers {
		providers.Go(func() { found[i] = readAll(ctx, p, step) })
	}
	if providers.Wait(); ctx.Err() != nil {
		return Report{}, errors.New("interrupted")
	}
	report := compile(slices.Concat(found...), stored)
	report.OtherResources = opened.Others
	return report, nil
}

// A sighting is what was read about one object.
type sighting struct {
	member stack.Member
	// name is how the report names the object, and via the Patch or the Release that declares it.
	name, via string
	// in is what the next plan would be made from, and before is the object as the state has it.
	in         plan.Input
	before     doc.Object
	deviations []deviation
	// event is set only for a release and its objects. isGone says that what the state has is not on the cluster.
	event  *Event
	isGone bool
	err    error
}

// A deviation is a field that is not as declared. Its path, if set, is spelt already and holds no secret.
type deviation struct {
	plan.Deviation
	path, note string
}

// add takes the deviations in fields that the sighting does not have yet.
func (s *sighting) add(more []plan.Deviation) {
	for _, d := range more {
		if !slices.ContainsFunc(s.deviations, func(known deviation) bool { return plan.Overlap(known.Path, d.Path) }) {
			s.deviations = append(s.deviations, deviation{Deviation: d})
		}
	}
}

// readAll reads a provider's objects. Once its cluster has proved unreachable, the rest are not tried.
func readAll(ctx context.Context, p *stack.Provider, step func()) []sighting {
	found := make([][]sighting, len(p.Members))
	var unreachable atomic.Pointer[error]
	if p.Err != nil {
		unreachable.Store(&p.Err)
	}
	var group errgroup.Group
	group.SetLimit(parallel)
	for i, m := range p.Members {
		group.Go(func() error {
			defer step()
			if err := unreachable.Load(); err != nil {
				found[i] = []sighting{{member: m, name: m.Name(), err: *err}}
				return nil
			}
			found[i] = read(ctx, p, m)
			for _, s := range found[i] {
				if cluster.FaultOf(s.err).Offline() {
					unreachable.Store(&s.err)
				}
			}
			return nil
		})
	}
	_ = group.Wait() // each error is in its sighting
	all := slices.Concat(found...)
	doubtCluster(all)
	return all
}

var errEncrypted = errors.New("its secrets are encrypted in this export: export the stack with --show-secrets")

func read(ctx context.Context, p *stack.Provider, m stack.Member) (found []sighting) {
	defer func() { // a panic on this goroutine would pass by the command's own guard
		if recover() != nil {
			found = []sighting{{member: m, name: m.Name(), err: errors.New("internal error; this is a bug, please report it")}}
		}
	}()
	s := sighting{member: m, name: m.Name()}
	switch {
	case doc.HasUnknown(m.OldInputs.Object) || doc.HasUnknown(m.Outputs.Object):
		s.err = errEncrypted
	case m.IsRelease():
		return readRelease(ctx, p, m)
	case m.Outputs.Object == nil: // an item of a List that a refresh has found gone
		s.before, s.in.Scope = m.OldInputs.Object, plan.Whole
	default:
		s.in, s.before, s.err = single.New(p.Run, m.Request).Inspect(ctx)
	}
	if s.in.Scope == plan.Patch {
		s.via = "Patch " + m.URN.Name()
	}
	if s.err == nil && s.in.Live != nil {
		var deviations []plan.Deviation
		deviations, s.err = plan.Deviations(s.in)
		s.add(deviations)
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
