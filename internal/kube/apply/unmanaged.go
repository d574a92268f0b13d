package apply

import (
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

// This file has the writes for objects that no resource stands for, such as a chart's hooks. They need no plan and no journal.

// Post creates an object.
func (j Job) Post(ctx context.Context, declared doc.Object) (doc.Object, error) {
	unanswered := false
	return j.send(ctx, declared, func(r cluster.Resource, body doc.Object) (doc.Object, error) {
		live, err := r.Create(ctx, body, j.write(false))
		if unanswered && cluster.FaultOf(err) == cluster.AlreadyExists {
			if found, _ := r.Get(ctx, object.RefOf(body)); object.HasManager(found, j.Manager) {
				return found, nil
			}
		}
		unanswered = unanswered || cluster.FaultOf(err).Passing()
		return live, err
	})
}

// Overwrite applies an object by force.
func (j Job) Overwrite(ctx context.Context, declared doc.Object) (doc.Object, error) {
	return j.send(ctx, declared, func(r cluster.Resource, body doc.Object) (doc.Object, error) { return r.Apply(ctx, body, j.write(true)) })
}

// send repeats a write through what can pass. Like Helm, it leaves out the fields that the kind does not have.
func (j Job) send(ctx context.Context, declared doc.Object, write func(cluster.Resource, doc.Object) (doc.Object, error)) (live doc.Object, err error) {
	err = j.retry(ctx, func() error {
		r, err := j.Cluster.Resource(ctx, object.GVK(declared))
		if err != nil {
			return err
		}
		shape, err := r.Shape(ctx)
		if err != nil {
			return err
		}
		body := doc.Clone(shape.WithoutNulls(declared))
		if kinds.BuiltIn(r.GVK.Group) {
			for _, at := range shape.Strays(body) {
				delete(doc.Map(at[:len(at)-1].Get(body)), at[len(at)-1].Key)
				j.Report.Warn(fmt.Sprintf("%s: %s is not a field of this kind, so it is left out", object.RefOf(body), at))
			}
		}
		live, err = write(r, body)
		return err
	})
	return live, err
}

// Discard begins to delete a live object.
func (j Job) Discard(ctx context.Context, live doc.Object, propagation metav1.DeletionPropagation) (deletion Deletion, err error) {
	err = j.retry(ctx, func() error {
		r, err := j.Cluster.Resource(ctx, object.GVK(live))
		if err == nil {
			deletion, err = remove(ctx, r, live, plan.DeletePlan{Propagation: propagation, Wait: true}, false)
		}
		return err
	})
	return deletion, err
}
