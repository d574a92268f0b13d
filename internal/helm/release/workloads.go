package release

import (
	"cmp"
	"context"
	"slices"

	"tenon/internal/doc"
	helmplan "tenon/internal/helm/plan"
	"tenon/internal/kube/apply"
	"tenon/internal/kube/object"
	"tenon/internal/kube/report"
	"tenon/internal/kube/resize"
	"tenon/internal/kube/restart"
	"tenon/internal/parallel"
)

// This file has what an update does for a workload besides writing its manifest.

// Restarts keeps track of the pods that are older than a ConfigMap or a Secret that they read, a source for short.
type Restarts interface {
	// Revisions returns the revision that the state has for a source of the release, and the one that new data gets.
	Revisions(source object.Ref) (stored, next restart.Revision)
	// SetRevision is called once a source has been written, or compared.
	SetRevision(source doc.Object, revision restart.Revision)
	// Plan is called before a workload is written. live may be nil.
	Plan(ctx context.Context, declared, live doc.Object) (restart.Plan, error)
}

// addRestart adds to a workload the annotation that restarts its pods, if that is due. Later upgrades leave it where it is.
func (c *converger) addRestart(ctx context.Context, f found, in *helmplan.UpgradeInput, log report.Reporter) error {
	if c.Restarts == nil || !c.isUpdate || !restart.Rolls(in.Now) {
		return nil
	}
	p, err := c.Restarts.Plan(ctx, in.Now, f.live)
	if p.Announce(log); p.Causes != nil {
		in.Now = doc.Clone(in.Now)
		doc.Set(in.Now, p.Trigger, restart.TriggerKeys...)
	}
	return err
}

// addRevision has a write of new data carry its revision, so that the restart stays due if
// the run dies. It returns the function to call after the write, which sets the source's revision.
func (c *converger) addRevision(ctx context.Context, t helmplan.Transition, f found, in *helmplan.UpgradeInput, writer apply.Writer) func(apply.Upgraded) {
	if c.Restarts == nil || !restart.IsSource(in.Now) {
		return func(apply.Upgraded) {}
	}
	revision, next := c.Restarts.Revisions(f.Ref)
	isNew := t.HasNewData(f.member)
	if journaled := helmplan.JournaledRevision(f.live, c.manager); journaled.At > revision.At { // the state has missed a write
		revision, isNew = journaled, isNew && !restart.SameData(f.live, in.Now)
	}
	if c.isUpdate && writer != dryRun && (isNew || c.wouldOverwriteData(ctx, f, *in)) {
		in.Now, isNew = helmplan.WithNewData(in.Now, f.live, c.manager, c.sides().toNote(f.Rendered), next.At), true
	}
	return func(out apply.Upgraded) {
		switch {
		case !c.isUpdate:
		case isNew || changesData(out):
			revision = next
		case out.Created && t.Base[f.Ref] == nil && len(t.Base) > 0: // an upgrade has added it
			revision = restart.Revision{At: next.At, IsFirst: true}
		}
		if revision.At != 0 {
			c.Restarts.SetRevision(in.Now, revision)
		}
	}
}

// wouldOverwriteData reports whether a write would undo somebody's edit of a source. Only the server can tell, since a webhook may rewrite the data.
func (c *converger) wouldOverwriteData(ctx context.Context, f found, in helmplan.UpgradeInput) bool {
	if f.live == nil || restart.SameData(f.live, in.Now) {
		return false
	}
	in.Patches = c.PatchesOf(ctx, f.live)
	out, _ := c.job(f.member, dryRun).Upgrade(ctx, in, func(*helmplan.UpgradeInput) error { return nil }) // the write reports a failure
	return changesData(out)
}

func changesData(out apply.Upgraded) bool {
	return out.Live != nil && out.Answer != nil && !restart.SameData(out.Live, out.Answer)
}

// mayHaveNewData reports whether an object is a source that Mend restores, or whose last write the state has missed.
func (c *converger) mayHaveNewData(f Finding) bool {
	if c.Restarts == nil || !restart.IsSource(f.Rendered) {
		return false
	}
	stored, _ := c.Restarts.Revisions(f.Ref)
	return f.IsRestored() || helmplan.JournaledRevision(f.Live, c.manager).At > stored.At
}

// sourcesFirst does some work on all the objects in parallel, except that the workloads wait for the data that they may read.
func sourcesFirst(objects []found, work func(int, found)) (err error) {
	for _, isWorkloadsTurn := range []bool{false, true} {
		err = cmp.Or(err, cmp.Or(parallel.Each(objects, func(i int, f found) error {
			if restart.Rolls(f.Rendered) == isWorkloadsTurn {
				work(i, f)
			}
			return nil
		})...))
	}
	return err
}

// willExpand returns a function that reports whether the run, or the release itself, gives a StorageClass allowVolumeExpansion.
func (c *converger) willExpand(t helmplan.Transition) func(class string) bool {
	return func(class string) bool {
		return c.WillExpand != nil && c.WillExpand(class) ||
			slices.ContainsFunc(t.Target, func(m member) bool { return m.Ref.Name == class && resize.AllowsExpansion(m.Rendered) })
	}
}
