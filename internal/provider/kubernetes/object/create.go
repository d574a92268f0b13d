package object

import (
	"context"
	"errors"
	"fmt"

	"tenon/internal/doc"
	"tenon/internal/kube/apply"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/state"
	"tenon/internal/provider/kubernetes/resource"
)

// Create implements resource.Resource.
func (o *Object) Create(ctx context.Context) (resource.Outcome, error) {
	ended := o.noteCreate()
	out, err := o.create(ctx)
	ended(out, err)
	return out, err
}

func (o *Object) create(ctx context.Context) (resource.Outcome, error) {
	return o.write(ctx, state.State{}, func(job apply.Job, declared doc.Object) (apply.Result, error) {
		if o.isPatch() {
			return job.Update(ctx, declared, plan.Memory{}, "")
		}
		// In the preview of a replacement, the object that is to go is still there.
		replacing := o.req.Preview && o.run.Record.Diffed.Has(o.req.URN)
		result, err := job.Create(ctx, declared, o.run.Settings.Adopt)
		exists, clash := errors.AsType[*apply.ExistsError](err)
		switch {
		case clash && replacing:
			return apply.Result{}, o.previewReplacement(ctx, job, declared)
		case clash && exists.Outcome == plan.Adopt:
			if job.Manager == "" {
				job.Manager = o.abandonedManager(ctx, exists.Live)
			}
			return job.Adopt(ctx, declared, exists.Live)
		case clash:
			return result, fmt.Errorf("%w%s", err, o.waysToAdopt(ctx, exists.Live))
		}
		return result, err
	})
}
