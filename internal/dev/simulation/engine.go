package simulation

import (
	"context"
	"errors"
	"slices"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/structpb"
)

// An operation is what the engine does about one resource. The names are those of its history.
type operation string

const (
	opRefresh           operation = "refresh"
	opPlan              operation = "plan" // Check and Diff; a step only if they fail
	opSame              operation = "same"
	opCreate            operation = "create"
	opUpdate            operation = "update"
	opDelete            operation = "delete"
	opCreateReplacement operation = "create-replacement"
	opDeleteReplaced    operation = "delete-replaced"
)

func (op operation) creates() bool { return op == opCreate || op == opCreateReplacement }

func (op operation) deletes() bool { return op == opDelete || op == opDeleteReplaced }

var errKilled = errors.New("killed")

// A step is one operation, with its outcome.
type step struct {
	op       operation
	resource *resource
	urn      string
	// old is the entry that it began with, and stored the one that it put in the state. Either may be nil.
	old, stored *entry
	inputs      *structpb.Struct
	diff        *pulumirpc.DiffResponse
	err         error
	messages    []message
}

// A deployer is the Pulumi engine for one preview or one real run. It takes the
// resources one at a time, so that a history can be repeated.
type deployer struct {
	// ctx ends if the run is killed.
	ctx      context.Context
	provider pulumirpc.ResourceProviderClient
	stack    *stack
	// entries is the stack's state or, in a preview, a copy of it.
	entries                  *[]*entry
	preview, continueOnError bool
	randomSeed               func() []byte
	// finished is told of each step, once the state has its outcome.
	finished func(*step)

	// current holds the entries that the program has accounted for.
	current []*entry
	failed  bool
}

// run refreshes if asked to, and then deploys the program, unless that is nil.
func (d *deployer) run(refresh bool, declared program) {
	if refresh {
		for _, e := range slices.Clone(*d.entries) { // a failure does not stop the other reads
			if !e.pendingReplacement && d.ctx.Err() == nil {
				d.refresh(e)
			}
		}
	}
	if d.failed || declared == nil {
		return
	}
	for _, r := range declared {
		if !d.register(r) || d.mustStop() {
			return
		}
	}
	for _, e := range slices.Backward(slices.Clone(*d.entries)) {
		if slices.Contains(d.current, e) {
			continue
		}
		op := opDelete
		if e.doomed {
			op = opDeleteReplaced
		}
		if d.delete(op, e, nil); d.mustStop() {
			return
		}
	}
}

func (d *deployer) mustStop() bool { return d.ctx.Err() != nil || d.failed && !d.continueOnError }

// heard returns a call's error. A killed engine has heard nothing, whatever the provider said.
func (d *deployer) heard(err error) error {
	if d.ctx.Err() != nil {
		return errKilled
	}
	return err
}

func (d *deployer) finish(s *step) {
	d.failed = d.failed || s.err != nil
	d.finished(s)
}

// swap puts an entry in another's place. Either may be nil.
func (d *deployer) swap(old, now *entry) {
	switch i := slices.Index(*d.entries, old); {
	case now == nil:
		*d.entries = slices.Delete(*d.entries, i, i+1)
	case old == nil:
		*d.entries = append(*d.entries, now)
	default:
		(*d.entries)[i] = now
	}
}

// keep stores the outcome of a step for a declared resource.
func (d *deployer) keep(s *step, old *entry, now entry) {
	now.resource, now.urn = s.resource, s.urn
	s.stored = &now
	d.swap(old, s.stored)
	d.current = append(d.current, s.stored)
}

func partialOf(err error) *pulumirpc.ErrorResourceInitFailed {
	for _, detail := range status.Convert(err).Details() {
		if partial, is := detail.(*pulumirpc.ErrorResourceInitFailed); is {
			return partial
		}
	}
	return nil
}

func (d *deployer) refresh(old *entry) {
	s := &step{op: opRefresh, resource: old.resource, urn: old.urn, old: old}
	defer d.finish(s)
	read, err := d.provider.Read(d.ctx, &pulumirpc.ReadRequest{Urn: old.urn, Id: old.id, Inputs: old.inputs, Properties: old.outputs})
	partial := partialOf(d.heard(err))
	if partial != nil {
		read, err = &pulumirpc.ReadResponse{Id: partial.GetId(), Inputs: partial.GetInputs(), Properties: partial.GetProperties()}, nil
	}
	if s.err = d.heard(err); s.err != nil {
		return
	}
	if read.GetId() == "" {
		d.swap(old, nil)
		return
	}
	now := *old
	now.id, now.outputs, now.unready = read.GetId(), read.GetProperties(), partial != nil
	if read.GetInputs() != nil {
		now.inputs = read.GetInputs()
	}
	if _, s.err = d.compare(&now, now.urn, old.inputs); s.err == nil {
		s.stored = &now
		d.swap(old, &now)
	}
}

func (d *deployer) compare(old *entry, urn string, news *structpb.Struct) (*pulumirpc.DiffResponse, error) {
	diff, err := d.provider.Diff(d.ctx, &pulumirpc.DiffRequest{Urn: urn, Id: old.id, Olds: old.outputs, OldInputs: old.inputs, News: news})
	return diff, d.heard(err)
}

// find looks for a resource's entry under its name, and then under its aliases.
func (d *deployer) find(r *resource) *entry {
	for _, name := range slices.Concat([]string{r.name}, r.aliases) {
		urn := d.stack.urn(r.token(), name)
		if i := slices.IndexFunc(*d.entries, func(e *entry) bool { return e.urn == urn && !e.doomed }); i >= 0 {
			return (*d.entries)[i]
		}
	}
	return nil
}

// plan calls Check and Diff, and chooses the operation.
func (d *deployer) plan(s *step) (operation, error) {
	news, err := structpb.NewStruct(s.resource.inputs())
	if err != nil {
		return opPlan, err
	}
	seed := d.randomSeed()
	check := func(olds *structpb.Struct) error {
		checked, err := d.provider.Check(d.ctx, &pulumirpc.CheckRequest{Urn: s.urn, Olds: olds, News: news, RandomSeed: seed})
		s.inputs = checked.GetInputs()
		return d.heard(errors.Join(err, failureOf(checked)))
	}
	if s.old == nil {
		return opCreate, check(nil)
	}
	if err = check(s.old.inputs); err == nil {
		s.diff, err = d.compare(s.old, s.urn, s.inputs)
	}
	switch {
	case err != nil:
		return opPlan, err
	case len(s.diff.GetReplaces()) > 0 || s.old.pendingReplacement:
		return opCreateReplacement, check(nil)
	case s.diff.GetChanges() == pulumirpc.DiffResponse_DIFF_SOME || s.old.unready:
		return opUpdate, nil
	}
	return opSame, nil
}

// register takes the steps for one declared resource. It returns false after a
// failure of Check or Diff, which ends the run even with --continue-on-error.
func (d *deployer) register(r *resource) bool {
	s := &step{resource: r, urn: d.stack.urnOf(r), old: d.find(r)}
	if s.op, s.err = d.plan(s); s.err != nil {
		s.op = opPlan
		d.finish(s)
		return false
	}
	d.current = append(d.current, s.old)
	if s.op == opCreateReplacement && s.diff.GetDeleteBeforeReplace() && !s.old.pendingReplacement {
		gone := *s.old
		gone.pendingReplacement = true
		if !d.delete(opDeleteReplaced, s.old, &gone) {
			return true
		}
		s.old, d.current = &gone, append(d.current, &gone)
	}
	switch s.op {
	case opSame:
		d.keep(s, s.old, entry{id: s.old.id, inputs: s.inputs, outputs: s.old.outputs})
	case opUpdate:
		d.update(s)
	default:
		d.create(s)
	}
	d.finish(s)
	return true
}

func (d *deployer) create(s *step) {
	created, err := d.provider.Create(d.ctx, &pulumirpc.CreateRequest{Urn: s.urn, Properties: s.inputs, Preview: d.preview})
	s.err = d.heard(err)
	now := entry{id: created.GetId(), inputs: s.inputs, outputs: created.GetProperties()}
	if partial := partialOf(s.err); partial != nil {
		now.id, now.outputs, now.unready = partial.GetId(), partial.GetProperties(), true
	} else if s.err != nil {
		return
	}
	if s.old == nil || s.old.pendingReplacement {
		d.keep(s, s.old, now)
		return
	}
	doomed := *s.old
	doomed.doomed = true
	d.swap(s.old, &doomed)
	d.keep(s, nil, now)
}

func (d *deployer) update(s *step) {
	updated, err := d.provider.Update(d.ctx, &pulumirpc.UpdateRequest{
		Urn: s.urn, Id: s.old.id, Olds: s.old.outputs, OldInputs: s.old.inputs, News: s.inputs, Preview: d.preview,
	})
	s.err = d.heard(err)
	if partial := partialOf(s.err); partial != nil {
		d.keep(s, s.old, entry{id: s.old.id, inputs: s.old.inputs, outputs: partial.GetProperties(), unready: true})
	} else if s.err == nil {
		d.keep(s, s.old, entry{id: s.old.id, inputs: s.inputs, outputs: updated.GetProperties()})
	}
}

// delete reports whether it succeeded. It then leaves the successor, which may be nil, in the entry's place.
func (d *deployer) delete(op operation, old, successor *entry) bool {
	s := &step{op: op, resource: old.resource, urn: old.urn, old: old}
	if !d.preview && !old.resource.retain && !old.pendingReplacement {
		_, err := d.provider.Delete(d.ctx, &pulumirpc.DeleteRequest{Urn: old.urn, Id: old.id, Properties: old.outputs, OldInputs: old.inputs})
		s.err = d.heard(err)
	}
	if s.err == nil {
		d.swap(old, successor)
	}
	d.finish(s)
	return s.err == nil
}
