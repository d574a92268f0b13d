package release

import (
	"cmp"
	"context"
	"slices"
	"time"

	"tenon/internal/doc"
	helmplan "tenon/internal/helm/plan"
	"tenon/internal/kube/apply"
	"tenon/internal/kube/object"
	"tenon/internal/kube/report"
	"tenon/internal/kube/resize"
	"tenon/internal/kube/restart"
	"tenon/internal/parallel"
)

// This file has what a new revision does for a workload besides writing its manifest.

// addRestart adds to a workload the annotation that restarts its pods, if that is due. Later upgrades leave it where it is.
func (c *converger) addRestart(ctx context.Context, t helmplan.Transition, f found, in *helmplan.UpgradeInput, log report.Reporter) error {
	p := t.Restart(f.member, f.live, c.isOverwritten, time.Now())
	if c.PlanRestart != nil {
		outside, err := c.PlanRestart(ctx, in.Now, f.live, t.HasNewData(f.member))
		if err != nil {
			return err
		}
		p = p.With(outside)
	}
	if p.Announce(log); p.Causes != nil {
		in.Now = doc.Clone(in.Now)
		doc.Set(in.Now, p.Trigger, restart.TriggerKeys...)
	}
	return nil
}

// noteOverwrite records a write that has put back the data of a ConfigMap or a Secret. Pods may have started with somebody's edit of it.
func (c *converger) noteOverwrite(ctx context.Context, t helmplan.Transition, f found, declared doc.Object, out apply.Upgraded) error {
	if !restart.IsSource(f.Rendered) || t.HasNewData(f.member) || out.Live == nil || out.Answer == nil || restart.SameData(out.Live, out.Answer) {
		return nil
	}
	if c.overwritten.Store(f.Ref, true); c.PlanRestart == nil {
		return nil
	}
	_, err := c.PlanRestart(ctx, declared, out.Live, true)
	return err
}

func (c *converger) isOverwritten(source object.Ref) bool {
	_, found := c.overwritten.Load(source)
	return found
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
