package apply

import (
	"context"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

// This file has what a dry run cannot tell about a replacement.

// lookBeyond completes a trial that the server has admitted, or has refused only for a quota.
func (j Job) lookBeyond(ctx context.Context, t Trial, successor, old doc.Object) Trial {
	if t.Admission == cluster.OverQuota {
		quotas, err := j.list(ctx, kinds.Quota.Kind, object.RefOf(old).Namespace)
		if err != nil && cluster.FaultOf(err) != cluster.Denied {
			return Trial{Admission: cluster.Obstructed, Answer: err}
		}
		t.Works = plan.FitsInPlaceOf(successor, old, quotas)
	}
	return t
}

// list returns the objects of a core kind.
func (j Job) list(ctx context.Context, kind, namespace string) ([]doc.Object, error) {
	r, err := j.Cluster.Resource(ctx, object.GVK(doc.Object{"apiVersion": "v1", "kind": kind}))
	if err != nil {
		return nil, err
	}
	return r.List(ctx, namespace, "")
}
