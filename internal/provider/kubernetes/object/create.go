package object

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"tenon/internal/doc"
	"tenon/internal/kube/apply"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/state"
	"tenon/internal/provider/kubernetes/resource"
)

// Create implements resource.Resource.
func (o *Object) Create(ctx context.Context) (resource.Outcome, error) {
	ctx, cancel := cluster.WithTimeout(ctx, o.timeout(o.req.News.Object))
	defer cancel()
	ended := o.noteCreate()
	out, err := o.create(ctx)
	ended(out, err)
	return out, err
}

func (o *Object) create(ctx context.Context) (resource.Outcome, error) {
	return o.write(ctx, state.State{}, func(job apply.Job, declared doc.Object) (apply.Result, error) {
		if o.isPatch() {
			return job.CreatePatch(ctx, declared, func(ctx context.Context, _ doc.Object, created journal.Entry) bool {
				return o.run.AbandonedPatch(ctx, o.req, created)
			})
		}
		result, err := job.Create(ctx, declared, o.run.Settings.Adopt, func(ctx context.Context, live doc.Object, created journal.Entry) bool {
			return o.run.AbandonedObject(ctx, o.req, live, created)
		})
		exists, found := errors.AsType[*apply.ExistsError](err)
		switch {
		case !found:
			return result, err
		case exists.Outcome == plan.Resume:
			return job.Resume(ctx, declared, exists.Live, o.run.MayRemake(ctx, o.req, exists.Live))
		case o.req.Preview && o.run.Record.Diffed.Has(o.req.URN): // the object that is to be replaced is still there
			return apply.Result{}, o.previewReplacement(ctx, job, declared)
		case exists.Outcome == plan.Adopt:
			return o.adopt(ctx, job, declared, exists.Live)
		}
		if kept := plan.KeptEntry(declared, exists.Live, job.Name); kept != nil && o.run.MayHaveKept(ctx, o.req, exists.Live, *kept) {
			o.req.Log.Warn("helm.sh/resource-policy kept the object when this resource was deleted, so the resource takes it up again, with all that it holds")
			job.Manager = cmp.Or(job.Manager, kept.Manager)
			return job.Adopt(ctx, declared, exists.Live)
		}
		return result, fmt.Errorf("%w%s", err, o.waysToAdopt(ctx, exists.Live))
	})
}

func (o *Object) adopt(ctx context.Context, job apply.Job, declared, live doc.Object) (apply.Result, error) {
	if job.Manager == "" {
		job.Manager = o.abandonedManager(ctx, live)
	}
	job.Options.Predecessors = o.run.Predecessors(ctx, o.req, live)
	result, err := job.Adopt(ctx, declared, live)
	if err == nil {
		o.run.WarnOfHelmRecord(ctx, o.req, live)
	}
	return result, err
}
