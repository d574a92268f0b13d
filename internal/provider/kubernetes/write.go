package kubernetes

import (
	"context"
	"errors"
	"fmt"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"tenon/internal/doc"
	"tenon/internal/kube/apply"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/state"
)

// write is what a create and an update share: send, wait, and build the new state.
func (c *call) write(ctx context.Context, stored state.State, send func(apply.Job, doc.Object) (apply.Result, error)) (outcome, error) {
	declared := c.declared(stored)
	defer c.noteWrite(declared)
	if doc.HasUnknown(declared) {
		if !c.preview {
			return outcome{}, errors.New("an input is still unknown")
		}
		return c.guess(stored, declared)
	}
	if ref := object.RefOf(declared); ref.Namespace == "" && object.RefOf(stored.Live).Namespace != "" {
		doc.Set(declared, object.RefOf(stored.Live).Namespace, "metadata", "namespace")
	}

	job, err := c.job(declared, stored)
	var result apply.Result
	if err == nil {
		err = c.confirmCluster(ctx, stored)
	}
	if err == nil {
		result, err = send(job, declared)
	}
	if result.Live == nil {
		if c.preview && (err == nil || c.mayPassLater(err, job, declared)) {
			return c.guess(stored, declared)
		}
		return outcome{}, err
	}

	next := state.State{Live: result.Live, Memory: result.Memory, Holder: result.Holder, InitialAPIVersion: stored.InitialAPIVersion}
	next.Cluster = string(c.cluster.Identity())
	if result.Complete && err == nil {
		next.Held = next.Fingerprint()
	}
	if c.preview && stored.Live == nil && !job.Patch {
		delete(next.Live, "status") // what a dry run shows of it will not last
	}
	if !c.preview && err == nil {
		if next.Live, err = job.Await(ctx, result); err == nil {
			job.CheckBackends(ctx, next.Live)
		}
	}
	if errors.Is(err, apply.ErrNotReady) {
		err = fmt.Errorf("%w\nFix the cause and run `pulumi up` again. The annotation %s sets the limit, and %s skips the wait",
			err, plan.TimeoutAnnotation, plan.SkipAwaitAnnotation)
	}
	next.Unready = err != nil
	o, encodeErr := c.outcomeOf(next)
	return o, errors.Join(err, encodeErr)
}

// guess previews a write that the server cannot be asked about.
func (c *call) guess(stored state.State, declared doc.Object) (outcome, error) {
	stored.Live, stored.Memory.Declared = doc.Overlay(stored.Live, declared), declared
	return c.outcomeOf(stored)
}

func (c *call) outcomeOf(s state.State) (outcome, error) {
	if isNameless(c.news.Object) { // a name in __inputs would look, to the official provider, like one to remove
		s.Memory.Declared = doc.Clone(s.Memory.Declared)
		doc.Delete(s.Memory.Declared, "metadata", "name")
	}
	outputs, err := s.Encode()
	if err != nil {
		return outcome{}, err
	}
	return outcome{id: object.RefOf(s.Live).ID(), outputs: c.protect(outputs)}, nil
}

// mayPassLater reports whether a dry run's failure says nothing certain about
// the real write. It warns of those that the rest of the run does not explain.
func (c *call) mayPassLater(err error, job apply.Job, declared doc.Object) bool {
	_, clash := errors.AsType[*apply.ExistsError](err)
	absent := errors.Is(err, apply.ErrNotThereYet)
	switch {
	case job.FreshSchema && (absent || apply.IsInvalid(err)),
		absent && has(&c.creations, object.RefOf(declared)) && job.Patch,
		absent && c.createsNamespace(object.RefOf(declared).Namespace):
		return true
	case absent, clash, cluster.IsUnreachable(err), apierrors.IsForbidden(err),
		strings.Contains(err.Error(), "failed calling webhook"), strings.Contains(err.Error(), "does not support dry run"):
		c.log.Warn("the server could not confirm this change; as things stand, `pulumi up` would say: " + err.Error())
		return true
	}
	return false
}

func (c *call) createsNamespace(name string) bool {
	return has(&c.creations, object.RefOf(doc.Object{"apiVersion": "v1", "kind": "Namespace", "metadata": doc.Object{"name": name}}))
}
