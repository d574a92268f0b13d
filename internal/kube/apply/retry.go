package apply

import (
	"context"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/object"
)

// repeat makes attempts, as cluster.Retry does.
func (j Job) repeat(ctx context.Context, attempt func(context.Context) error) error {
	retry := cluster.Retry{Work: cluster.Writing, Timeout: j.Timeout, FreshSchema: j.FreshSchema, Status: j.Report.Status}
	if j.Writer.dryRun() {
		retry.Work = cluster.Previewing
	}
	return retry.Do(ctx, attempt)
}

// Find is the cluster's Find, with the job's patience.
func (j Job) Find(ctx context.Context, gvk schema.GroupVersionKind, ref object.Ref) (live doc.Object, err error) {
	err = j.repeat(ctx, func(ctx context.Context) (err error) {
		_, live, err = j.Cluster.Find(ctx, gvk, ref)
		return err
	})
	return live, err
}
