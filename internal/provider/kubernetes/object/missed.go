package object

import (
	"context"

	"tenon/internal/doc"
	"tenon/internal/kube/apply"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/object"
	"tenon/internal/kube/state"
	"tenon/internal/provider/wire"
)

// A run that is killed in a wait leaves its write on the cluster and the old values in the state. If the program
// then goes back, it equals the state. This file finds such a write with no refresh, so that the update undoes it.

// missedWrite returns the changes that undo an interrupted run's write, for a program that equals its state.
func (o *Object) missedWrite(ctx context.Context, declared doc.Object, stored state.State) ([]wire.DiffEntry, error) {
	if !o.run.Record.Checked.Has(o.req.URN) || o.run.Cluster == nil { // a refresh checks nothing, and has just read the object
		return nil, nil
	} else if !o.run.Waits(declared) { // its write and the engine's save are a moment apart, which is not worth a listing in every run
		return nil, nil
	}
	ref := object.RefOf(stored.Live)
	neighbours, err := o.run.Cluster.SharedMetadata(ctx, cluster.Listing{GVK: object.GVK(declared), Namespace: ref.Namespace})
	hasSigns := stored.Memory.MayHaveMissedWrite(neighbours[ref.Name]) || apply.MayHaveUnstoredResize(stored.Live, neighbours[ref.Name])
	if cluster.FaultOf(err).Forbidden() || err == nil && hasSigns {
		var live doc.Object
		var entries []wire.DiffEntry
		if live, err = o.run.Job(o.req.Log).Find(ctx, object.GVK(declared), ref); err == nil {
			entries, err = o.missedResize(ctx, stored, live)
		}
		if entries != nil {
			return entries, nil
		} else if err == nil && stored.Memory.MayHaveMissedWrite(live) {
			return o.rollBack(ctx, declared, stored, live)
		}
	}
	if err != nil {
		o.run.Engine.Log("", o.req.Redactor).Warn("what an interrupted run may have written could not be looked for: " + err.Error())
	}
	return nil, ctx.Err()
}

// rollBack plans from the live object. Nobody has asked to undo what others have changed, so the update leaves that.
func (o *Object) rollBack(ctx context.Context, declared doc.Object, stored state.State, live doc.Object) (entries []wire.DiffEntry, err error) {
	if stored, _, err = o.unpack(stored, nil, live); err != nil {
		return nil, err
	}
	if stored.Memory, _, err = stored.Memory.Recover(live, o.run.Source(o.req).Token(object.RefOf(live))); err == nil {
		err = o.observe(ctx, &stored, live)
	}
	if err != nil {
		return nil, err
	}
	o.run.Record.Rollbacks.Add(o.token())
	if entries, err = o.planned(ctx, declared, stored); len(entries) > 0 {
		o.req.Log.Info("an interrupted run has changed the object, so this update puts back what the program declares")
	}
	return entries, err
}

// token identifies the resource and, in a List, the item.
func (o *Object) token() string { return o.run.Source(o.req).Token(object.RefOf(o.req.Outputs.Object)) }
