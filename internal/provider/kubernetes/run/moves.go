package run

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"

	"tenon/internal/doc"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/state"
	"tenon/internal/provider/kubernetes/resource"
	"tenon/internal/provider/wire"
)

// This file has what the run knows about objects that move from one resource to another.

// Predecessors returns the field managers under which the stack's other whole resources have written an
// object that is being adopted. It leaves out a resource that the program has declared again.
func (r *Run) Predecessors(ctx context.Context, req *resource.Request, live doc.Object) []string {
	var names []string
	for _, m := range object.Managers(live) {
		entry := journal.Of(journal.Read(live), m.Name)
		if entry == nil && !plan.IsPulumis(m) || entry != nil && entry.Patch {
			continue
		}
		writer := r.FindStored(ctx, req, func(s wire.Stored) bool {
			if !state.UsesManager(s.Outputs, m.Name) {
				return false
			}
			token, err := state.ParseToken(string(s.URN.Type()))
			return err == nil && !token.IsPatchOf(object.RefOf(live).Kind) && (token.IsList(s.Outputs) || s.ID == object.RefOf(live).ID())
		})
		wasRetained := writer == "" && entry != nil && plan.IsNameOf(m.Name, req.Stack(), object.RefOf(live))
		if wasRetained || writer == req.URN || writer != "" && !r.Record.Checked.Has(writer) {
			names = append(names, m.Name)
		}
	}
	return names
}

// NoteHook records an object that a v4 Chart renders as a hook. A v3 Chart has it as a child, which a move would otherwise delete.
func (r *Run) NoteHook(hook doc.Object, namespace string) {
	if strings.Contains(object.Annotation(hook, "helm.sh/hook-delete-policy"), "hook-succeeded") {
		return
	}
	ref := object.RefOf(hook)
	r.Record.Hooks.Add(ref)
	if ref.Namespace == "" { // whether its kind has namespaces is not worth a request
		ref.Namespace = namespace
		r.Record.Hooks.Add(ref)
	}
}

// Needs says what else in the program goes on with the object of a resource that is being deleted, or returns "".
// That happens when a program goes back after a move that was only half done.
func (r *Run) Needs(ctx context.Context, leaving urn.URN, stored state.State) string {
	ref := object.RefOf(stored.Live)
	if r.Record.Hooks.Has(ref) && object.Annotation(stored.Live, "helm.sh/hook") != "" {
		return "it is a hook of a Chart now. Like Helm, Tenon leaves such an object on the cluster"
	}
	if !plan.IsAdopted(stored.Live) {
		return ""
	}
	if other, declared := r.Record.Declared.Get(ref); declared && other.URN != leaving && other.Awaited == nil {
		return fmt.Sprintf("resource %q has it too", other.URN.Name())
	}
	for release := range r.Record.Releases.Keys {
		if objects, _ := r.Record.Releases.Get(release); slices.Contains(objects(ctx), ref) {
			return fmt.Sprintf("the Release %q has it too", release.Name())
		}
	}
	return ""
}

// WarnOfHelmRecord gives, once a run, the command that removes the record of the Helm release from which an
// object was adopted. It is silent if the record is gone, or goes with a Release of this stack.
func (r *Run) WarnOfHelmRecord(ctx context.Context, req *resource.Request, live doc.Object) {
	release := plan.ReleaseOf(live)
	if release == "" || r.Record.namedRecords.PutFirst(release, req) != req {
		return
	}
	namespace, name, _ := strings.Cut(release, "/")
	if validation.IsValidLabelValue(name) != nil { // no release has such a name, and it could widen the selector
		return
	}
	selector := "owner=helm,name=" + name
	kind := r.findHelmRecord(ctx, namespace, selector)
	if kind == "" || r.FindStored(ctx, req, func(s wire.Stored) bool {
		return s.URN.Type() == "kubernetes:helm.sh/v3:Release" && s.ID == release && !s.Kept
	}) != "" {
		return
	}
	req.Log.Warn(fmt.Sprintf("this object comes from the Helm release %s, which stays in `helm list`. Do not run `helm uninstall`, which would delete its objects. "+
		"Once they have all moved, remove just the record:\n    %s",
		release, shellquote.Join("kubectl", "delete", kind, "--namespace", namespace, "--selector", selector)))
}

// findHelmRecord returns the kind that stores a release's record, as kubectl spells it, or "". If it cannot tell, it names Helm's default.
func (r *Run) findHelmRecord(ctx context.Context, namespace, selector string) (found string) {
	for _, kind := range []string{"Secret", "ConfigMap"} {
		var records *metav1.PartialObjectMetadataList
		stores, err := r.Cluster.Resource(ctx, schema.GroupVersionKind{Version: "v1", Kind: kind})
		if err == nil {
			records, err = stores.MetadataPage(ctx, namespace, metav1.ListOptions{LabelSelector: selector})
		}
		if err == nil && len(records.Items) > 0 {
			return strings.ToLower(kind)
		} else if err != nil {
			found = "secret"
		}
	}
	return found
}
