package run

import (
	"context"
	"errors"
	"fmt"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/restart"
	"tenon/internal/provider/kubernetes/resource"
)

// A workload learns of new data from the run's Sources. If its source has another provider, or the
// engine has not come to it yet, it learns of it from the source's journal. This file joins the two.

// PublishSource tells the run the revision of a source that a request's resource declares. isPending says that it is still to be written.
func (r *Run) PublishSource(req *resource.Request, declared doc.Object, revision restart.Revision, isPending bool) {
	source := r.sourceOf(declared, revision)
	source.Resource = string(req.URN)
	for _, reader := range r.Record.Sources.put(object.RefOf(declared), source, isPending) {
		req.Log.Warn(fmt.Sprintf("%s reads %s but does not depend on this resource, so its pods may keep the old data. "+
			"Add this resource to the dependsOn option of that one, and the next `pulumi up` restarts them", reader, object.RefOf(declared)))
	}
}

func (r *Run) sourceOf(obj doc.Object, revision restart.Revision) restart.Source {
	return restart.Source{Revision: revision, Choice: restart.ChoiceOf(obj), IsMutable: r.Settings.MutableData(obj)}
}

// DataChange returns what the journal of a source is to say about a revision that this run writes.
func (r *Run) DataChange(revision restart.Revision) journal.DataChange {
	return journal.DataChange{At: revision.At, Run: journal.RunOf(r.Engine.Address())}
}

// PlanRestart plans the restart of a workload that a request's resource declares.
func (r *Run) PlanRestart(ctx context.Context, req *resource.Request, w restart.Workload) restart.Plan {
	found := map[object.Ref]restart.Source{}
	for _, read := range restart.Reads(w.Now) {
		if _, isKnown, _ := r.Record.Sources.Get(read.Ref); isKnown || !w.MayRestart() {
			continue
		}
		live := r.sourceMetadata(ctx, read.Ref)
		change := plan.DataChangeBy(r.Source(req), live)
		source := r.sourceOf(live, restart.Revision{At: change.At})
		switch {
		case w.Plan(map[object.Ref]restart.Source{read.Ref: source}).Causes == nil:
		case change == r.DataChange(source.Revision) && !w.HasNewTemplate(): // no preview can have shown this restart
			req.Log.Warn(fmt.Sprintf("%s has new data, but another provider instance writes it, so these pods keep the old data until the next `pulumi up`. "+
				"To restart them in the same update, give both resources the same provider, and name that one in this one's dependsOn option", read.Ref))
		default:
			found[read.Ref] = source
		}
	}
	return r.Record.Sources.plan(w, found)
}

// sourceMetadata returns the metadata of a ConfigMap or a Secret, from one read for all those of its namespace, unless they are many.
// It returns nil if they cannot be listed: an account that deploys workloads need not be allowed to.
func (r *Run) sourceMetadata(ctx context.Context, ref object.Ref) doc.Object {
	if r.Cluster == nil || ref.Namespace == "" {
		return nil
	}
	neighbours, err := r.Cluster.SharedMetadata(ctx, cluster.Listing{GVK: ref.WithVersion("v1"), Namespace: ref.Namespace, AtMost: 100})
	if errors.Is(err, cluster.ErrTooMany) { // what a run downloads must not grow with other people's objects
		neighbours, _ = r.Cluster.SharedMetadata(ctx, cluster.Listing{GVK: ref.WithVersion("v1"), Namespace: ref.Namespace, Name: ref.Name})
	}
	return neighbours[ref.Name]
}
