package apply

import (
	"context"
	"encoding/json"
	"errors"

	"tenon/internal/debuglog"
	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

// A Deletion is an object that the server has begun to delete, and that the caller is to wait for.
type Deletion struct {
	Resource cluster.Resource
	// Object is nil if there is nothing to wait for.
	Object doc.Object
	// NeedsRoom is set if the caller is then to call AwaitRoom.
	NeedsRoom bool
}

// A DeleteRequest is a resource that the engine deletes, with what the rest of the run says about it.
type DeleteRequest struct {
	// Stored is its object as the state has it.
	Stored doc.Object
	Last   plan.Memory
	// Wanted, Guard and Needed are those of plan.DeleteInput.
	Wanted bool
	Guard  plan.Guard
	Needed string
	// WantedFlag on the live object says that another provider of the run wants it.
	WantedFlag journal.Flag
	// Successor, if set, is the object that the engine creates next in its place.
	Successor doc.Object
	// Replaced is set if another object takes its place, whether that is created before or after.
	Replaced bool
	// Cascade finds what would go with a live Namespace or CRD. It is nil for other kinds.
	Cascade func(ctx context.Context, live doc.Object) plan.Cascade
}

// mayBeRefused reports whether the plan needs more than the stored object.
func (d DeleteRequest) mayBeRefused() bool { return d.Wanted || d.Successor != nil || d.Cascade != nil }

func (j Job) deleteInput(d DeleteRequest, live doc.Object) plan.DeleteInput {
	return plan.DeleteInput{
		Scope: j.Scope, Stored: d.Stored, Live: live, Last: d.Last, Manager: j.Manager, Holder: j.Holder,
		Wanted: d.Wanted || d.WantedFlag.IsOn(live), Guard: d.Guard, Needed: d.Needed,
	}
}

// Delete carries out the plan for deleting a resource.
func (j Job) Delete(ctx context.Context, d DeleteRequest) (Deletion, error) {
	if mayTakeClaims := d.Replaced && object.RefOf(d.Stored).GroupKind == kinds.StatefulSet; !d.mayBeRefused() && !mayTakeClaims {
		if deletion, done := j.removeUnread(ctx, j.deleteInput(d, d.Stored)); done {
			return deletion, nil
		}
	}
	u := updater{Job: j, last: d.Last}
	var deletion Deletion
	err := j.repeat(ctx, func(ctx context.Context) error {
		p, err := j.planDelete(ctx, d)
		if err != nil {
			return err
		}
		if p.Reason != "" {
			j.Report.Info(p.Reason)
		}
		if p.Warning != "" {
			j.Report.Warn(p.Warning)
		}
		switch p.Outcome {
		case plan.Withdraw:
			return u.withdraw(ctx, p.resource, p.live)
		case plan.HandOver:
			return j.handOver(ctx, p.resource, j.deleteInput(d, p.live))
		case plan.RemoveObject:
			if d.Replaced {
				if err := j.KeepClaims(ctx, p.resource, p.live); err != nil {
					return err
				}
			}
			if deletion, err = remove(ctx, p.resource, p.live, p.DeletePlan, false); cluster.FaultOf(err) == cluster.Changed {
				return cluster.ErrRaced
			}
			deletion.NeedsRoom = p.needsRoom
		case plan.Spare:
			if p.live == nil && !d.Replaced {
				j.warnOfOrphans(ctx, d.Stored)
			}
		case plan.Refuse:
		}
		return err
	})
	return deletion, err
}

// CheckDelete returns the error with which Delete would refuse, and changes nothing.
func (j Job) CheckDelete(ctx context.Context, d DeleteRequest) error {
	return j.repeat(ctx, func(ctx context.Context) error {
		_, err := j.planDelete(ctx, d)
		return err
	})
}

// A plannedDelete is a plan with the object that it was made from.
type plannedDelete struct {
	plan.DeletePlan
	resource  cluster.Resource
	live      doc.Object
	needsRoom bool
}

// planDelete reads the object and plans its delete. A refusal is an error. It looks
// into the replacement and the cascade only if the object would otherwise be removed.
func (j Job) planDelete(ctx context.Context, d DeleteRequest) (p plannedDelete, err error) {
	p.resource, p.live, err = j.Cluster.Find(ctx, object.GVK(d.Stored), object.RefOf(d.Stored))
	if err == nil && (p.live == nil || object.UID(p.live) != object.UID(d.Stored)) {
		err = j.ConfirmAbsence(ctx)
	}
	if err != nil {
		return p, err
	}
	in := j.deleteInput(d, p.live)
	removes := func() bool { return plan.Delete(in).Outcome == plan.RemoveObject && !object.Terminating(p.live) }
	if d.Successor != nil && removes() {
		p.needsRoom, in.Objection = j.lastTrial(ctx, d.Successor, p.live)
	}
	if d.Cascade != nil && removes() {
		in.Cascade = d.Cascade(cluster.Repeating(ctx), p.live)
	}
	p.DeletePlan = plan.Delete(in)
	debuglog.Printf("plan for deleting %s: %s", object.RefOf(d.Stored), p.Outcome)
	if p.Outcome == plan.Refuse {
		return p, errors.New(p.Reason)
	}
	return p, ctx.Err()
}

// removeUnread saves the read before a delete. It plans from the stored object, and
// deletes only if the object has not changed since. It reports whether that worked.
func (j Job) removeUnread(ctx context.Context, in plan.DeleteInput) (Deletion, bool) {
	p := plan.Delete(in)
	if p.Outcome != plan.RemoveObject || object.UID(in.Stored) == "" {
		return Deletion{}, false
	}
	r, err := j.Cluster.Resource(ctx, object.GVK(in.Stored))
	if err != nil || !r.Standard {
		return Deletion{}, false
	}
	deletion, err := remove(ctx, r, in.Stored, p, true)
	return deletion, err == nil
}

func remove(ctx context.Context, r cluster.Resource, live doc.Object, p plan.DeletePlan, lock bool) (Deletion, error) {
	going, err := r.StartDelete(ctx, live, p.Propagation, lock)
	if err != nil || !p.Wait {
		return Deletion{}, err
	}
	return Deletion{Resource: r, Object: going}, nil
}

func (j Job) handOver(ctx context.Context, r cluster.Resource, in plan.DeleteInput) error {
	patch, err := plan.HandOverPatch(in)
	if err != nil {
		return err
	}
	text, err := json.Marshal(patch)
	if err != nil {
		return err
	}
	if _, err = r.Merge(ctx, object.RefOf(in.Live), text, cluster.Write{Manager: j.Manager}); cluster.FaultOf(err) == cluster.Changed {
		return cluster.ErrRaced
	}
	return err
}
