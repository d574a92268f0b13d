package release

import (
	"slices"

	"tenon/internal/doc"
	helmplan "tenon/internal/helm/plan"
	"tenon/internal/kube/report"
	"tenon/internal/kube/resize"
	"tenon/internal/kube/restart"
)

// This file has what a new revision does for a workload besides writing its manifest.

// withRestart returns the object with the annotation that restarts its pods, if the plan has any cause. Later upgrades leave that where it is.
func withRestart(obj doc.Object, p restart.Plan, log report.Reporter) doc.Object {
	if p.Causes == nil {
		return obj
	}
	p.Announce(log)
	obj = doc.Clone(obj)
	doc.Set(obj, p.Trigger, restart.TriggerKeys...)
	return obj
}

// willExpand returns a function that reports whether the run, or the release itself, gives a StorageClass allowVolumeExpansion.
func (c *converger) willExpand(t helmplan.Transition) func(class string) bool {
	return func(class string) bool {
		return c.WillExpand != nil && c.WillExpand(class) ||
			slices.ContainsFunc(t.Target, func(m member) bool { return m.Ref.Name == class && resize.AllowsExpansion(m.Rendered) })
	}
}
