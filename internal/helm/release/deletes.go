package release

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"helm.sh/helm/v4/pkg/action"
	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	"helm.sh/helm/v4/pkg/storage/driver"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	"tenon/internal/helm/render"
	"tenon/internal/kube/apply"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

// Uninstall removes the release, whose newest revision is last, with its history. One that is gone is no error.
func (r Release) Uninstall(ctx context.Context, last *Revision) error {
	// Nothing but hooks is sent, so no error can quote another object.
	op, err := r.begin(ctx, last, isHook, func(seen []manifest.Document) render.Secrets { return r.secretsOf(ctx, last, fetch.Chart{}, seen) })
	if err != nil {
		return err
	}
	op.sdkReader = nil // the SDK then leaves it to Delete to tell whose an object is
	uninstall := action.NewUninstall(op.cfg)
	if last.Exists() {
		if uninstall.DisableHooks, err = op.prepareUninstall(last); err != nil {
			return op.fail(err)
		}
	}
	uninstall.WaitStrategy, uninstall.Timeout, uninstall.DeletionPropagation = r.Options.waitStrategy(), r.Options.timeout(), "background"
	if _, err = uninstall.Run(r.Name); errors.Is(err, driver.ErrReleaseNotFound) {
		return nil
	}
	return op.fail(err)
}

// prepareUninstall reads the release's objects and settles which of them go. It reports whether some have moved to another owner.
func (op *operation) prepareUninstall(last *Revision) (moved bool, err error) {
	since, deployed, err := op.unfinished(last)
	if err != nil {
		return false, err
	}
	var existing, going []found
	var kept []object.Ref
	for _, f := range op.readEach(op.ctx, op.place(op.objectsOf(slices.Concat([]*Revision{last, deployed}, since)...))) {
		isKept := plan.HasKeepPolicy(f.rendered)
		if f.err != nil && (!isKept || !cluster.FaultOf(f.err).Forbidden()) { // Helm needs no permission to read what it keeps
			return false, fmt.Errorf("%s could not be read: %w", f.ref, f.err)
		}
		if isKept {
			kept = append(kept, f.ref)
		}
		if f.live != nil {
			if existing = append(existing, f); !isKept {
				going = append(going, f)
			}
		}
	}
	moved = op.spare(existing)
	if moved && slices.ContainsFunc(last.record.Hooks, isDeleteHook) {
		op.Report.Warn("the chart's delete hooks are not run, because objects of the release live on under another owner")
	}
	if err := op.checkDeletes(op.ctx, going, kept); err != nil {
		return false, err
	}
	for _, f := range going {
		op.doomed[f.ref] = f
	}
	op.beforePurge = func() error {
		// Helm deletes only what the newest manifest has, which after a failed upgrade is not all.
		slices.Reverse(going)
		if err := op.remove(op.ctx, slices.DeleteFunc(going, func(f found) bool { return op.doomed[f.ref].live == nil })); err != nil {
			return err
		}
		return op.disown(op.ctx, existing)
	}
	return moved, nil
}

func isDeleteHook(h *releasev1.Hook) bool {
	return slices.Contains(h.Events, releasev1.HookPreDelete) || slices.Contains(h.Events, releasev1.HookPostDelete)
}

// delete removes objects at the SDK's request. An uninstall has read them already.
func (op *operation) delete(ctx context.Context, members []member) error {
	objects := op.readSome(ctx, members, func(m member) bool { return isHook(m.rendered) || op.doomed[m.ref].live == nil })
	for i, f := range objects {
		if f.err != nil {
			return fmt.Errorf("%s could not be read: %w", f.ref, f.err)
		}
		if known := op.doomed[f.ref]; known.live != nil && !isHook(f.rendered) {
			objects[i] = known
			delete(op.doomed, f.ref)
		}
	}
	objects = slices.DeleteFunc(objects, func(f found) bool { return f.live == nil })
	if err := op.checkDeletes(ctx, objects, nil); err != nil {
		return err
	}
	return op.remove(ctx, objects)
}

// remove carries out the plan for deleting each of the objects. A hook has none of Helm's marks, so it goes by its name.
func (op *operation) remove(ctx context.Context, objects []found) error {
	return kindByKind(objects, func(_ int, f found) (err error) {
		switch {
		case op.spared[f.liveRef()]:
		case isHook(f.rendered):
			_, err = op.job(f.member, apply.ClientSide{}).Discard(ctx, f.live, metav1.DeletePropagationBackground)
		default:
			_, err = op.job(f.member, apply.ClientSide{}).Delete(ctx, apply.Doomed{Stored: f.live})
		}
		if err != nil {
			return fmt.Errorf("%s: %w", f.liveRef(), err)
		}
		return nil
	})
}

// readDropped returns those dropped objects that exist. What only an unfinished revision declared must have
// the release's marks too, since that revision may have failed just because somebody else has the object.
func (op *operation) readDropped(ctx context.Context, t transition) ([]found, error) {
	existing, err := op.read(ctx, t.dropped)
	return slices.DeleteFunc(existing, func(f found) bool { return t.base[f.ref] == nil && !op.owns(f.live) && !f.goesBack() }), err
}

// deleteDropped deletes the objects that the release no longer has, once the others are written.
func (op *operation) deleteDropped(ctx context.Context, t transition, written []Finding) error {
	existing, err := op.readDropped(ctx, t)
	if err != nil && !cluster.FaultOf(err).Forbidden() {
		return err
	} else if err != nil {
		op.Report.Warn(fmt.Sprintf("an object that the release no longer has is not deleted: %v", err))
	}
	existing = slices.DeleteFunc(existing, func(f found) bool { // two API groups can serve one object
		return slices.ContainsFunc(written, func(w Finding) bool { return object.UID(w.answer) == object.UID(f.live) })
	})
	op.spare(existing)
	for _, f := range existing {
		if op.taken[f.liveRef()] { // a rollback must not delete what was there before the upgrade
			op.spared[f.liveRef()] = true
		}
	}
	// An upgrade has checked most of these already, but a rollback has not.
	if err := op.checkDeletes(ctx, existing, refsOf(t.target)); err != nil {
		return err
	}
	if err := op.disown(ctx, existing); err != nil {
		return err
	}
	var failed []error
	for _, f := range existing {
		if err := op.remove(ctx, []found{f}); cluster.FaultOf(err).Forbidden() { // Helm 3 goes on too
			op.Report.Warn(fmt.Sprintf("an object that the release no longer has is not deleted: %v", err))
		} else {
			failed = append(failed, err)
		}
	}
	return errors.Join(failed...)
}

// goes reports whether the plan for an object that the release lets go of is to delete it.
func (op *operation) goes(f found) bool {
	p := plan.Delete(plan.DeleteInput{Scope: plan.InRelease(op.ID()), Stored: f.live, Live: f.live})
	return !op.spared[f.liveRef()] && (isHook(f.rendered) || p.Outcome == plan.RemoveObject && !op.hasMoved(f.live))
}

// checkDeletes calls BeforeDelete, once, for each Namespace and CRD among the objects that would be deleted.
func (op *operation) checkDeletes(ctx context.Context, objects []found, staying []object.Ref) error {
	for _, f := range objects {
		if !plan.Cascades(f.ref) || op.checked[f.ref] || !op.goes(f) {
			continue
		}
		if err := op.BeforeDelete(ctx, f.live, staying); err != nil {
			return err
		}
		op.checked[f.ref] = true
	}
	return nil
}

// checkDropped is checkDeletes for the objects that a transition drops. An upgrade calls it before
// the new revision is stored, so a refusal changes nothing.
func (op *operation) checkDropped(ctx context.Context, t transition) error {
	t.dropped = slices.DeleteFunc(slices.Clone(t.dropped), func(m member) bool { return !plan.Cascades(m.ref) })
	existing, err := op.readDropped(ctx, t)
	if err != nil {
		return err
	}
	return op.checkDeletes(ctx, existing, refsOf(t.target))
}

// owns reports whether an object has the marks by which Helm counts it to this release.
func (r Release) owns(live doc.Object) bool {
	return plan.HasHelmsLabel(live) && plan.ReleaseOf(live) == r.ID()
}
