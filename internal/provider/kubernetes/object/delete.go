package object

import (
	"context"
	"errors"

	"tenon/internal/doc"
	"tenon/internal/kube/apply"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/report"
	"tenon/internal/kube/state"
	"tenon/internal/provider/kubernetes/resource"
	"tenon/internal/provider/kubernetes/run"
	"tenon/internal/provider/wire"
)

// Delete implements resource.Resource.
func (o *Object) Delete(ctx context.Context) error {
	return o.withDelete(ctx, func(job apply.Job, d apply.DeleteRequest) error {
		ctx, cancel := cluster.WithTimeout(ctx, job.Timeout)
		defer cancel()
		deletion, err := job.Delete(ctx, d)
		if deletion.Object != nil {
			err = o.waiter(d.Last.Declared).Gone(ctx, deletion.Resource, deletion.Object)
		}
		if err == nil && deletion.NeedsRoom {
			job.AwaitRoom(ctx, d.Successor)
		}
		if err == nil && d.Needed != "" {
			err = o.run.HandBack(ctx, d.Stored, d.Last.Declared, job.Report)
		}
		return err
	})
}

// CheckDelete returns the error with which Delete would refuse, and changes nothing on the cluster.
func (o *Object) CheckDelete(ctx context.Context) error {
	return o.withDelete(ctx, func(job apply.Job, d apply.DeleteRequest) error { return job.CheckDelete(ctx, d) })
}

// withDelete gathers what a delete needs, and calls act with it.
func (o *Object) withDelete(ctx context.Context, act func(apply.Job, apply.DeleteRequest) error) error {
	stored, err := o.Stored()
	if err != nil {
		return err
	}
	uid := object.UID(stored.Live)
	holder, isAdopted := o.run.Record.Adopted.Get(run.Adoption{By: o.req.URN, UID: uid})
	if !o.isPatch() && o.run.Record.Resumed.Has(uid) || isAdopted && holder != stored.Holder {
		return resource.ErrNotReplaced
	}
	d, successor := o.deleteRequest(ctx, stored)
	job, err := o.job(stored.Memory.Declared, stored)
	if err == nil {
		err = o.run.ConfirmCluster(ctx, stored)
	}
	if err == nil {
		job.Report = redacting{job.Report, successor.Redactor}
		err = act(job, d)
	}
	if err != nil {
		o.run.Record.Removals.Delete(object.RefOf(stored.Live))
	}
	if err = o.run.AfterDelete(o.req, err); err != nil && d.Successor != nil {
		return errors.New(successor.Redactor.Redact(err.Error()))
	}
	return err
}

// deleteRequest says what the rest of the run means for the delete. It also returns the declaration of the replacement, if one is to follow.
func (o *Object) deleteRequest(ctx context.Context, stored state.State) (d apply.DeleteRequest, successor run.Declaration) {
	d = apply.DeleteRequest{Stored: stored.Live, Last: stored.Memory, Guard: o.run.Settings.DeleteGuard}
	if o.isPatch() {
		return d, successor
	}
	record, ref := &o.run.Record, object.RefOf(stored.Live)
	record.Removals.Put(ref, object.UID(stored.Live))
	d.Wanted, d.WantedFlag = o.run.IsWanted(ctx, ref), o.run.WantedFlag()

	var own run.Declaration
	if next, declared := record.Objects.Get(o.req.URN); declared {
		own, _ = record.Declared.Get(next)
		d.Replaced = next != ref || record.Creations.Has(next) // an interrupted run may have made the replacement
	}
	same, _ := record.Declared.Get(ref)
	switch {
	case own.Awaited != nil && own.URN == o.req.URN:
		successor = own
	case same.Awaited == nil:
	case same.URN == o.req.URN || record.Diffed.Has(same.URN): // a List's item, or a resource that an alias has renamed
		successor = same
	default: // a new resource whose create the engine has skipped, because one that it depends on has failed
		d.Wanted = true
	}
	if successor.Awaited == nil {
		d.Needed = o.run.Needs(ctx, o.req.URN, stored)
	} else {
		d.Replaced = true
	}
	if !doc.HasUnknown(successor.Awaited) {
		d.Successor = successor.Awaited
	}
	if plan.Cascades(ref) {
		d.Cascade = func(ctx context.Context, live doc.Object) plan.Cascade {
			return o.run.Cascade(ctx, o.req, live, d.Guard.For(live, stored.Memory.Declared))
		}
	}
	return d, successor
}

// redacting keeps a replacement's secrets, which the request for the delete does not have, out of the warnings.
type redacting struct {
	report.Reporter
	secrets wire.Redactor
}

func (r redacting) Warn(text string)   { r.Reporter.Warn(r.secrets.Redact(text)) }
func (r redacting) Status(text string) { r.Reporter.Status(r.secrets.Redact(text)) }
