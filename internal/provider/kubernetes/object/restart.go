package object

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"tenon/internal/doc"
	"tenon/internal/kube/apply"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/restart"
	"tenon/internal/kube/state"
	"tenon/internal/provider/kubernetes/resource"
	"tenon/internal/provider/wire"
)

// This file restarts the pods that read a ConfigMap or a Secret, a source for short, when its data changes.
// A source tells the run its revision, and a workload compares that with its marks. A Patch does neither.

// restartEntries does both for a Diff that has found d so far. It returns the change that restarts a workload's pods, if one is due.
func (o *Object) restartEntries(ctx context.Context, d resource.Difference, declared doc.Object, stored state.State) []wire.DiffEntry {
	switch {
	case !o.run.Record.Checked.Has(o.req.URN): // a refresh writes nothing
	case o.isSource() && (!d.Replaces() || d.DeleteFirst):
		revision := stored.Memory.Restart.Revision
		changes := slices.ContainsFunc(d.Entries, func(e wire.DiffEntry) bool { return restart.IsData(declared, e.At) })
		if changes {
			revision = o.run.Record.Sources.Next(revision)
		}
		o.publish(revision, changes)
	case o.isWorkload() && !d.Replaces():
		if p := o.planRestart(ctx, o.workload(declared, stored)); p.Causes != nil {
			return []wire.DiffEntry{{At: doc.Keys(restart.TriggerKeys...), Kind: pulumirpc.PropertyDiff_UPDATE, FromInputs: true}}
		}
	}
	return nil
}

func (o *Object) isSource() bool   { return restart.IsSource(o.subject()) && !o.isPatch() }
func (o *Object) isWorkload() bool { return restart.Rolls(o.subject()) && !o.isPatch() }

// publish tells the run a source's revision. isPending says that it is still to be written.
func (o *Object) publish(revision restart.Revision, isPending bool) {
	o.run.PublishSource(o.req, o.req.News.Object, revision, isPending)
}

// beginSourceWrite is called before a create or an update. It returns the function to call afterwards, which lets the
// source's readers go on even if nothing was written. stored is zero for a create.
func (o *Object) beginSourceWrite(stored state.State) (end func()) {
	if !o.isSource() {
		return func() {}
	}
	ref, last := object.RefOf(o.req.News.Object), stored.Memory.Restart.Revision
	// A generated name is new to its readers, so their pod templates change anyway.
	if _, isDiffed, _ := o.run.Record.Sources.Get(ref); !isDiffed && stored.Live == nil && !plan.Autonamed(o.req.News.Object) {
		o.publish(restart.Revision{At: o.run.Record.Sources.Next(last).At, IsFirst: true}, true)
	}
	return func() {
		if source, _, isPending := o.run.Record.Sources.Get(ref); isPending && o.req.Preview {
			o.publish(source.Revision, false)
		} else if isPending {
			o.publish(last, false)
		}
	}
}

// pendingChange returns the change of a source's data that its diff has found, for the journal.
// Under the settings that turn restarts off there is none, since a reader's provider may lack them.
func (o *Object) pendingChange() journal.DataChange {
	source, _, isPending := o.run.Record.Sources.Get(object.RefOf(o.req.News.Object))
	if !isPending || source.Revision.IsFirst || source.IsMutable && source.Choice != "true" {
		return journal.DataChange{}
	}
	return o.run.DataChange(source.Revision)
}

// revisionAfter returns a source's revision after a write, which may have found other data than the state has.
func (o *Object) revisionAfter(last restart.Revision, written apply.Result) restart.Revision {
	expected, isKnown, isPending := o.run.Record.Sources.Get(object.RefOf(o.req.News.Object))
	isAdopted := isPending && expected.Revision.IsFirst && written.Before != nil && !o.run.Record.Resumed.Has(object.UID(written.Live))
	isAnnounced := isPending && !expected.Revision.IsFirst
	memory := written.Memory
	memory.Restart.Revision = last
	journaled, isJournaled := memory.UnstoredRevision(written.Live)
	switch {
	case written.Before != nil && !restart.SameData(written.Before, written.Live) && !isAnnounced:
		return o.run.Record.Sources.Next(last)
	case isJournaled: // an interrupted run may have written the data, and restarted some pods for it
		return journaled
	case isAdopted, !isKnown:
		return last
	}
	return expected.Revision
}

func (o *Object) workload(declared doc.Object, stored state.State) restart.Workload {
	namespace := cmp.Or(object.RefOf(declared).Namespace, object.RefOf(stored.Live).Namespace)
	return restart.Workload{
		Now:  doc.Overlay(declared, doc.Object{"metadata": doc.Object{"namespace": namespace}}),
		Last: stored.Memory.Declared, Live: stored.Live, Marks: stored.Memory.Restart.Marks,
		Since:   time.Now().UnixMilli() - 1, // before any revision that is still to come
		InChart: strings.HasPrefix(string(resource.ComponentOf(o.req.URN)), "kubernetes:helm.sh/"),
	}
}

// planRestart also tells the user of the restart.
func (o *Object) planRestart(ctx context.Context, w restart.Workload) restart.Plan {
	p := o.run.PlanRestart(ctx, o.req, w)
	p.Announce(o.req.Log)
	return p
}

// writeWithRestarts is write. Around it, a workload waits for its sources and plans its restart, and a source gets its revision.
func (o *Object) writeWithRestarts(ctx context.Context, before state.State, send func(apply.Job, doc.Object, state.State) (apply.Result, error)) (resource.Outcome, error) {
	defer o.beginSourceWrite(before)()
	return o.write(ctx, before, func(job apply.Job, declared doc.Object, stored state.State) (apply.Result, error) {
		if o.isWorkload() {
			w := o.workload(declared, stored)
			if err := o.run.AwaitSources(ctx, o.req, w); err != nil {
				return apply.Result{}, err
			}
			o.restartIn(ctx, &job, w)
		} else if o.isSource() {
			job.Options.NewData = o.pendingChange()
		}
		written, err := send(job, declared, stored)
		memory := stored.Memory.Restart
		if o.isSource() && written.Live != nil {
			memory.Revision = o.revisionAfter(memory.Revision, written)
			o.publish(memory.Revision, false)
		} else if err == nil {
			memory.Marks = o.marks
		}
		written.Memory.Restart = memory
		return written, err
	})
}

// restartIn has a job restart a workload's pods, if that is due.
func (o *Object) restartIn(ctx context.Context, job *apply.Job, w restart.Workload) {
	p := o.planRestart(ctx, w)
	job.Options.Restart, o.marks = p.Trigger, p.Marks
}

// restartExisting is restartIn for a create that has found its object there, with pods that are up to date as of some time.
func (o *Object) restartExisting(ctx context.Context, job *apply.Job, declared, live doc.Object, since int64) {
	if o.isWorkload() {
		w := o.workload(declared, state.State{Live: live})
		w.Since = since
		o.restartIn(ctx, job, w)
	}
}
