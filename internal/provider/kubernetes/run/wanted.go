package run

import (
	"context"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"tenon/internal/doc"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/provider/kubernetes/resource"
)

// A resource that is renamed with no alias is a create and a delete of one object. With --continue-on-error the engine goes on to the
// delete although the create has failed, and the two may have different providers. This file has that delete refused.

// NoteFailedCreate records that the program wants an object which it could not create. If another
// provider of the run may have a resource for the object, the object gets a flag that tells it so.
func (r *Run) NoteFailedCreate(ctx context.Context, req *resource.Request, gvk schema.GroupVersionKind, ref object.Ref) {
	if req.Preview {
		return
	}
	if r.Record.FailedCreates.Add(ref); r.Cluster == nil || ref.Name == "" {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second) // the create may have failed for want of time
	defer cancel()
	live, _ := r.Job(req.Log).Find(ctx, gvk, ref) // the create's own error says why the cluster cannot be read
	if live == nil {
		return
	}
	r.Record.FailedCreates.Add(object.RefOf(live))
	source := r.Source(req)
	if release := plan.ReleaseOf(live); release != "" && !plan.IsAdopted(live) {
		if own, _ := r.Record.Objects.Get(req.URN); own.Kind != "Release" || own.ID() != release {
			r.FlagRelease(ctx, req, release)
		}
	} else if slices.ContainsFunc(plan.Authors(live, source), func(a plan.Author) bool { return a.MayHaveAnotherProvider(source) }) {
		r.flagAsWanted(ctx, req, live)
	}
}

// FlagRelease tells the run's other providers that the program wants a Helm release, given as namespace/name, or one
// of its objects. The flag goes on the release's newest record, if a Release resource has written that.
func (r *Run) FlagRelease(ctx context.Context, req *resource.Request, release string) {
	if r.Record.flaggedReleases.Has(release) {
		return
	}
	r.Record.flaggedReleases.Add(release)
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	if record, _ := r.findHelmRecord(ctx, release); isResourcesRecord(record) {
		r.flagAsWanted(ctx, req, record)
	}
}

func (r *Run) flagAsWanted(ctx context.Context, req *resource.Request, live doc.Object) {
	if err := r.Job(req.Log).SetFlag(ctx, live, r.WantedFlag()); err != nil {
		req.Log.Warn(fmt.Sprintf("the run's other providers could not be told to keep %s: %v", object.RefOf(live), err))
	}
}

// WantedFlag is the flag that NoteFailedCreate sets in this run.
func (r *Run) WantedFlag() journal.Flag { return journal.WantedIn(r.Engine.Address()) }

// AnyObject stands for the objects of a Release whose chart does not render.
var AnyObject = object.Ref{}

// IsWanted reports whether the program wants an object under a resource that this provider has failed to create, or under
// a new Release that the engine has not tried to create, as when a resource that it depends on has failed.
func (r *Run) IsWanted(ctx context.Context, ref object.Ref) bool {
	for name, release := range r.Record.Releases.All {
		if !release.Awaited || r.Record.Diffed.Has(name) {
			continue
		}
		// A chart may render only later in the run, so until it has failed, a doubt keeps only data.
		if wanted := release.Objects(ctx); slices.Contains(wanted, ref) || slices.Contains(wanted, AnyObject) && kinds.Of(ref.GroupKind).HoldsData {
			return true
		}
	}
	return r.Record.FailedCreates.Has(ref) || r.Record.FailedCreates.Has(AnyObject)
}
