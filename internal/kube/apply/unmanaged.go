package apply

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"tenon/internal/doc"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

// This file has the writes for objects that no resource stands for, such as a chart's hooks. They need no plan and no journal.

// Overwrite applies an object by force.
func (j Job) Overwrite(ctx context.Context, obj doc.Object) (live doc.Object, err error) {
	err = j.repeat(ctx, func(ctx context.Context) error {
		r, err := j.Cluster.Resource(ctx, object.GVK(obj))
		if err == nil {
			live, err = r.Apply(ctx, obj, j.write(true))
		}
		return err
	})
	return live, err
}

// Discard begins to delete a live object.
func (j Job) Discard(ctx context.Context, live doc.Object, propagation metav1.DeletionPropagation) (deletion Deletion, err error) {
	err = j.repeat(ctx, func(ctx context.Context) error {
		r, err := j.Cluster.Resource(ctx, object.GVK(live))
		if err == nil {
			deletion, err = remove(ctx, r, live, plan.DeletePlan{Propagation: propagation, Wait: true}, false)
		}
		return err
	})
	return deletion, err
}
