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
func (o *Object) write(ctx context.Context, stored state.State, send func(apply.Job, doc.Object) (apply.Result, error)) (resource.Outcome, error) {
	declared := o.Declared(stored)
	defer o.run.NoteWrite(declared)
	if doc.HasUnknown(declared) {
		if !o.req.Preview {
			return resource.Outcome{}, errors.New("an input is still unknown")
		}
		return o.guess(stored, declared)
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
		result, err = send(job, declared)
	}
	if result.Live == nil {
		if o.req.Preview && (err == nil || o.mayPassLater(err, job, declared)) {
			return o.guess(stored, declared)
		}
		return resource.Outcome{}, err
	}

	next := state.State{Live: result.Live, Memory: result.Memory, Holder: result.Holder, InitialAPIVersion: stored.InitialAPIVersion}
	next.Cluster = o.run.Here(ctx)
	if result.Complete && err == nil {
		next.FieldsDigest = next.Fingerprint()
	}
	if o.req.Preview && stored.Live == nil && !o.isPatch() {
		delete(next.Live, "status") // what a dry run shows of it will not last
	}
	if !o.req.Preview && err == nil {
		if next.Live, err = o.waiter(declared).Ready(ctx, result.Resource, result.Memory.Declared, result.Live); err == nil {
			o.waiter(declared).CheckBackends(ctx, next.Live)
		}
	}
	if errors.Is(err, await.ErrNotReady) {
		err = fmt.Errorf("%w\nFix the cause and run `pulumi up` again. The annotation %s sets the limit, and %s skips the wait",
			err, plan.TimeoutAnnotation, plan.SkipAwaitAnnotation)
	}
	next.Unready = err != nil
	out, encodeErr := o.OutcomeOf(next)
	return out, errors.Join(err, encodeErr)
}

// guess previews a write that the server cannot be asked about.
func (o *Object) guess(stored state.State, declared doc.Object) (resource.Outcome, error) {
	stored.Live, stored.Memory.Declared = doc.Overlay(stored.Live, declared), declared
	return o.OutcomeOf(stored)
}

// OutcomeOf encodes a state, with its secrets marked.
func (o *Object) OutcomeOf(s state.State) (resource.Outcome, error) {
	if isNameless(o.req.News.Object) { // a name in __inputs would look, to the official provider, like one to remove
		s.Memory.Declared = doc.Clone(s.Memory.Declared)
		doc.Delete(s.Memory.Declared, "metadata", "name")
	}
	outputs, err := s.Encode()
	if err != nil {
		return resource.Outcome{}, err
	}
	return resource.Outcome{ID: object.RefOf(s.Live).ID(), Outputs: o.protect(outputs)}, nil
}

// mayPassLater reports whether a dry run's failure says nothing certain about
// the real write. It warns of those that the rest of the run does not explain.
func (o *Object) mayPassLater(err error, job apply.Job, declared doc.Object) bool {
	_, clash := errors.AsType[*apply.ExistsError](err)
	absent := errors.Is(err, apply.ErrNotThereYet)
	switch fault := cluster.FaultOf(err); {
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
