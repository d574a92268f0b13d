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
	"k8s.io/apimachinery/pkg/runtime/schema"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	"tenon/internal/helm/render"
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
	if last.Exists() {
		objects, _ := last.Objects() // the SDK reports a manifest that cannot be read
		going := r.place(slices.DeleteFunc(slices.Clone(objects), func(d manifest.Document) bool { return !isNotKept(d.Object) }))
		staying := r.place(slices.DeleteFunc(objects, func(d manifest.Document) bool { return isNotKept(d.Object) }))
		if err := op.checkDeletes(going, refsOf(staying), r.owns); err != nil {
			return op.fail(err)
		}
		op.beforePurge = func() error { return op.checkGone(going) }
	}
	uninstall := action.NewUninstall(op.cfg)
	uninstall.WaitStrategy, uninstall.Timeout, uninstall.DeletionPropagation = r.Options.waitStrategy(), r.Options.timeout(), "background"
	if _, err = uninstall.Run(r.Name); errors.Is(err, driver.ErrReleaseNotFound) {
		return nil
	}
	return op.fail(err)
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
	return op.checkDeletes(dropped, staying, isNotKept)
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
	return doc.String(live, "metadata", "labels", "app.kubernetes.io/managed-by") == "Helm" &&
		object.Annotation(live, "meta.helm.sh/release-name") == r.Name && object.Annotation(live, "meta.helm.sh/release-namespace") == r.Namespace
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

func idsOf(resources kube.ResourceList) []id {
	ids := make([]id, len(resources))
	for i, info := range resources {
		gvk := info.Mapping.GroupVersionKind
		if ids[i] = (id{gvk, object.Ref{GroupKind: kinds.Canonical(gvk.GroupKind()), Name: info.Name}}); info.Namespaced() {
			ids[i].ref.Namespace = info.Namespace
		}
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
