package engine

import (
	"cmp"
	"context"
	"errors"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/structpb"
)

// Check returns checked inputs. Olds is nil for a resource that is new or is to be replaced.
func Check(ctx context.Context, p Provider, urn string, olds, news *structpb.Struct, seed []byte) (*structpb.Struct, error) {
	return inputsOf(p.Check(ctx, &pulumirpc.CheckRequest{Urn: urn, Olds: olds, News: news, RandomSeed: seed}))
}

func inputsOf(checked *pulumirpc.CheckResponse, err error) (*structpb.Struct, error) {
	for _, failure := range checked.GetFailures() {
		reason := failure.GetReason()
		if failure.GetProperty() != "" {
			reason = failure.GetProperty() + ": " + reason
		}
		err = errors.Join(err, errors.New(reason))
	}
	return checked.GetInputs(), err
}

// heard returns a call's error as the engine has it.
func heard(ctx context.Context, err error) error {
	if errors.Is(context.Cause(ctx), ErrKilled) {
		return ErrKilled
	}
	return err
}

// hear notes the error of a call that writes.
func (d *Deployment) hear(ctx context.Context, s *Step, err error) {
	if d.Answered != nil {
		d.Answered(s)
	}
	s.Err = heard(ctx, err)
}

// partialOf returns the state that a failed call has left, or nil.
func partialOf(err error) *pulumirpc.ErrorResourceInitFailed {
	for _, detail := range status.Convert(err).Details() {
		if partial, is := detail.(*pulumirpc.ErrorResourceInitFailed); is {
			return partial
		}
	}
	return nil
}

// choose fills in a step's inputs and diff, and returns its operation.
func (d *Deployment) choose(ctx context.Context, goal Goal, s *Step) (Op, error) {
	seed := d.seed()
	check := func(olds *structpb.Struct) (err error) {
		s.Inputs, err = Check(ctx, d.Provider, s.URN, olds, goal.Inputs, seed)
		return heard(ctx, err)
	}
	switch {
	case s.Old == nil:
		return OpCreate, check(nil)
	case goal.Replace:
		return OpCreateReplacement, check(nil)
	}
	err := check(s.Old.Inputs)
	if err == nil {
		s.Diff, err = d.diff(ctx, s, s.Old, s.Inputs)
	}
	switch {
	case err != nil:
		return OpPlan, err
	case len(s.Diff.GetReplaces()) > 0 || s.Old.PendingReplacement:
		return OpCreateReplacement, check(nil)
	case s.Diff.GetChanges() == pulumirpc.DiffResponse_DIFF_SOME || len(s.Old.InitErrors) > 0:
		return OpUpdate, nil
	}
	return OpSame, nil
}

func (d *Deployment) diff(ctx context.Context, s *Step, old *State, news *structpb.Struct) (*pulumirpc.DiffResponse, error) {
	diff, err := d.Provider.Diff(ctx, &pulumirpc.DiffRequest{
		Urn: s.URN, Id: old.ID, Olds: old.Outputs, OldInputs: old.Inputs, News: news, IgnoreChanges: s.IgnoreChanges,
	})
	return diff, heard(ctx, err)
}

// register takes the planned step for a declared resource, after the delete that may have to come first.
func (d *Deployment) register(ctx context.Context, goal Goal, s *Step) {
	d.registered = append(d.registered, s.Old)
	deletesFirst := goal.DeleteBeforeReplace || s.Diff.GetDeleteBeforeReplace()
	if s.Op == OpCreateReplacement && deletesFirst && !s.Old.PendingReplacement {
		gone := *s.Old
		gone.PendingReplacement = true
		if !d.delete(ctx, OpDeleteReplaced, s.Old, &gone) {
			return
		}
		s.Old, d.registered = &gone, append(d.registered, &gone)
	}
	switch s.Op {
	case OpSame:
		d.store(s, s.Old, State{ID: s.Old.ID, Inputs: s.Inputs, Outputs: s.Old.Outputs})
	case OpUpdate:
		d.update(ctx, s)
	default:
		d.create(ctx, s)
	}
	d.finish(s)
}

func (d *Deployment) create(ctx context.Context, s *Step) {
	created, err := d.Provider.Create(ctx, &pulumirpc.CreateRequest{Urn: s.URN, Properties: s.Inputs, Preview: d.Preview, Timeout: s.Timeout})
	d.hear(ctx, s, err)
	now := State{ID: created.GetId(), Inputs: s.Inputs, Outputs: created.GetProperties()}
	if partial := partialOf(s.Err); partial != nil {
		now.ID, now.Outputs, now.InitErrors = partial.GetId(), partial.GetProperties(), partial.GetReasons()
	} else if s.Err != nil {
		return
	}
	if s.Old == nil || s.Old.PendingReplacement {
		d.store(s, s.Old, now)
		return
	}
	replaced := *s.Old
	replaced.Replaced = true
	d.swap(s.Old, &replaced)
	d.store(s, nil, now)
}

func (d *Deployment) update(ctx context.Context, s *Step) {
	updated, err := d.Provider.Update(ctx, &pulumirpc.UpdateRequest{
		Urn: s.URN, Id: s.Old.ID, Olds: s.Old.Outputs, OldInputs: s.Old.Inputs, News: s.Inputs,
		IgnoreChanges: s.IgnoreChanges, Preview: d.Preview, Timeout: s.Timeout,
	})
	d.hear(ctx, s, err)
	if partial := partialOf(s.Err); partial != nil {
		d.store(s, s.Old, State{ID: s.Old.ID, Inputs: s.Old.Inputs, Outputs: partial.GetProperties(), InitErrors: partial.GetReasons()})
	} else if s.Err == nil {
		d.store(s, s.Old, State{ID: s.Old.ID, Inputs: s.Inputs, Outputs: updated.GetProperties()})
	}
}

// delete reports whether it succeeded. It then leaves the successor, which may be nil, in the old state's place.
func (d *Deployment) delete(ctx context.Context, op Op, old, successor *State) bool {
	s := &Step{Op: op, URN: old.URN, Options: old.Options, Old: old}
	if !d.Preview && !old.RetainOnDelete && !old.PendingReplacement {
		_, err := d.Provider.Delete(ctx, &pulumirpc.DeleteRequest{
			Urn: old.URN, Id: old.ID, Properties: old.Outputs, OldInputs: old.Inputs, Timeout: old.Timeout,
		})
		d.hear(ctx, s, err)
	}
	if s.Err == nil {
		d.swap(old, successor)
	}
	d.finish(s)
	return s.Err == nil
}

// read returns what Read makes of a state, or nil if the resource is gone. A partial failure is no error here.
func (d *Deployment) read(ctx context.Context, old State) (*State, error) {
	read, err := d.Provider.Read(ctx, &pulumirpc.ReadRequest{Urn: old.URN, Id: old.ID, Inputs: old.Inputs, Properties: old.Outputs})
	err = heard(ctx, err)
	partial := partialOf(err)
	if partial != nil {
		read, err = &pulumirpc.ReadResponse{Id: partial.GetId(), Inputs: partial.GetInputs(), Properties: partial.GetProperties()}, nil
	}
	if err != nil || read.GetId() == "" {
		return nil, err
	}
	old.ID, old.Inputs, old.Outputs, old.InitErrors = read.GetId(), cmp.Or(read.GetInputs(), old.Inputs), read.GetProperties(), partial.GetReasons()
	return &old, nil
}

// refresh stores what Read returns. Its Diff has that as the old state, and the earlier inputs as the new ones.
func (d *Deployment) refresh(ctx context.Context, old *State) {
	s := &Step{Op: OpRefresh, URN: old.URN, Options: old.Options, Old: old}
	now, err := d.read(ctx, *old)
	if now != nil {
		s.Diff, err = d.diff(ctx, s, now, old.Inputs)
	}
	if s.Err = err; err == nil {
		s.Stored = now
		d.swap(old, now)
	}
	d.finish(s)
}

// Import reads a resource by its ID alone, and stores it if it exists.
func (d *Deployment) Import(ctx context.Context, urn, id string) error {
	s := &Step{Op: OpImport, URN: urn}
	var now *State
	if now, s.Err = d.read(ctx, State{URN: urn, ID: id}); now != nil {
		d.store(s, nil, *now)
	}
	d.finish(s)
	return s.Err
}
