package run

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"

	"tenon/internal/change"
	"tenon/internal/doc"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/report"
	"tenon/internal/kube/state"
	"tenon/internal/provider/wire"
)

// This file has what the run knows about objects that move from one resource to another.

// NoteHook records an object that a v4 Chart renders as a hook. A v3 Chart has it as a child, which a move would otherwise delete.
func (r *Run) NoteHook(hook doc.Object, namespace string, log *wire.Log) {
	if strings.Contains(object.Annotation(hook, "helm.sh/hook-delete-policy"), "hook-succeeded") {
		return
	}
	ref := object.RefOf(hook)
	for _, ref.Namespace = range []string{ref.Namespace, cmp.Or(ref.Namespace, namespace)} { // whether its kind has namespaces is not worth a request
		r.Record.Hooks.Add(ref)
		log.Plan(change.Plan{Object: ref.String(), Via: ViaStayingHook, Action: change.None})
	}
}

// Needs says what else in the program goes on with the object of a resource that is being deleted, or returns "".
// That happens when a program goes back after a move that was only half done.
func (r *Run) Needs(ctx context.Context, leaving urn.URN, stored state.State) string {
	ref := object.RefOf(stored.Live)
	if r.Record.Hooks.Has(ref) && object.Annotation(stored.Live, "helm.sh/hook") != "" {
		return "it is a hook of a Chart now. Like Helm, Tenon leaves such an object on the cluster"
	}
	if release := r.laterHelmRelease(ctx, leaving, stored.Live); release != "" {
		return "the helm command's release " + release + " has it now"
	}
	if !plan.IsAdopted(stored.Live) {
		return ""
	}
	if other, declared := r.Record.Declared.Get(ref); declared && other.URN != leaving && other.Awaited == nil {
		return fmt.Sprintf("resource %q has it too", other.URN.Name())
	}
	if release := r.releaseWith(ctx, ref); release != "" {
		return fmt.Sprintf("the Release %q has it too", release.Name())
	}
	return ""
}

// releaseWith returns the program's Release that declares an object, or "".
func (r *Run) releaseWith(ctx context.Context, ref object.Ref) urn.URN {
	for name, release := range r.Record.Releases.All {
		if slices.Contains(release.Objects(ctx), ref) {
			return name
		}
	}
	return ""
}

// HandBack has a Release restore an object that a resource had adopted from it, once that resource's delete
// has let go. The Release's own step came earlier in the run, and left the object to the resource.
func (r *Run) HandBack(ctx context.Context, stored, declared doc.Object, log report.Reporter) error {
	ref := object.RefOf(stored)
	if !plan.IsAdopted(stored) || r.Record.Declared.Has(ref) {
		return nil
	}
	release, found := r.Record.Releases.Get(r.releaseWith(ctx, ref))
	if !found {
		return nil
	}
	declared = doc.Overlay(declared, doc.Object{"metadata": doc.Object{"name": ref.Name, "namespace": ref.Namespace}})
	return release.TakeBack(ctx, declared, log)
}
