package object

import (
	"context"
	"fmt"
	"slices"

	"tenon/internal/doc"
	"tenon/internal/kube/object"
	"tenon/internal/kube/packing"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/resize"
	"tenon/internal/kube/state"
	"tenon/internal/provider/kubernetes/resource"
)

// Read implements resource.Resource.
func (o *Object) Read(ctx context.Context, id string) (resource.Outcome, error) {
	stored, err := o.Stored()
	if err != nil {
		return resource.Outcome{}, err
	}
	if stored.Memory.Declared == nil && object.UID(stored.Live) == "" {
		return o.readNew(ctx, id)
	}
	out, err := o.refresh(ctx, stored)
	return o.run.AfterRefresh(o.req, id, out, err)
}

// reread brings the state up to the live object, and returns that. It returns nil if the object is gone.
func (o *Object) reread(ctx context.Context, stored *state.State, keepStubs bool) (doc.Object, error) {
	declared := stored.Memory.Declared
	job, err := o.job(declared, *stored)
	if err == nil {
		err = o.run.ConfirmCluster(ctx, *stored)
	}
	if err != nil {
		return nil, err
	}
	gvk := object.GVK(stored.Live)
	if declared["apiVersion"] != nil {
		gvk = object.GVK(declared)
	}
	live, err := job.Find(ctx, gvk, object.RefOf(stored.Live))
	if err == nil && (live == nil || object.UID(live) != object.UID(stored.Live)) {
		err = job.ConfirmAbsence(ctx)
	}
	if err != nil || live == nil {
		return nil, err
	}
	if served := doc.String(live, "apiVersion"); served != gvk.GroupVersion().String() {
		o.req.Log.Warn(fmt.Sprintf("%s is no longer served, so the object was read through %s: move the program to it", gvk.GroupVersion(), served))
	}
	if was := object.UID(stored.Live); was != "" && was != object.UID(live) && !resize.Replaces(live, was) {
		o.req.Log.Warn("the object was deleted and made again outside Pulumi; the resource now stands for the new one")
		stored.Memory.Taken, stored.Holder = stored.Memory.CarriedTo(live).Taken, object.Annotation(live, plan.HolderAnnotation)
	}
	// While the live schemas are those of the stubs, no plan needs them.
	seen := packing.Hide(live, stored.Live)
	if !keepStubs || !slices.Equal(packing.Stubs(seen), packing.Stubs(stored.Live)) || !stored.IsPacked() || !stored.Memory.AgreesWith(seen) {
		if *stored, _, err = o.unpack(*stored, nil, live); err != nil {
			return nil, err
		}
		seen = live
	}
	if stored.Memory, _, err = stored.Memory.Recover(live, job.Source.Token(object.RefOf(live))); err == nil {
		err = o.observe(ctx, stored, seen)
	}
	return live, err
}

func (o *Object) refresh(ctx context.Context, stored state.State) (resource.Outcome, error) {
	o.run.NoteStored(o.req, stored, o.scope(), inputSecrets(o.req.OldInputs))
	before, packs := stored, o.run.Settings.LeanState && packing.Stubs(o.req.OldInputs.Object) != nil || o.run.Settings.Trial
	live, err := o.reread(ctx, &stored, packs)
	if err != nil {
		return resource.Outcome{}, err
	} else if live == nil {
		return o.refreshAbsent(ctx, before)
	}
	if revision, isLater := stored.Memory.UnstoredRevision(live); isLater {
		stored.Memory.Restart.Revision = revision
	}
	declared := stored.Memory.Declared
	stored.Cluster = o.run.Here(ctx)

	// A refresh wipes the engine's record of a failed wait unless it fails too. An
	// object that was ready once is only reported: its next up has nothing to do.
	health, err := o.waiter(declared).Health(ctx, declared, live)
	switch {
	case health.EndsWait():
		stored.Unready = false
		o.warnIfUnhealthy(ctx, declared, live)
	case stored.Unready || stored.Memory.Inherited:
		err = fmt.Errorf("it is not ready: %s%s", health.Reason, o.howToRerun(declared, live))
	default:
		o.warnIfUnhealthy(ctx, declared, live)
	}
	if packs {
		stored = o.packOutputs(stored, o.req.OldInputs.Object, before)
	}
	return o.OutcomeOf(stored, o.run.SecretsWrittenTo(o.req, live, stored.Memory.Manager, before.Live)...), err
}
