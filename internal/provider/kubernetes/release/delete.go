package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"tenon/internal/doc"
	helmrelease "tenon/internal/helm/release"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/report"
	"tenon/internal/kube/state"
	"tenon/internal/memo"
	"tenon/internal/provider/kubernetes/resource"
	"tenon/internal/provider/kubernetes/run"
)

// Delete implements resource.Resource.
func (r Release) Delete(ctx context.Context) error {
	stored, err := state.DecodeRelease(r.req.Outputs.Object)
	if err != nil {
		return err
	}
	r.run.Record.Diffed.Add(r.req.URN) // for --replace the engine asks for no diff, and the successor must not count as a new resource
	h, last, err := r.findStored(ctx, stored)
	switch {
	case err != nil || last == nil:
	case r.run.Record.Resumed.Has(instanceOf(h, last)):
		return resource.ErrNotReplaced
	case last.AdoptedAfter(stored.Status.Revision):
		r.req.Log.Info("another resource has adopted the release, so it is not uninstalled")
	case isNamesake(h, last, stored):
		r.req.Log.Warn(namesakeReason + ", so that one is not uninstalled")
	default:
		if err = cmp.Or(r.checkUnwanted(ctx, h, last), r.checkSuccessor(ctx)); err == nil {
			h.Replaced = r.run.Record.Objects.Has(r.req.URN)
			ctx, explain := r.limit(ctx)
			err = explain(h.Uninstall(ctx, last))
		}
	}
	return r.run.AfterDelete(r.req, err)
}

// checkCascade warns of what would be lost with a Namespace or a CRD of the release, or returns the delete guard's refusal.
func (r Release) checkCascade(ctx context.Context, live doc.Object, staying []object.Ref) error {
	for _, ref := range staying {
		r.run.Record.Declared.PutFirst(ref, run.Declaration{URN: r.req.URN})
	}
	return r.run.CheckCascade(ctx, r.req, live)
}

// isDeclared reports whether the program has a resource, other than a Release, for the object.
func (r Release) isDeclared(ref object.Ref) bool {
	other, declared := r.run.Record.Declared.Get(ref)
	return declared && other.URN.Type() != r.req.URN.Type() && other.Awaited == nil
}

// When a resource is renamed with no alias, the engine creates the new one, which fails, and with
// --continue-on-error goes on to delete the old one. The rest of this file has that delete refused.

// keyOf names a release in the run's record, as if it were an object.
func keyOf(namespace, name string) object.Ref {
	return object.Ref{GroupKind: schema.GroupKind{Group: "helm.sh", Kind: "Release"}, Namespace: namespace, Name: name}
}

// noteAwaited records the release, and whether its create is still to come.
func (r Release) noteAwaited(in releaseInputs, awaited bool) {
	declaration := run.Declaration{URN: r.req.URN}
	var rendered memo.Memo[struct{}, []object.Ref]
	r.run.Record.Releases.Put(r.req.URN, run.Release{
		Awaited: awaited,
		Objects: func(ctx context.Context) []object.Ref {
			refs, _ := rendered.Get(struct{}{}, func() ([]object.Ref, error) { return r.awaitedObjects(ctx, in), nil })
			return refs
		},
		Try: func(ctx context.Context) error { return r.try(ctx, in) },
		TakeBack: func(ctx context.Context, declared doc.Object, log report.Reporter) error {
			return r.takeBack(ctx, in, declared, log)
		},
	})
	r.run.Record.Objects.Put(r.req.URN, keyOf(in.Namespace, in.Name))
	if awaited {
		declaration.Awaited = r.req.News.Object
	}
	r.run.Record.Declared.Put(keyOf(in.Namespace, in.Name), declaration)
}

// checkUnwanted returns an error if the program wants the release, or one of its objects, under a resource that was not created.
func (r Release) checkUnwanted(ctx context.Context, h helmrelease.Release, last *helmrelease.Revision) error {
	key := keyOf(h.Namespace, h.Name)
	other, _ := r.run.Record.Declared.Get(key)
	if other.URN == r.req.URN && other.Awaited == nil { // any failure that the run has noted is this resource's own
		return nil
	}
	// The engine skips a create whose dependency has failed. A resource that it has diffed is being replaced, under an alias.
	skipped := other.Awaited != nil && other.URN != r.req.URN && !r.run.Record.Diffed.Has(other.URN)
	if skipped || r.run.Record.FailedCreates.Has(key) {
		return errors.New(plan.WantedReason)
	} else if err := r.checkUnflagged(ctx, h, last); err != nil {
		return err
	}
	objects, _ := last.Objects() // the uninstall reports a manifest that cannot be read
	for _, ref := range h.Refs(objects) {
		other, _ := r.run.Record.Declared.Get(ref)
		if r.run.IsWanted(ctx, ref) || other.Awaited != nil && !r.run.Record.Diffed.Has(other.URN) {
			return fmt.Errorf("one of its objects is a %s, and %s", ref.Kind, plan.WantedReason)
		}
	}
	return nil
}

// checkUnflagged returns an error if another provider of the run has failed to create the release, or one of its objects.
func (r Release) checkUnflagged(ctx context.Context, h helmrelease.Release, last *helmrelease.Revision) error {
	gvk, ref, isOnCluster := h.RecordOf(last.Number())
	if !isOnCluster {
		return nil
	}
	record, err := r.run.Job(r.req.Log).Find(ctx, gvk, ref)
	switch {
	case err != nil:
		return fmt.Errorf("it is not uninstalled, because Helm's record could not be read: %w", err)
	case r.run.WantedFlag().IsOn(record):
		return errors.New(plan.WantedReason)
	}
	return nil
}
