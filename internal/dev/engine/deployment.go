package engine

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"sync/atomic"
)

// ErrKilled is the cause with which to cancel a deployment's context in order to kill the engine.
// The step in hand then fails with it, and stores nothing, whatever the provider has answered.
var ErrKilled = errors.New("killed")

// A Deployment is one preview, or one real run, of a stack.
type Deployment struct {
	Provider Provider
	// Resources is the stack's state. A step puts a new slice here, and leaves the old one as it is.
	Resources                []*State
	Preview, ContinueOnError bool

	// RandomSeed, if set, gives Check its seeds.
	RandomSeed func() []byte
	// Answered, if set, is called between the answer to a Create, an Update or a Delete and the storing of it.
	Answered func(*Step)
	// Finished, if set, is told of each step once the state has its outcome.
	Finished func(*Step)

	// registered holds the states that the program has accounted for.
	registered []*State
	failures   []error
	cancelled  atomic.Bool
}

// Cancel lets the step in hand finish, and starts no other. With Host.Cancel, it is the first Ctrl-C. Any goroutine may call it.
func (d *Deployment) Cancel() { d.cancelled.Store(true) }

// Refresh reads each resource again. A failure does not stop the other reads.
func (d *Deployment) Refresh(ctx context.Context) error {
	for _, old := range d.Resources {
		if !old.PendingReplacement && !d.isCut(ctx) {
			d.refresh(ctx, old)
		}
	}
	return d.err()
}

// Up deploys a program, and then deletes what that no longer has. With no goals, it is a destroy.
// A failure of Check or Diff ends it even with ContinueOnError.
func (d *Deployment) Up(ctx context.Context, program ...Goal) error {
	if d.isCut(ctx) {
		return d.err()
	}
	for _, goal := range program {
		s := d.Plan(ctx, goal)
		if s.Err != nil {
			d.finish(s)
			return d.err()
		}
		if d.register(ctx, goal, s); d.mustStop(ctx) {
			return d.err()
		}
	}
	for _, old := range slices.Backward(d.Resources) {
		if slices.Contains(d.registered, old) {
			continue
		}
		op := OpDelete
		if old.Replaced {
			op = OpDeleteReplaced
		}
		if d.delete(ctx, op, old, nil); d.mustStop(ctx) {
			break
		}
	}
	return d.err()
}

// Plan calls Check and Diff, and returns the step that Up would take. It changes nothing.
func (d *Deployment) Plan(ctx context.Context, goal Goal) *Step {
	s := &Step{URN: goal.URN, Options: goal.Options, Old: d.find(goal)}
	if s.Op, s.Err = d.choose(ctx, goal, s); s.Err != nil {
		s.Op = OpPlan
	}
	return s
}

// Current returns the state that the next run would find under a URN, or nil.
func (d *Deployment) Current(urn string) *State {
	i := slices.IndexFunc(d.Resources, func(s *State) bool { return s.URN == urn && !s.Replaced })
	if i < 0 {
		return nil
	}
	return d.Resources[i]
}

func (d *Deployment) find(goal Goal) *State {
	for _, urn := range slices.Concat([]string{goal.URN}, goal.Aliases) {
		if old := d.Current(urn); old != nil {
			return old
		}
	}
	return nil
}

func (d *Deployment) seed() []byte {
	if d.RandomSeed != nil {
		return d.RandomSeed()
	}
	return []byte(rand.Text())
}

func (d *Deployment) isCut(ctx context.Context) bool { return ctx.Err() != nil || d.cancelled.Load() }

func (d *Deployment) mustStop(ctx context.Context) bool {
	return d.isCut(ctx) || len(d.failures) > 0 && !d.ContinueOnError
}

func (d *Deployment) err() error { return errors.Join(d.failures...) }

func (d *Deployment) finish(s *Step) {
	if s.Err != nil {
		d.failures = append(d.failures, s.Err)
	}
	if d.Finished != nil {
		d.Finished(s)
	}
}

// swap puts a state in another's place. Either may be nil.
func (d *Deployment) swap(old, now *State) {
	d.Resources = slices.Clone(d.Resources)
	switch i := slices.Index(d.Resources, old); {
	case now == nil:
		d.Resources = slices.Delete(d.Resources, i, i+1)
	case old == nil:
		d.Resources = append(d.Resources, now)
	default:
		d.Resources[i] = now
	}
}

// store keeps the outcome of a step for a declared resource.
func (d *Deployment) store(s *Step, old *State, now State) {
	now.URN, now.Options = s.URN, s.Options
	s.Stored = &now
	d.swap(old, s.Stored)
	d.registered = append(d.registered, s.Stored)
}
