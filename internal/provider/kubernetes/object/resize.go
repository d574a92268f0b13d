package object

import (
	"context"
	"errors"
	"slices"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"tenon/internal/doc"
	"tenon/internal/kube/apply"
	"tenon/internal/kube/object"
	"tenon/internal/kube/resize"
	"tenon/internal/kube/state"
	"tenon/internal/provider/kubernetes/resource"
	"tenon/internal/provider/wire"
)

// This file has what Diff does about the sizes of a StatefulSet's claim templates. The update does the rest.

var claimTemplates = doc.Keys("spec", "volumeClaimTemplates")

// checkGrowth fails a diff whose claims cannot grow, where no dry run of an update
// will: the set is replaced for another reason, or some of its inputs are not known yet.
func (o *Object) checkGrowth(ctx context.Context, d resource.Difference, declared doc.Object, stored state.State) error {
	isResized := resize.Differs(stored.Live, declared) && slices.ContainsFunc(d.Entries, func(e wire.DiffEntry) bool { return e.At.HasPrefix(claimTemplates) })
	hasDryRun := !d.Replaces() && !doc.HasUnknown(declared)
	if !isResized || hasDryRun || o.isPatch() || d.Replaces() && !d.DeleteFirst || o.run.Cluster == nil || !o.run.Record.Checked.Has(o.req.URN) {
		return nil
	}
	job := o.run.Job(o.req.Log)
	job.Writer, job.WillExpand = apply.DryRun{Writer: job.Writer}, o.run.Record.ExpandingClasses.Has
	live, err := job.Find(ctx, object.GVK(declared), object.RefOf(stored.Live))
	var growths []resize.Growth
	if live != nil { // otherwise the user has taken the way on that a refusal prints
		growths, err = job.CheckGrowth(ctx, resize.WithSizesOf(live, declared))
	}
	switch _, isRefused := errors.AsType[*resize.RefusalError](err); {
	case isRefused:
		return err
	case err != nil:
		o.req.Log.Warn("whether its claims can grow could not be checked: " + err.Error())
	case live != nil && !d.Replaces():
		o.req.Log.Info(resize.Message(growths))
	}
	return nil
}

// missedResize returns a change if a resize has got further than the state shows, though the program has gone back. live may be nil.
func (o *Object) missedResize(ctx context.Context, stored state.State, live doc.Object) ([]wire.DiffEntry, error) {
	if o.isPatch() {
		return nil, nil
	}
	isMissed, err := o.run.Job(o.req.Log).HasUnstoredResize(ctx, stored.Live, live)
	if !isMissed {
		return nil, err
	}
	o.run.Record.Rollbacks.Add(o.token())
	o.req.Log.Info("it was deleted without its pods since the state was stored, so this update puts back what the program declares")
	return []wire.DiffEntry{{At: claimTemplates, Kind: pulumirpc.PropertyDiff_UPDATE}}, nil
}

// refreshAbsent is the outcome of a refresh that finds no object. A StatefulSet whose pods were left
// running stays in the state, since that is the only copy from which it can be made again as it was.
func (o *Object) refreshAbsent(ctx context.Context, stored state.State) (resource.Outcome, error) {
	if o.isPatch() {
		return resource.Outcome{}, nil
	}
	hasOrphans, err := o.run.Job(o.req.Log).HasUnstoredResize(ctx, stored.Live, nil)
	if !hasOrphans {
		return resource.Outcome{}, err
	}
	o.req.Log.Warn("it was deleted without its pods, as in a resize that was interrupted. It stays in the state, and the next `pulumi up` makes it again around them")
	return resource.Outcome{Outputs: o.req.Outputs}, nil
}
