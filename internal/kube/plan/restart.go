package plan

import (
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/doc"
	"tenon/internal/kube/journal"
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

// UnstoredRevision returns the revision that our journal has on a ConfigMap or a Secret, if that is later than the memory's.
func (m Memory) UnstoredRevision(live doc.Object) (_ restart.Revision, isLater bool) {
	e := journal.Of(journal.Read(live), m.Manager)
	if e == nil || e.Created != m.Journal.Created || e.NewData.At <= m.Restart.Revision.At {
		return restart.Revision{}, false
	}
	return restart.Revision{At: e.NewData.At}, true
}

// DataChangeBy returns the last change that a resource of a stack has made to the data of a live ConfigMap or Secret.
func DataChangeBy(stack journal.Source, live doc.Object) (last journal.DataChange) {
	for _, a := range Authors(live, stack) {
		if a.Stack == ThisStack && a.Entry != nil && a.Entry.NewData.At > last.At {
			last = a.Entry.NewData
		}
	}
	return last
}
