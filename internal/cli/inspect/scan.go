package inspect

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/state"
	"tenon/internal/parallel"
	single "tenon/internal/provider/kubernetes/object"
	"tenon/internal/provider/kubernetes/release"
)

// A Reading is what the cluster says about one member.
type Reading struct {
	Member
	Provider *Provider
	// Input is what `pulumi up --refresh` would plan an object's update from. Its Live is nil if there is no such object.
	Input plan.Input
	// Before is the object as the state has it.
	Before doc.Object
	// Survey is set in their place for a release.
	Survey release.Survey
	// Err says why the member could not be read.
	Err error
}

// ErrEncrypted says that a member cannot be examined without its secrets.
var ErrEncrypted = errors.New("its secrets are encrypted in this export: export the stack with --show-secrets")

// Scan reads every member of the stack, in the order of Providers and their Members. It writes nothing.
// progress, if set, is told how many have been read. Its calls do not overlap.
func (s Stack) Scan(ctx context.Context, progress func(done, total int)) ([]Reading, error) {
	var mu sync.Mutex
	var done, total int
	for _, p := range s.Providers {
		total += len(p.Members)
	}
	step := func() {
		mu.Lock()
		defer mu.Unlock()
		if done++; progress != nil {
			progress(done, total)
		}
	}
	found := make([][]Reading, len(s.Providers))
	var providers sync.WaitGroup
	for i, p := range s.Providers {
		providers.Go(func() { found[i] = p.scan(ctx, step) })
	}
	if providers.Wait(); ctx.Err() != nil {
		return nil, errors.New("interrupted")
	}
	return slices.Concat(found...), nil
}

func (p *Provider) scan(ctx context.Context, step func()) []Reading {
	// Once the cluster has proved unreachable, the remaining members are not tried.
	var unreachable atomic.Pointer[error]
	if p.Err != nil {
		unreachable.Store(&p.Err)
	}
	try := func(work func() error) error {
		if err := unreachable.Load(); err != nil {
			return *err
		}
		err := work()
		if cluster.FaultOf(err).Offline() {
			unreachable.Store(&err)
		}
		return err
	}

	// If the cluster's address has changed, any object that is still there proves that it is the same cluster.
	// That must be known before a missing one is judged. Otherwise this makes no request.
	parallel.Each(p.Members, func(_ int, m Member) error {
		stored, err := state.Decode(m.Outputs.Object, m.OldInputs.Object)
		if err != nil || object.UID(stored.Live) == "" {
			return err
		}
		return try(func() error { return p.Run.ConfirmCluster(ctx, stored) })
	})

	readings := make([]Reading, len(p.Members))
	errs := parallel.Each(p.Members, func(i int, m Member) error {
		defer step()
		return try(func() error {
			readings[i] = p.Read(ctx, m)
			return readings[i].Err
		})
	})
	for i, m := range p.Members {
		readings[i].Member, readings[i].Provider, readings[i].Err = m, p, errs[i]
	}
	return readings
}

// Read reads one member.
func (p *Provider) Read(ctx context.Context, m Member) Reading {
	r, declared := Reading{Member: m, Provider: p, Input: plan.Input{Scope: m.Scope()}}, m.OldInputs.Object
	switch {
	case m.IsRelease():
		req := *m.Request
		if m.Creating {
			req.Outputs = req.OldInputs // they name the release
		}
		r.Survey, r.Err = release.New(p.Run, &req).Survey(ctx)
	case m.Ref().Name == "":
		r.Err = ErrEncrypted
	case m.Creating:
		_, r.Input.Live, r.Err = p.Run.Cluster.Find(ctx, object.GVK(declared), m.Ref())
	case m.Outputs.Object == nil: // an item of a List that a refresh has found gone
		r.Before = declared
	default:
		r.Input, r.Before, r.Err = single.New(p.Run, m.Request).Inspect(ctx)
	}
	return r
}
