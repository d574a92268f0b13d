package object

import (
	"context"

	"tenon/internal/kube/apply"
)

// Delete implements resource.Resource.
func (o *Object) Delete(ctx context.Context) error {
	stored, err := o.Stored()
	if err != nil {
		return err
	}
	job, err := o.job(stored.Memory.Declared, stored)
	if err == nil {
		err = o.run.ConfirmCluster(ctx, stored)
	}
	var deletion *apply.Deletion
	if err == nil {
		deletion, err = job.Delete(ctx, stored.Live, stored.Memory)
	}
	if deletion != nil {
		err = o.waiter(stored.Memory.Declared).Gone(ctx, deletion.Resource, deletion.Object)
	}
	return o.run.AfterDelete(o.req, err)
}
