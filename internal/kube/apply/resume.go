package apply

import (
	"context"
	"errors"
	"fmt"

	"github.com/kballard/go-shellquote"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

// Resume goes on with the object that an interrupted create of this resource made. The program may
// have changed since. If it has in a field that no update can change, the object is made again, given mayRemake.
func (j Job) Resume(ctx context.Context, declared, live doc.Object, mayRemake bool) (Result, error) {
	j.Report.Info("an interrupted run has created the object already, so this one goes on with it")
	u := j.takeOver(declared, plan.Resumed(*plan.CreateEntry(live, j.Token(object.RefOf(live)))))
	result, err := u.run(ctx, object.UID(live))
	if cluster.FaultOf(err) != cluster.Invalid || !u.plan.Replaces() {
		return result, err
	}

	ref := object.RefOf(live)
	if !mayRemake {
		return Result{}, fmt.Errorf("%w\nAn earlier run created it with other values, and it may hold data by now, so it is not made again. Restore those values, or run: %s",
			err, shellquote.Join(append([]string{"kubectl", "delete"}, ref.Args()...)...))
	}
	trial := j.TryReplacement(ctx, declared, live)
	if !trial.mayWork(live) {
		return Result{}, errors.New(trial.Objection())
	}
	j.Report.Warn("the program has since changed a field that no update can change, so that object is deleted and made again")
	if j.Writer.dryRun() {
		return Result{}, nil
	}
	err = j.retry(ctx, func() error {
		r, err := j.Cluster.Resource(ctx, object.GVK(declared))
		if err == nil {
			_, err = r.Delete(ctx, live, metav1.DeletePropagationForeground, false)
		}
		return err
	})
	if err != nil {
		return Result{}, err
	}
	if trial.needsRoom {
		j.AwaitRoom(ctx, declared)
	}
	return j.Create(ctx, declared, false, func(context.Context, doc.Object, journal.Entry) bool { return false })
}
