package plan

import (
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/doc"
	"tenon/internal/kube/restart"
)

// triggerRestart adds the annotation that restarts a workload's pods. The program does not declare it, so
// the next plan with no restart hands it to the keeper, and it stays: to remove it would restart them again.
func (p *planner) triggerRestart(body doc.Object) {
	if p.Options.Restart == "" {
		return
	}
	p.shape.Put(body, restart.TriggerPath, p.Options.Restart)
	if doc.String(p.Live, restart.TriggerKeys...) == p.Options.Restart {
		return
	}
	p.valuesDiffer = true
	if len(p.others(restart.TriggerPath)) > 0 {
		p.plan.Force, p.plan.Lock = true, true
	}
}

// isTrigger reports whether a path is that annotation, or the map that holds it.
func isTrigger(path fieldpath.Path) bool {
	return path.Equals(restart.TriggerPath) || path.Equals(restart.TriggerPath[:len(restart.TriggerPath)-1])
}
