package release

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"helm.sh/helm/v4/pkg/action"
	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	"helm.sh/helm/v4/pkg/storage/driver"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	helmplan "tenon/internal/helm/plan"
	"tenon/internal/helm/render"
	"tenon/internal/kube/apply"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

// A remover deletes a release's objects, except for those that somebody else has now.
type remover struct {
	*session
	// spared holds the objects that must not be deleted, and checked those that BeforeDelete has let go.
	spared, checked map[object.Ref]bool
	// unremoved holds the objects that an uninstall has read and has yet to delete.
	unremoved map[object.Ref]found
}

func (s *session) remover() *remover {
	return &remover{session: s, spared: map[object.Ref]bool{}, checked: map[object.Ref]bool{}, unremoved: map[object.Ref]found{}}
}

// Uninstall removes the release, whose newest revision is last, with its history. One that is gone is no error.
func (r Release) Uninstall(ctx context.Context, last *Revision) error {
	// Nothing but hooks is sent, so no error can quote another object.
	find := func(seen []manifest.Document) render.Secrets { return r.secretsOf(ctx, last, fetch.Chart{}, seen) }
	s := r.begin(ctx, last, &masker{isTemplated: helmplan.IsHook, find: find})
	c, rec := &client{remover: s.remover()}, &recorder{}
	cfg, err := c.open(rec)
	if err != nil {
		return err
	}
	uninstall := action.NewUninstall(cfg)
	if last.Exists() {
		if rec.beforePurge, err = c.prepareUninstall(last); err != nil {
			return s.fail(err)
		}
	}
	if uninstall.DisableHooks = len(c.spared) > 0; uninstall.DisableHooks && slices.ContainsFunc(last.record.Hooks, isDeleteHook) {
		s.Report.Warn("the chart's delete hooks are not run, because objects of the release live on under another owner")
	}
	uninstall.WaitStrategy, uninstall.Timeout, uninstall.DeletionPropagation = r.Options.waitStrategy(), r.Options.timeout(), "background"
	if _, err = uninstall.Run(r.Name); errors.Is(err, driver.ErrReleaseNotFound) {
		return nil
	}
	return s.fail(c.withCauses(err))
}

// prepareUninstall reads the release's objects and settles which of them go. It returns the uninstall's last step.
func (r *remover) prepareUninstall(last *Revision) (finish func() error, err error) {
	existing, kept, err := r.readUninstalled(last)
	if err != nil {
		return nil, err
	}
	going := slices.DeleteFunc(slices.Clone(existing), found.OutlivesUninstall)
	for _, f := range going {
		r.unremoved[f.Ref] = f
	}
	r.spare(existing, nil)
	return func() error {
		// Helm deletes only what the newest manifest has, which after a failed upgrade is not all.
		slices.Reverse(going)
		if err := r.remove(r.ctx, slices.DeleteFunc(going, func(f found) bool { return r.unremoved[f.Ref].live == nil })); err != nil {
			return err
		}
		return r.disown(r.ctx, existing)
	}, r.checkDeletes(r.ctx, going, kept)
}

// readUninstalled returns those of the release's objects that exist, and all that its manifest asks Helm to leave.
func (r *remover) readUninstalled(last *Revision) (existing []found, kept []object.Ref, err error) {
	p, err := r.pastOf(last)
	if err != nil {
		return nil, nil, err
	}
	for _, f := range r.readEach(r.ctx, helmplan.Merged(r.place(r.objectsOf(slices.Concat([]*Revision{last, p.base}, p.attempts)...)))) {
		isKept := f.OutlivesUninstall()
		if f.err != nil && (!isKept || !cluster.FaultOf(f.err).Forbidden()) { // Helm needs no permission to read what it keeps
			return nil, nil, fmt.Errorf("%s could not be read: %w", f.Ref, f.err)
		}
		if isKept {
			kept = append(kept, f.Ref)
		}
		if f.live != nil {
			existing = append(existing, f)
		}
	}
	return existing, kept, nil
}

func livesOf(objects []found) []doc.Object {
	lives := make([]doc.Object, len(objects))
	for i, f := range objects {
		lives[i] = f.live
	}
	return lives
}

// spare notes and reports those of the objects that must stay, because they have moved or are wanted elsewhere.
func (r *remover) spare(objects []found, wanted []object.Ref) {
	spared := r.rules().Spare(livesOf(objects), wanted)
	var moved, declared []object.Ref
	for _, f := range objects {
		ref := f.liveRef()
		switch reason, isSpared := spared[ref]; {
		case !isSpared:
			continue
		case reason != ref:
			r.Report.Warn(fmt.Sprintf("%s is not deleted, because %s would go with it. Nothing manages it now", ref, reason))
		case r.rules().HasMoved(f.live):
			moved = append(moved, ref)
		default:
			declared = append(declared, ref)
		}
		r.spared[ref] = true
	}
	if moved != nil {
		r.Report.Info(notDeleted(moved, "another resource or release now has"))
	}
	if declared != nil {
		r.Report.Warn(notDeleted(declared, "another resource of the program declares") + ". Nothing manages such an object until that resource takes it over")
	}
}

// notDeleted is one sentence about any number of objects. Their pronoun follows the reason.
func notDeleted(refs []object.Ref, reason string) string {
	if len(refs) == 1 {
		return fmt.Sprintf("%s is not deleted, because %s it", refs[0], reason)
	}
	return fmt.Sprintf("%s and %d more are not deleted, because %s them", refs[0], len(refs)-1, reason)
}

// disown takes the release's marks off the objects that have moved to a resource, or go back to one.
func (r *remover) disown(ctx context.Context, objects []found) error {
	for _, f := range objects {
		if patch := r.rules().DisownPatch(f.member, f.live); patch != nil {
			if err := r.merge(ctx, f, patch); err != nil {
				return err
			}
		}
	}
	return nil
}

func isDeleteHook(h *releasev1.Hook) bool {
	return slices.Contains(h.Events, releasev1.HookPreDelete) || slices.Contains(h.Events, releasev1.HookPostDelete)
}

// delete removes objects at the SDK's request. An uninstall has read them already.
func (r *remover) delete(ctx context.Context, members []member) error {
	objects := r.readSome(ctx, members, func(m member) bool { return helmplan.IsHook(m.Rendered) || r.unremoved[m.Ref].live == nil })
	for i, f := range objects {
		if f.err != nil {
			return fmt.Errorf("%s could not be read: %w", f.Ref, f.err)
		}
		if known := r.unremoved[f.Ref]; known.live != nil && !helmplan.IsHook(f.Rendered) {
			objects[i] = known
			delete(r.unremoved, f.Ref)
		}
	}
	objects = slices.DeleteFunc(objects, func(f found) bool { return f.live == nil })
	if err := r.checkDeletes(ctx, objects, nil); err != nil {
		return err
	}
	return r.remove(ctx, objects)
}

// remove carries out the plan for deleting each of the objects. A hook has none of Helm's marks, so it goes by its name.
func (r *remover) remove(ctx context.Context, objects []found) error {
	// Kubernetes applies a ClusterRole's aggregated rules whenever a role goes, and that would make it again just after its own delete.
	for _, f := range objects {
		if f.live["aggregationRule"] != nil && r.goes(f) {
			_ = r.merge(ctx, f, doc.Object{"aggregationRule": nil, "metadata": doc.Object{"uid": object.UID(f.live)}}) // it is deleted all the same
		}
	}
	return kindByKind(objects, func(_ int, f found) (err error) {
		switch {
		case r.spared[f.liveRef()]:
		case helmplan.IsHook(f.Rendered):
			_, err = r.job(f.member, apply.ClientSide{}).Discard(ctx, f.live, metav1.DeletePropagationBackground)
		default:
			_, err = r.job(f.member, apply.ClientSide{}).Delete(ctx, apply.DeleteRequest{Stored: f.live, Replaced: r.Replaced})
		}
		if err != nil {
			return fmt.Errorf("%s: %w", f.liveRef(), err)
		}
		return nil
	})
}

// readDropped returns those dropped objects that exist, and are the release's to let go of.
func (r *remover) readDropped(ctx context.Context, t helmplan.Transition) ([]found, error) {
	existing, err := r.read(ctx, t.Dropped)
	return slices.DeleteFunc(existing, func(f found) bool { return !t.LetsGo(f.member, f.live) }), err
}

// spareDropped is spare for the objects that an upgrade drops.
func (r *remover) spareDropped(ctx context.Context, objects []found) {
	var refs []object.Ref
	for _, f := range objects {
		if r.goes(f) {
			refs = append(refs, f.liveRef())
		}
	}
	if refs != nil {
		refs = r.Wanted(ctx, refs)
	}
	r.spare(objects, refs)
}

// deleteDropped deletes the objects that the release no longer has, once the others are written. A rollback spares those that the upgrade has taken over.
func (r *remover) deleteDropped(ctx context.Context, t helmplan.Transition, written []Finding, taken map[object.Ref]bool) error {
	existing, err := r.readDropped(ctx, t)
	if err != nil && !cluster.FaultOf(err).Forbidden() {
		return err
	} else if err != nil {
		r.Report.Warn(fmt.Sprintf("an object that the release no longer has is not deleted: %v", err))
	}
	existing = slices.DeleteFunc(existing, func(f found) bool { // two API groups can serve one object
		return slices.ContainsFunc(written, func(w Finding) bool { return object.UID(w.answer) == object.UID(f.live) })
	})
	maps.Copy(r.spared, taken)
	r.spareDropped(ctx, existing)
	// An upgrade has checked most of these already, but a rollback has not.
	if err := r.checkDeletes(ctx, existing, helmplan.Refs(t.Target)); err != nil {
		return err
	}
	if err := r.disown(ctx, existing); err != nil {
		return err
	}
	var failed []error
	for _, f := range existing {
		if err := r.remove(ctx, []found{f}); cluster.FaultOf(err).Forbidden() { // Helm 3 goes on too
			r.Report.Warn(fmt.Sprintf("an object that the release no longer has is not deleted: %v", err))
		} else {
			failed = append(failed, err)
		}
	}
	return errors.Join(failed...)
}

// goes reports whether the plan for an object that the release lets go of is to delete it.
func (r *remover) goes(f found) bool {
	p := plan.Delete(plan.DeleteInput{Scope: plan.InRelease(r.ID()), Stored: f.live, Live: f.live})
	return !r.spared[f.liveRef()] && (helmplan.IsHook(f.Rendered) || p.Outcome == plan.RemoveObject && !r.rules().HasMoved(f.live))
}

// checkDeletes calls BeforeDelete, once, for each Namespace and CRD among the objects that would be deleted.
func (r *remover) checkDeletes(ctx context.Context, objects []found, staying []object.Ref) error {
	for _, f := range objects {
		if !plan.Cascades(f.Ref) || r.checked[f.Ref] || !r.goes(f) {
			continue
		}
		if err := r.BeforeDelete(ctx, f.live, staying); err != nil {
			return err
		}
		r.checked[f.Ref] = true
	}
	return nil
}

// checkDropped is checkDeletes for the objects that a transition drops. An upgrade calls it before
// the new revision is stored, so a refusal changes nothing.
func (r *remover) checkDropped(ctx context.Context, t helmplan.Transition) error {
	t.Dropped = slices.DeleteFunc(slices.Clone(t.Dropped), func(m member) bool { return !plan.Cascades(m.Ref) })
	existing, err := r.readDropped(ctx, t)
	if err != nil {
		return err
	}
	return r.checkDeletes(ctx, existing, helmplan.Refs(t.Target))
}
