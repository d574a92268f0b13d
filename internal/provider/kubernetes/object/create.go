package object

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"tenon/internal/doc"
	"tenon/internal/kube/apply"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/state"
	"tenon/internal/provider/kubernetes/resource"
	"tenon/internal/provider/kubernetes/run"
)

// Create implements resource.Resource.
func (o *Object) Create(ctx context.Context) (resource.Outcome, error) {
	ctx, cancel := cluster.WithTimeout(ctx, o.timeout(o.req.News.Object))
	defer cancel()
	ended := o.noteCreate()
	out, err := o.create(ctx)
	ended(ctx, out, err)
	return out, err
}

func (o *Object) create(ctx context.Context) (resource.Outcome, error) {
	return o.writeWithRestarts(ctx, state.State{}, func(job apply.Job, declared doc.Object, _ state.State) (apply.Result, error) {
		if o.isPatch() {
			return job.CreatePatch(ctx, declared, o.run.Record.Diffed.Has(o.req.URN))
		}
		if job.WillExpand = o.run.Record.ExpandingClasses.Has; o.run.Record.Diffed.Has(o.req.URN) {
			job.GrowClaims(ctx, declared) // a StatefulSet's replacement takes up the old one's claims
		}
		result, err := job.Create(ctx, declared, job.Options.MayAdopt, o.run.Record.Stored.Has)
		exists, found := errors.AsType[*apply.ExistsError](err)
		switch {
		case !found:
			if err == nil && !o.run.Record.Diffed.Has(o.req.URN) {
				job.WarnOfSmallClaims(ctx, result.Live)
			}
			return result, err
		case exists.Outcome == plan.Resume:
			o.run.NoteInterruption(o.req)
			o.restartExisting(ctx, &job, declared, exists.Live, plan.CreateEntry(exists.Live, job.Source).Created)
			result, err = job.Resume(ctx, declared, exists.Live)
			o.run.Record.Resumed.Add(object.UID(result.Live))
			if result.Live == nil && err == nil {
				o.reportRemake(ctx, exists.Live)
			}
			return result, err
		case o.req.Preview && o.run.Record.Diffed.Has(o.req.URN): // the object that is to be replaced is still there
			return apply.Result{}, o.previewReplacement(ctx, job, declared)
		case exists.Outcome == plan.Adopt:
			o.restartExisting(ctx, &job, declared, exists.Live, o.run.Record.Sources.Began())
			return o.adopt(ctx, job, declared, exists.Live)
		}
		if kept := plan.KeptEntry(declared, exists.Live, job.Source.Origin()); kept != nil && !o.run.Record.Diffed.Has(o.req.URN) {
			o.req.Log.Warn("it exists already, with helm.sh/resource-policy: keep, and a resource with this very name, stack and project made it. " +
				"So this resource takes it up again, with all that it holds. That may have been another backend's stack, so this resource will never delete it")
			job.Manager = cmp.Or(job.Manager, kept.Manager)
			return job.TakeUpKept(ctx, declared, exists.Live)
		}
		return result, cmp.Or(o.asUnaskedMove(err, exists.Live), fmt.Errorf("%w%s", err, o.waysToAdopt(exists.Live)))
	})
}

func (o *Object) adopt(ctx context.Context, job apply.Job, declared, live doc.Object) (apply.Result, error) {
	if job.Manager == "" {
		job.Manager = o.earlierManager(live)
	}
	for _, a := range o.run.Predecessors(o.req, live) {
		job.Options.Predecessors = append(job.Options.Predecessors, a.Name)
	}
	result, err := job.Adopt(ctx, declared, live)
	if err == nil {
		o.run.Record.Adopted.Put(run.Adoption{By: o.req.URN, UID: object.UID(live)}, result.Holder)
		o.run.WarnOfHelmRecord(ctx, o.req, live)
	}
	return result, err
}
