package object

import (
	"context"

	"tenon/internal/doc"
	"tenon/internal/kube/apply"
	"tenon/internal/kube/object"
	"tenon/internal/kube/state"
	"tenon/internal/provider/kubernetes/resource"
)

// checkReplacement fails a diff that would delete the object before a create that cannot succeed.
func (o *Object) checkReplacement(ctx context.Context, d resource.Difference, declared doc.Object, stored state.State) error {
	if !d.DeleteFirst || !d.Replaces() || doc.HasUnknown(declared) {
		return nil
	}
	job, err := o.job(declared, stored)
	if err != nil {
		return err
	}
	return job.CheckCreatable(ctx, declared)
}

// previewReplacement previews a create whose name the object that it replaces still has.
func (o *Object) previewReplacement(ctx context.Context, job apply.Job, declared doc.Object) error {
	return job.CheckCreatable(ctx, declared)
}

// noteCreate records in the run that a create has begun. It returns the function to call with its result.
func (o *Object) noteCreate() func(resource.Outcome, error) {
	if !o.isPatch() {
		o.run.Record.Creations.Add(object.RefOf(o.req.News.Object))
	}
	return func(resource.Outcome, error) {}
}
