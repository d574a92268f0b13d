package apply

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

// ServerSide writes by server-side apply.
type ServerSide struct{}

func (ServerSide) newManager(stack string, obj doc.Object) string { return NewManager(stack, obj) }

func (ServerSide) ownsAllItSends() bool { return true }

func (ServerSide) dryRun() bool { return false }

// create prefers an apply, which owns only what it sends, to a POST, which also owns
// the defaults. An apply would adopt an existing object, so it carries a resourceVersion
// that no object can have. The server ignores that when it creates.
func (ServerSide) create(ctx context.Context, j Job, r cluster.Resource, declared doc.Object) (doc.Object, error) {
	if doc.HasNull(declared) {
		shape, err := r.Shape(ctx)
		if err != nil {
			return nil, err
		}
		declared = shape.WithoutNulls(declared)
	}
	if r.Standard {
		live, err := r.Apply(ctx, doc.Overlay(declared, doc.Object{"metadata": doc.Object{"resourceVersion": "1"}}), j.write(false))
		// An account may be allowed to create but not to patch, and only a POST takes a list with a repeated key.
		fault := cluster.FaultOf(err)
		// In Kubernetes 1.22, a Service is held against its namesake before the resourceVersion is looked at.
		mayBeOldService := fault == cluster.VersionOnCreate || fault == cluster.Invalid && r.GVK.GroupKind() == kinds.Service
		needsPost := fault == cluster.Denied || mayBeOldService || fault == cluster.Malformed && hasOnlyRepeats(ctx, r, declared)
		if !needsPost {
			return live, err
		}
	}
	return r.Create(ctx, declared, j.write(false))
}

// hasOnlyRepeats reports whether repeated keys are all that an apply has against the object.
func hasOnlyRepeats(ctx context.Context, r cluster.Resource, obj doc.Object) bool {
	shape, err := r.Shape(cluster.Repeating(ctx))
	return err == nil && len(shape.Tree(obj).Repeats()) > 0 && plan.Validate(shape, obj) == nil
}

// update sends up to three writes: it moves ownership, applies, and gives ownership back.
func (ServerSide) update(ctx context.Context, u *updater, r cluster.Resource, live doc.Object) (err error) {
	p := u.plan
	if p.Owners != nil {
		// A dry run comes first, so that a body which the server refuses leaves the owners as they were.
		if _, err := u.mergeTogether(ctx, r, live, true); err != nil {
			return err
		}
	}
	// From here on a write may be stored though its answer is lost, so a retry must know what it took.
	pending := p.Memory
	pending.Taken = slices.Concat(p.Memory.Taken, p.Returns)
	if p.Notes != nil {
		u.last.Taken = slices.Concat(p.Memory.Taken, slices.DeleteFunc(slices.Clone(u.last.Taken), func(t plan.Taken) bool {
			return journal.Find(p.Memory.Taken, t.Path) != nil
		}))
		return cmp.Or(u.noteWrite(storeNotes(ctx, r, live, p.Notes)), cluster.ErrPlanAgain)
	}
	if p.Owners != nil {
		moved, err := r.SetOwners(ctx, live, p.Owners, u.Manager)
		// An old server tracks no owners while a list has a repeated key. The merge patch that is sent for such a list needs none.
		if u.noteWrite(err) == nil {
			live = moved
		} else if !p.ByMerge || !errors.Is(err, cluster.ErrOwnersIgnored) {
			return err
		}
	}
	u.last.Taken = pending.Taken
	if live, err = u.applyBody(ctx, r, live); u.noteWrite(err) != nil {
		return err
	}
	if len(p.Returns) == 0 {
		u.finish(r, live, p.Memory)
		return nil
	}
	u.finish(r, live, pending)
	return u.giveBack(ctx, r, live)
}

// giveBack sends the last write of a plan whose body has been applied.
func (u *updater) giveBack(ctx context.Context, r cluster.Resource, applied doc.Object) error {
	owners, err := u.plan.GiveBack(applied)
	if err != nil {
		return err
	}
	live, err := r.SetOwners(ctx, applied, owners, u.Manager)
	if cluster.FaultOf(err) == cluster.Changed {
		u.appliedBeforeRace = applied
	} else if err == nil {
		u.finish(r, live, u.plan.Memory)
	}
	return err
}

// tryUpdate sends one dry run. Dry runs do not build on each other, so a plan that
// first moves ownership is tried as a single merge patch.
func (ServerSide) tryUpdate(ctx context.Context, u *updater, r cluster.Resource, live doc.Object) (err error) {
	if u.plan.Owners != nil {
		live, err = u.mergeTogether(ctx, r, live, true)
	} else {
		live, err = u.applyBody(ctx, r, live)
	}
	if err == nil {
		u.finish(r, live, u.plan.Memory)
	}
	return err
}

func (u *updater) applyBody(ctx context.Context, r cluster.Resource, live doc.Object) (doc.Object, error) {
	if u.plan.Body == nil || u.plan.ByMerge {
		return u.mergeTogether(ctx, r, live, u.Writer.dryRun())
	}
	answer, err := r.Apply(ctx, guarded(u.plan.Body, live, u.plan.Lock), u.write(u.plan.Force))
	if err != nil || u.Writer.dryRun() {
		return answer, err
	}
	if sorted := u.plan.InOrder(answer); sorted != nil {
		return mergeInto(ctx, r, answer, object.Content(answer), sorted, cluster.Write{Manager: u.Manager})
	}
	return answer, nil
}
