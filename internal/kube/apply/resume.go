package apply

import (
	"context"
	"errors"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

// Resume goes on with the object that an interrupted create of this resource made. The program may
// have changed since. If it has in a field that no update can change, the object is made again, as a replacement would do.
func (j Job) Resume(ctx context.Context, declared, live doc.Object) (Result, error) {
	j.Report.Info("an earlier run has created the object for this resource, and may have been interrupted, so this one goes on with it")
	u := j.takeOver(declared, plan.Resumed(*plan.CreateEntry(live, j.Source)))
	result, err := u.run(ctx, object.UID(live))
	if cluster.FaultOf(err) != cluster.Invalid || !u.plan.Replaces() {
		return result, err
	}

	trial := j.TryCreate(ctx, declared, live)
	if !trial.Works {
		return Result{}, errors.New(trial.Objection())
	}
	j.Report.Warn("the program has since changed a field that no update can change, so that object is deleted and made again")
	if j.Writer.dryRun() {
		return Result{}, nil
	}
	err = j.repeat(ctx, func(ctx context.Context) error {
		r, err := j.Cluster.Resource(ctx, object.GVK(declared))
		if err == nil {
			err = j.KeepClaims(ctx, r, live)
		}
		if err == nil {
			_, err = r.StartDelete(ctx, live, metav1.DeletePropagationForeground, false)
		}
		return err
	})
	if err != nil {
		return Result{}, err
	}
	if trial.needsRoom {
		j.AwaitRoom(ctx, declared)
	}
	return j.Create(ctx, declared, false, func(string) bool { return false })
}
