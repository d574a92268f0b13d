package object

import (
	"context"

	"tenon/internal/doc"
	"tenon/internal/kube/apply"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/object"
	"tenon/internal/kube/state"
	"tenon/internal/provider/kubernetes/resource"
)

// Update implements resource.Resource.
func (o *Object) Update(ctx context.Context) (resource.Outcome, error) {
	ctx, cancel := cluster.WithTimeout(ctx, o.timeout(o.req.News.Object))
	defer cancel()
	stored, err := o.Stored()
	if err != nil {
		return resource.Outcome{}, err
	}
	if o.run.Skips(ctx, o.req) {
		return resource.Outcome{Outputs: o.req.Outputs}, nil
	}
	if stored.Unready || o.run.Record.Rollbacks.Has(o.token()) { // as after Ctrl-C, or a kill
		o.run.NoteInterruption(o.req)
	}
	return o.writeWithRestarts(ctx, stored, func(job apply.Job, declared doc.Object, stored state.State) (apply.Result, error) {
		job.WillExpand = o.run.Record.ExpandingClasses.Has
		return job.Update(ctx, declared, stored.Memory, object.UID(stored.Live))
	})
}
