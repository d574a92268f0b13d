package apply

import (
	"context"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

// A Deletion is an object that the server has begun to delete, and that the caller is to wait for.
type Deletion struct {
	Resource cluster.Resource
	Object   doc.Object
}

// Delete carries out the plan for deleting the resource whose object stored describes.
// It returns nil if there is nothing to wait for.
func (j Job) Delete(ctx context.Context, stored doc.Object, last plan.Memory) (*Deletion, error) {
	in := plan.DeleteInput{Scope: j.Scope, Stored: stored, Live: stored, Last: last, Manager: j.Manager, Holder: j.Holder}
	if deletion, done := j.removeUnread(ctx, in); done {
		return deletion, nil
	}
	u := updater{Job: j, last: last}
	var deletion *Deletion
	err := j.retry(ctx, func() error {
		r, live, err := j.Cluster.Find(ctx, object.GVK(stored), object.RefOf(stored))
		if err == nil && (live == nil || object.UID(live) != object.UID(stored)) {
			err = j.ConfirmAbsence(ctx)
		}
		if err != nil {
			return err
		}
		in.Live = live
		p := plan.Delete(in)
		if p.Reason != "" {
			j.Report.Info(p.Reason)
		}
		switch p.Outcome {
		case plan.Withdraw:
			return u.withdraw(ctx, r, live)
		case plan.RemoveObject:
			if deletion, err = remove(ctx, r, live, p, false); cluster.FaultOf(err) == cluster.Changed {
				return errRaced
			}
		case plan.Spare:
		}
		return err
	})
	return deletion, err
}

// removeUnread saves the read before a delete. It plans from the stored object, and
// deletes only if the object has not changed since. It reports whether that worked.
func (j Job) removeUnread(ctx context.Context, in plan.DeleteInput) (*Deletion, bool) {
	p := plan.Delete(in)
	if p.Outcome != plan.RemoveObject || object.UID(in.Stored) == "" {
		return nil, false
	}
	r, err := j.Cluster.Resource(ctx, object.GVK(in.Stored))
	if err != nil || !r.Standard {
		return nil, false
	}
	deletion, err := remove(ctx, r, in.Stored, p, true)
	return deletion, err == nil
}

func remove(ctx context.Context, r cluster.Resource, live doc.Object, p plan.DeletePlan, lock bool) (*Deletion, error) {
	gone, err := r.Delete(ctx, live, p.Propagation, lock)
	if err != nil || gone || !p.Wait {
		return nil, err
	}
	return &Deletion{r, live}, nil
}
