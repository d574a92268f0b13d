package release

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/action"
	"helm.sh/helm/v4/pkg/kube"
	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	"helm.sh/helm/v4/pkg/storage/driver"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/cli-runtime/pkg/resource"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	"tenon/internal/helm/render"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

// Uninstall removes the release, whose newest revision is last, with its history. One that is gone is no error.
func (r Release) Uninstall(ctx context.Context, last *Revision) error {
	isHook := func(obj doc.Object) bool { return object.Annotation(obj, render.HookAnnotation) != "" } // nothing else is sent
	op, err := r.begin(ctx, isHook, func(seen []manifest.Document) render.Secrets { return r.secretsOf(ctx, last, fetch.Chart{}, seen) })
	if err != nil {
		return err
	}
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
	objects := op.objectsOf(slices.Concat([]*Revision{last, deployed}, since)...)
	going := op.place(slices.DeleteFunc(slices.Clone(objects), func(d manifest.Document) bool { return !isNotKept(d.Object) }))
	kept := op.place(slices.DeleteFunc(objects, func(d manifest.Document) bool { return isNotKept(d.Object) }))
	existing, err := op.read(going)
	if err != nil {
		return false, err
	}
	for _, o := range kept {
		f, err := op.read([]id{o})
		if err != nil && !cluster.FaultOf(err).Forbidden() { // Helm needs no permission to read these
			return false, err
		}
		existing = append(existing, f...)
	}
	moved = op.spare(existing)
	if moved && slices.ContainsFunc(last.record.Hooks, isDeleteHook) {
		op.Report.Warn("the chart's delete hooks are not run, because objects of the release live on under another owner")
	}
	going = slices.DeleteFunc(going, op.isSpared)
	if err := op.checkDeletes(going, refsOf(kept), op.owns); err != nil {
		return false, err
	}
	newest := op.Refs(op.objectsOf(last))
	op.beforePurge = func() error {
		// Helm deletes only what the newest manifest has, which after a failed upgrade is not all.
		for _, f := range slices.Backward(existing) {
			if ref := f.ref(); !slices.Contains(newest, ref) && !op.spared[ref] && op.owns(f.live) && isNotKept(f.live) {
				if _, err := f.resource.Delete(op.ctx, f.live, metav1.DeletePropagationBackground, false); err != nil {
					return fmt.Errorf("%s: %w", ref, err)
				}
				op.deleted[ref] = true
			}
		}
		if err := op.checkGone(going); err != nil {
			return err
		}
		return op.disown(existing)
	}
	return moved, nil
}

func isDeleteHook(h *releasev1.Hook) bool {
	return slices.Contains(h.Events, releasev1.HookPreDelete) || slices.Contains(h.Events, releasev1.HookPostDelete)
}

// checkGone looks at the objects that an uninstall has not deleted. Helm passes over one that it
// cannot read, and would then delete the record, which is all that leads to that object.
func (op *operation) checkGone(objects []id) error {
	for _, o := range objects {
		if op.deleted[o.ref] || op.deleted[object.Ref{GroupKind: o.ref.GroupKind, Name: o.ref.Name}] {
			continue
		}
		switch _, live, err := op.Cluster.Find(op.ctx, o.gvk, o.ref); {
		case err != nil:
			return fmt.Errorf("%s may still exist: %w", o.ref, err)
		case live == nil || object.Terminating(live):
		case op.owns(live) && object.Annotation(live, kube.ResourcePolicyAnno) == "":
			return fmt.Errorf("%s could not be read, so it was not deleted: run the command again", object.RefOf(live))
		default:
			op.Report.Warn(fmt.Sprintf("%s is not deleted, because its labels or annotations no longer give it to this release", object.RefOf(live)))
		}
	}
	return nil
}

// checkUpgrade checks what an upgrade will delete. It runs before the new revision is stored, so a refusal changes nothing.
func (op *operation) checkUpgrade(next *Revision) error {
	after, _ := next.Objects() // the SDK has read it already
	return op.checkDropped(after)
}

// checkDropped checks the objects that an upgrade to the given ones would delete.
func (op *operation) checkDropped(after []manifest.Document) error {
	base, err := op.cfg.Releases.Deployed(op.Name) // Helm compares with this revision, if there is one
	if errors.Is(err, driver.ErrNoDeployedReleases) {
		base, err = op.cfg.Releases.Last(op.Name)
	}
	if err != nil {
		return err
	}
	before, _ := (&Revision{base.(*releasev1.Release)}).Objects()
	staying := op.Refs(after)
	dropped := slices.DeleteFunc(op.place(before), func(o id) bool { return slices.Contains(staying, o.ref) })
	return op.checkDeletes(dropped, staying, func(live doc.Object) bool { return isNotKept(live) && !op.hasMoved(live) })
}

// checkDeletes calls BeforeDelete, once, for each Namespace and CRD among the objects. Given the live object, deletes says if Helm would delete it.
func (op *operation) checkDeletes(objects []id, staying []object.Ref, deletes func(live doc.Object) bool) error {
	for _, o := range objects {
		if !plan.Cascades(o.ref) || op.checked[o.ref] {
			continue
		}
		_, live, err := op.Cluster.Find(op.ctx, o.gvk, o.ref)
		if err != nil {
			return fmt.Errorf("%s: %w", o.ref, err)
		} else if live == nil || !deletes(live) {
			continue
		}
		if err := op.BeforeDelete(op.ctx, live, staying); err != nil {
			return err
		}
		op.checked[o.ref] = true
	}
	return nil
}

func isNotKept(obj doc.Object) bool {
	return !strings.EqualFold(strings.TrimSpace(object.Annotation(obj, kube.ResourcePolicyAnno)), kube.KeepPolicy)
}

// owns is the test that an object must pass for Helm to uninstall it.
func (r Release) owns(live doc.Object) bool {
	return plan.HasHelmsLabel(live) && plan.ReleaseOf(live) == r.ID()
}

// An id is an object's identity, and the version to read it through.
type id struct {
	gvk schema.GroupVersionKind
	ref object.Ref
}

// place gives the release's namespace to the objects that name none. It does so for
// every custom kind, since only the cluster knows its scope; a read ignores a needless namespace.
func (r Release) place(objects []manifest.Document) []id {
	ids := make([]id, len(objects))
	for i, d := range objects {
		ref := object.RefOf(d.Object)
		if kinds.Of(ref.GroupKind).ClusterScoped {
			ref.Namespace = ""
		} else if ref.Namespace == "" {
			ref.Namespace = r.Namespace
		}
		ids[i] = id{object.GVK(d.Object), ref}
	}
	return ids
}

// Refs returns the identities that rendered objects have on the cluster. A custom
// resource is given with and without a namespace, since its kind may have either scope.
func (r Release) Refs(objects []manifest.Document) []object.Ref {
	refs := refsOf(r.place(objects))
	for _, ref := range refs {
		if !kinds.BuiltIn(ref.Group) {
			refs = append(refs, object.Ref{GroupKind: ref.GroupKind, Name: ref.Name})
		}
	}
	return refs
}

func idOf(info *resource.Info) id {
	gvk := info.Mapping.GroupVersionKind
	o := id{gvk, object.Ref{GroupKind: kinds.Canonical(gvk.GroupKind()), Name: info.Name}}
	if info.Namespaced() {
		o.ref.Namespace = info.Namespace
	}
	return o
}

func idsOf(resources kube.ResourceList) []id {
	ids := make([]id, len(resources))
	for i, info := range resources {
		ids[i] = idOf(info)
	}
	return ids
}

func refsOf(ids []id) []object.Ref {
	refs := make([]object.Ref, len(ids))
	for i, o := range ids {
		refs[i] = o.ref
	}
	return refs
}
