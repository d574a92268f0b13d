package apply

import (
	"context"
	"errors"

	"tenon/internal/doc"
	helmplan "tenon/internal/helm/plan"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/resize"
)

// This file writes the objects of a Helm release. As under Helm 3, the writes are client-side, and an unknown field is only a warning.

// Upgraded is the outcome of Upgrade. Beside an error it says how far that got.
type Upgraded struct {
	Resource cluster.Resource
	Kind     plan.Kind
	// Live is the object that the plan was made from, or nil if there was none. Answer is the object after the write.
	Live, Answer doc.Object
	// Created is set if the object may have been created.
	Created bool
	Plan    helmplan.UpgradePlan
}

// Upgrade creates an object of a release, or carries out helmplan.Upgrade. in.Live is the object as the caller
// has read it, or nil if it is not thought to exist. prepare is given each input before its plan is made, and may refuse it.
func (j Job) Upgrade(ctx context.Context, in helmplan.UpgradeInput, prepare func(*helmplan.UpgradeInput) error) (Upgraded, error) {
	out, isFirst := Upgraded{Live: in.Live}, true
	err := j.repeat(ctx, func(ctx context.Context) (err error) {
		if out.Resource, err = j.Cluster.Resource(ctx, object.GVK(in.Now)); err != nil {
			return err
		}
		if object.RefOf(in.Now).Name != "" && (!isFirst || out.Live != nil && object.GVK(out.Live) != out.Resource.GVK) {
			if out.Live, err = out.Resource.Get(ctx, object.RefOf(in.Now)); err != nil {
				return err
			}
		}
		if err := j.resumeInRelease(ctx, in, &out); err != nil {
			return err
		}
		if isFirst = false; out.Live == nil {
			out.Answer, err = j.post(ctx, out.Resource, in.Now)
			out.Created = out.Created || err == nil || cluster.FaultOf(err).Passing()
		} else {
			err = j.patch(ctx, in, prepare, &out)
		}
		if fault := cluster.FaultOf(err); fault == cluster.AlreadyExists || fault == cluster.Changed || fault == cluster.NotFound && out.Live != nil {
			return cluster.ErrRaced
		}
		return err
	})
	if err != nil {
		out.Plan = out.Plan.Presumed()
	} else if out.Created && j.ResizesInRelease {
		j.WarnOfSmallClaims(ctx, out.Answer)
	}
	return out, err
}

func (j Job) patch(ctx context.Context, in helmplan.UpgradeInput, prepare func(*helmplan.UpgradeInput) error, out *Upgraded) (err error) {
	if out.Kind, err = out.Resource.Kind(ctx); err != nil {
		return err
	}
	in.Kind, in.Live, in.Manager = out.Kind, out.Live, j.Manager
	if err := prepare(&in); err != nil {
		return err
	}
	if out.Plan, err = helmplan.Upgrade(in); err != nil || !out.Plan.Writes() {
		out.Answer = out.Live
		return err
	}
	after := out.Plan.After
	if j.ResizesInRelease && resize.Differs(out.Live, after) {
		return j.resizeInRelease(ctx, in, out)
	}
	if out.Plan.Owners != nil {
		entries, err := out.Plan.Owners.Encode()
		if err != nil {
			return err
		}
		after = doc.Overlay(after, doc.Object{"metadata": doc.Object{"managedFields": entries}})
	}
	if out.Answer, err = mergeInto(ctx, out.Resource, out.Live, out.Plan.Before, after, j.asHelm()); err == nil {
		out.Plan = out.Plan.Confirmed(out.Answer)
	}
	return err
}

func (j Job) asHelm() cluster.Write {
	return cluster.Write{Manager: j.Manager, DryRun: j.Writer.dryRun(), Lenient: true}
}

// PostAsHelm creates an object that no plan follows afterwards, such as a hook. It fails if one of its name exists.
func (j Job) PostAsHelm(ctx context.Context, obj doc.Object) (live doc.Object, err error) {
	err = j.repeat(ctx, func(ctx context.Context) error {
		r, err := j.Cluster.Resource(ctx, object.GVK(obj))
		if err != nil {
			return err
		}
		if live, err = j.post(ctx, r, obj); cluster.FaultOf(err) == cluster.Changed { // creates race for a quota
			return cluster.ErrRaced
		}
		return err
	})
	return live, err
}

func (j Job) post(ctx context.Context, r cluster.Resource, obj doc.Object) (doc.Object, error) {
	live, err := r.Create(ctx, obj, j.asHelm())
	if object.RefOf(obj).Name == "" && cluster.FaultOf(err).Passing() && !j.Writer.dryRun() {
		return nil, errors.New(err.Error()) // this hides the fault: the server names the object, so a retry could make a second one
	}
	return live, err
}
