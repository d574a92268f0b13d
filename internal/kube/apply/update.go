package apply

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/resize"
)

// Update brings an existing object to what is declared. It plans from what is live, which the stored state may not show.
func (j Job) Update(ctx context.Context, declared doc.Object, last plan.Memory, uid string) (Result, error) {
	u := updater{Job: j, declared: declared, last: last}
	return u.run(ctx, uid)
}

// run makes attempts until one has carried out its plan. uid is the object's, or "" if any object of the name will do.
func (u *updater) run(ctx context.Context, uid string) (Result, error) {
	j, declared := u.Job, u.declared
	u.uid = uid
	err := j.repeat(ctx, func(ctx context.Context) error {
		r, err := j.Cluster.Resource(ctx, object.GVK(declared))
		if err != nil {
			return err
		}
		live, err := r.Get(ctx, object.RefOf(declared))
		if err == nil && uid != "" && object.UID(live) != uid {
			err = j.ConfirmAbsence(ctx)
		}
		if err == nil && u.isResuming(live) {
			var isUndone bool
			if live, isUndone, err = u.resumeResize(ctx, r, live); isUndone {
				return nil
			}
		}
		if u.isWholeSet() && resize.Replaces(live, u.uid) {
			uid = object.UID(live)
		}
		switch {
		case cluster.FaultOf(err) == cluster.NotFound:
			j.Cluster.Forget(r.GVK.Group)
			return err
		case err != nil:
			return err
		case live == nil && j.Scope == plan.Patch:
			return cluster.NotThereYet(errors.New("the object to patch does not exist, and a Patch never creates its target: " +
				"check its name and namespace, or make the Patch depend on what creates it"))
		case live == nil:
			return errors.New("it was deleted outside Pulumi: run `pulumi refresh`, and the next `pulumi up` creates it again")
		case object.UID(live) != uid && j.Scope == plan.Patch:
			u.last, uid = u.last.CarriedTo(live), object.UID(live)
		case object.UID(live) != uid && uid != "":
			return errors.New("it was deleted outside Pulumi, and another object has its name: " +
				"run `pulumi refresh` to manage that one, or give this resource another name")
		}
		if u.resumes != nil {
			if u.last, err = u.resumes(ctx, live, u.last); err != nil {
				return err
			}
			u.resumes = nil
		}
		return u.converge(ctx, r, live)
	})
	if err != nil && u.result.Live == nil && u.uncertain {
		return u.uncertainResult(), fmt.Errorf("%w\nThe write may have been stored all the same. The next `pulumi up` reads the object and sets it right", err)
	}
	return u.result, err
}

// uncertainResult is the state after a write that got no clear answer. It is the old state,
// with the records of what the write may have taken. Storing it makes the engine call Update again.
func (u *updater) uncertainResult() Result {
	memory := u.last
	if memory.Seen == nil && u.Scope == plan.Whole {
		return Result{} // the next run finds the object by its journal
	}
	if memory.Seen == nil {
		memory.Seen = u.read
	}
	if memory.Declared == nil {
		memory.Declared = object.Stub(u.declared)
	}
	memory.Manager = cmp.Or(memory.Manager, u.Manager)
	return Result{Live: memory.Seen, Memory: memory, Holder: u.Holder}
}
