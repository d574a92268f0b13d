package apply

import (
	"context"
	"slices"

	"tenon/internal/doc"
	"tenon/internal/kube/finding"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

func (u *updater) explainer() finding.Explainer {
	return finding.Explainer{Declared: u.declared, Annotate: u.Annotate}
}

// announce names, before the write, what it changes that no diff has shown.
func (u *updater) announce() {
	unseen := slices.DeleteFunc(slices.Clone(u.plan.Unseen), func(c finding.Field) bool {
		return u.leaving || u.wrote && len(c.Owners) > 0 && c.Owners[0].Name == u.Manager // our own attempt of a moment ago
	})
	if len(unseen) > 0 {
		u.Report.Warn(finding.Unseen(unseen))
	}
	for _, c := range u.plan.Displaced {
		u.Report.Warn(c.As(finding.Restored).String())
	}
	for _, t := range u.plan.Lost {
		u.Report.Warn(finding.Lost(t.Path))
	}
	if u.plan.Journals && !kinds.BuiltIn(object.RefOf(u.read).Group) {
		u.Report.Info("this write also sets the annotation " + journal.Key(u.Manager) + ". If an operator copies this object's annotations to pods, those restart")
	}
}

// report names, after the write, what it has left as it was.
func (u *updater) report() {
	if len(u.plan.Yields) > 0 {
		u.Report.Info(finding.LeftToControllers(finding.Yields(u.plan.Yields)))
	}
	for _, c := range u.plan.Lingering {
		u.Report.Warn(finding.Lingering(c))
	}
	if u.noJournal {
		u.warnOfNoJournal()
	}
}

// Foresee previews an update whose inputs are not all known. The server cannot check it,
// but the live object still shows what it would overwrite.
func (j Job) Foresee(ctx context.Context, declared doc.Object, last plan.Memory) error {
	u := updater{Job: j, declared: declared, last: last}
	return j.repeat(ctx, func(ctx context.Context) error {
		r, live, err := j.Cluster.Find(ctx, object.GVK(declared), object.RefOf(last.Seen))
		if err != nil || live == nil {
			return err
		}
		if err = u.makePlan(ctx, r, live); err == nil {
			u.announce()
		}
		return err
	})
}
