package apply

import (
	"context"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

// Predict returns the live object, which may be nil, and its content after an update. It only reads, so it serves an account that may send no dry run.
func (j Job) Predict(ctx context.Context, declared doc.Object, last plan.Memory) (live, after doc.Object, err error) {
	u := updater{Job: j, declared: declared, last: last}
	err = j.repeat(ctx, func(ctx context.Context) (err error) {
		var r cluster.Resource
		if r, live, err = j.Cluster.Find(ctx, object.GVK(declared), object.RefOf(declared)); err != nil || live == nil {
			return err
		}
		if err = u.makePlan(ctx, r, live); err == nil {
			after, err = u.plan.Predict(live)
		}
		return err
	})
	return live, after, err
}

// A DeletePreview is what Delete would do.
type DeletePreview struct {
	plan.DeletePlan
	// Live is nil if the object is gone. After is what a withdrawal leaves of it.
	Live, After doc.Object
}

// PreviewDelete plans a delete, and changes nothing. A refusal is an outcome here, and no error.
func (j Job) PreviewDelete(ctx context.Context, d DeleteRequest) (preview DeletePreview, err error) {
	j.Writer = DryRun{ServerSide{}}
	err = j.repeat(ctx, func(ctx context.Context) error {
		p, err := j.planDelete(ctx, d)
		preview = DeletePreview{DeletePlan: p.DeletePlan, Live: p.live}
		if p.Outcome == plan.Refuse {
			return nil
		} else if err != nil || p.Outcome != plan.Withdraw {
			return err
		}
		u := updater{Job: j, last: d.Last}
		err = u.withdraw(ctx, p.resource, p.live)
		if preview.After = u.result.Live; cluster.FaultOf(err).Forbidden() {
			preview.After, err = u.plan.Predict(p.live)
		}
		return err
	})
	return preview, err
}
