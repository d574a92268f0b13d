package object

import (
	"context"
	"errors"
	"fmt"

	"tenon/internal/doc"
	"tenon/internal/kube/apply"
	"tenon/internal/kube/await"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/state"
	"tenon/internal/provider/kubernetes/resource"
)

// write is what a create and an update share: send, wait, and build the new state.
func (o *Object) write(ctx context.Context, before state.State, send func(apply.Job, doc.Object, state.State) (apply.Result, error)) (resource.Outcome, error) {
	stored, declared, err := o.unpack(before, o.Declared(before), o.respelled(ctx, before))
	if err != nil {
		return resource.Outcome{}, err
	}
	defer o.run.NoteWrite(declared)
	if doc.HasUnknown(declared) {
		if !o.req.Preview {
			return resource.Outcome{}, errors.New("an input is still unknown")
		}
		o.foresee(ctx, stored, declared)
		o.reportWrite(ctx, stored, declared, apply.Result{}, nil)
		return o.guess(stored, declared), nil
	}
	if ref := object.RefOf(declared); ref.Namespace == "" && object.RefOf(stored.Live).Namespace != "" {
		doc.Set(declared, object.RefOf(stored.Live).Namespace, "metadata", "namespace")
	}

	job, err := o.job(declared, stored)
	var result apply.Result
	if err == nil {
		err = o.run.ConfirmCluster(ctx, stored)
	}
	if err == nil {
		o.run.PrefetchHere()
		result, err = send(job, declared, stored)
	}
	if result.Live == nil {
		if o.req.Preview && (err == nil || o.mayPassLater(err, job, declared)) {
			o.reportWrite(ctx, stored, declared, result, err)
			return o.guess(stored, declared), nil
		}
		return resource.Outcome{}, err
	}

	o.reportWrite(ctx, stored, declared, result, nil)
	next := state.State{Live: result.Live, Memory: result.Memory, Holder: result.Holder, InitialAPIVersion: stored.InitialAPIVersion}
	next.Cluster = o.run.Here(ctx)
	if result.Complete && err == nil {
		next.FieldsDigest = next.Fingerprint()
	}
	if o.req.Preview && stored.Live == nil && !o.isPatch() {
		delete(next.Live, "status") // what a dry run shows of it will not last
	}
	if !o.req.Preview && err == nil {
		err = o.await(ctx, result, &next)
	}
	if !o.req.Preview && !o.isPatch() {
		o.run.FinishWhenStored(o.req, declared, next.Live)
	}
	next.Unready = err != nil
	return o.OutcomeOf(o.packOutputs(next, o.req.News.Object, before), o.run.SecretsWrittenTo(o.req, next.Live, next.Memory.Manager, stored.Live, declared)...), err
}

// foresee warns, in the preview of an update with unknown inputs, of what it would overwrite.
func (o *Object) foresee(ctx context.Context, stored state.State, declared doc.Object) {
	if stored.Live == nil || o.run.ConfirmCluster(ctx, stored) != nil {
		return
	}
	job, err := o.job(declared, stored)
	if err == nil {
		err = job.Foresee(ctx, declared, stored.Memory)
	}
	if err != nil {
		o.req.Log.Warn("the object could not be read, so this preview may not name all that the update overwrites: " + err.Error())
	}
}

// guess previews a write that the server cannot be asked about.
func (o *Object) guess(stored state.State, declared doc.Object) resource.Outcome {
	stored.Live, stored.Memory.Declared = doc.Overlay(stored.Live, declared), declared
	return o.OutcomeOf(o.packOutputs(stored, o.req.News.Object, stored))
}

// await waits until a written object is ready, and brings the state up to the last copy that it saw.
func (o *Object) await(ctx context.Context, written apply.Result, next *state.State) error {
	waiter := o.waiter(written.Memory.Declared)
	live, err := waiter.Ready(ctx, written.Resource, written.Memory.Declared, written.Live)
	if observeErr := o.observe(ctx, next, live); observeErr != nil && err == nil {
		o.req.Log.Warn("it is ready, but its outputs are those from before the wait: " + observeErr.Error())
	}
	switch {
	case err == nil:
		waiter.CheckBackends(ctx, live)
		o.noteWritten(ctx, written.Memory.Declared, live)
	case errors.Is(err, await.ErrFailed):
		err = fmt.Errorf("%w%s", err, o.howToRerun(written.Memory.Declared, live))
	case errors.Is(err, await.ErrNotReady):
		err = fmt.Errorf("%w\nFix the cause and run `pulumi up` again. The annotation %s sets the limit, and %s skips the wait",
			err, plan.TimeoutAnnotation, plan.SkipAwaitAnnotation)
	}
	return err
}

// mayPassLater reports whether a dry run's failure says nothing certain about
// the real write. It warns of those that the rest of the run does not explain.
func (o *Object) mayPassLater(err error, job apply.Job, declared doc.Object) bool {
	_, clash := errors.AsType[*apply.ExistsError](err)
	absent := errors.Is(err, cluster.ErrNotThereYet)
	move, isMove := errors.AsType[unaskedMove](err)
	switch fault := cluster.FaultOf(err); {
	case isMove && (move.isSure || !move.isFirst):
		return !move.isFirst
	case job.FreshSchema && (absent || fault.BadContent()),
		absent && o.run.Record.Creations.Has(object.RefOf(declared)) && o.isPatch(),
		absent && o.createsNamespace(object.RefOf(declared).Namespace):
		return true
	case absent, clash, fault.Offline(), fault.Forbidden(), fault == cluster.WebhookDown, fault == cluster.NoDryRun:
		o.req.Log.Warn("the server could not confirm this change; as things stand, `pulumi up` would say: " + err.Error())
		return true
	}
	return false
}

func (o *Object) createsNamespace(name string) bool {
	return o.run.Record.Creations.Has(object.Ref{GroupKind: kinds.Namespace, Name: name})
}
