package release

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"tenon/internal/doc"
	helmrelease "tenon/internal/helm/release"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/state"
	"tenon/internal/provider/kubernetes/run"
)

// Delete implements resource.Resource.
func (r Release) Delete(ctx context.Context) error {
	stored, err := state.DecodeRelease(r.req.Outputs.Object)
	if err != nil {
		return err
	}
	h, last, err := r.findStored(ctx, stored)
	switch {
	case err != nil || last == nil:
	case last.AdoptedAfter(stored.Status.Revision):
		r.req.Log.Info("another resource has adopted the release, so it is not uninstalled")
	case stored.FirstDeployed != 0 && !stored.IsInstall(last.FirstDeployed()):
		r.req.Log.Warn("the release was uninstalled outside Pulumi and another one has its name now, so that one is not uninstalled")
	default:
		if err = r.checkUnwanted(h, last); err == nil {
			err = h.Uninstall(ctx, last)
		}
	}
	return r.run.AfterDelete(r.req, err)
}

// checkCascade warns of what would be lost with a Namespace or a CRD of the release, or returns the delete guard's refusal.
func (r Release) checkCascade(ctx context.Context, live doc.Object, staying []object.Ref) error {
	for _, ref := range staying {
		r.run.Record.Declared.PutFirst(ref, run.Declaration{URN: r.req.URN})
	}
	upgrading := r.req.News.Object != nil
	return r.run.CheckCascade(ctx, r.req, live, upgrading)
}

// When a resource is renamed with no alias, the engine creates the new one, which fails, and with
// --continue-on-error goes on to delete the old one. The rest of this file has that delete refused.

// keyOf names a release in the run's record, as if it were an object.
func keyOf(namespace, name string) object.Ref {
	return object.Ref{GroupKind: schema.GroupKind{Group: "helm.sh", Kind: "Release"}, Namespace: namespace, Name: name}
}

// instanceOf tells a release from others of its name, as a UID would.
func instanceOf(last *helmrelease.Revision) string {
	if !last.Exists() {
		return ""
	}
	return strconv.FormatInt(last.FirstDeployed().UnixNano(), 10)
}

// noteAwaited records whether the create of this resource's release is still to come.
func (r Release) noteAwaited(in releaseInputs, awaited bool) {
	declaration := run.Declaration{URN: r.req.URN}
	if awaited {
		declaration.Awaited = r.req.News.Object
	}
	r.run.Record.Declared.Put(keyOf(in.Namespace, in.Name), declaration)
}

// noteFailedCreate records that the program wants this release and its objects. An auto-named
// release gets a new name when its resource is renamed, so only the objects show the clash.
func (r Release) noteFailedCreate(h helmrelease.Release, last *helmrelease.Revision, objects []manifest.Document) {
	r.run.NoteFailedCreate(r.req, keyOf(h.Namespace, h.Name), instanceOf(last))
	for _, ref := range h.Refs(objects) {
		r.run.NoteFailedCreate(r.req, ref, "")
	}
}

// checkUnwanted returns an error if the program wants the release, or one of its objects, under a resource that was not created.
func (r Release) checkUnwanted(h helmrelease.Release, last *helmrelease.Revision) error {
	key := keyOf(h.Namespace, h.Name)
	other, _ := r.run.Record.Declared.Get(key)
	// The engine skips a create whose dependency has failed. A resource that it has diffed is being replaced, under an alias.
	skipped := other.Awaited != nil && other.URN != r.req.URN && !r.run.Record.Diffed.Has(other.URN)
	if skipped || r.run.CreateFailed(key, instanceOf(last)) {
		return errors.New(plan.WantedReason)
	}
	objects, _ := last.Objects() // the uninstall reports a manifest that cannot be read
	for _, ref := range h.Refs(objects) {
		if r.run.CreateFailed(ref, "") {
			return fmt.Errorf("one of its objects is a %s, and %s", ref.Kind, plan.WantedReason)
		}
	}
	return nil
}
