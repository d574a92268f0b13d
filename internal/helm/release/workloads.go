package release

import (
	"context"
	"slices"
	"time"

	"tenon/internal/doc"
	helmplan "tenon/internal/helm/plan"
	"tenon/internal/kube/report"
	"tenon/internal/kube/resize"
	"tenon/internal/kube/restart"
)

// This file has what a new revision does for a workload besides writing its manifest.

// addRestart adds to a workload the annotation that restarts its pods, if that is due. Later upgrades leave it where it is.
func (c *converger) addRestart(ctx context.Context, t helmplan.Transition, f found, in *helmplan.UpgradeInput, log report.Reporter) error {
	p := t.Restart(f.member, f.live, time.Now())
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

// willExpand returns a function that reports whether the run, or the release itself, gives a StorageClass allowVolumeExpansion.
func (c *converger) willExpand(t helmplan.Transition) func(class string) bool {
	return func(class string) bool {
		return c.WillExpand != nil && c.WillExpand(class) ||
			slices.ContainsFunc(t.Target, func(m member) bool { return m.Ref.Name == class && resize.AllowsExpansion(m.Rendered) })
	}
}
