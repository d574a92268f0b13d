package hook

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"tenon/internal/doc"
	"tenon/internal/kube/apply"
	"tenon/internal/kube/await"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/ready"
	"tenon/internal/kube/report"
)

// manager is the field manager of hooks. It is no resource's, since a hook's object outlasts its Chart.
const manager = "tenon-hooks"

// A Runner runs hooks on a cluster.
type Runner struct {
	Cluster *cluster.Cluster
	Report  report.Reporter
	// Namespace is that of the hooks which name none.
	Namespace string
	// Timeout is the user's limit for each hook, or 0.
	Timeout time.Duration
	// IsDeclared reports whether the program has a resource for an object.
	IsDeclared func(object.Ref) bool
	// Mask is that of Logs.
	Mask func(text string, others []string) string
}

// errResources says that a hook's object is a Pulumi resource's, as when a team has worked around a Chart that ran no hooks.
var errResources = errors.New("a Pulumi resource has an object of its name, which a hook never deletes or overwrites")

// Run runs the hooks of an event one at a time, until one fails. It then deletes those whose policies say so.
func (r Runner) Run(ctx context.Context, event Event, hooks []doc.Object) error {
	var passed []doc.Object
	var failure error
	for _, hook := range At(event, hooks) {
		r.Report.Status(fmt.Sprintf("Running %s hook %s", event, Label(hook)))
		live, err := r.start(ctx, hook)
		if errors.Is(err, errResources) {
			r.Report.Warn(fmt.Sprintf("%s hook %s is skipped: %v", event, Label(hook), err))
			continue
		} else if err == nil {
			err = Logs{r.Cluster, r.Report, r.Mask}.After(ctx, live, r.finish(ctx, live))
		}
		if err != nil {
			if live != nil && isDeleted(live, onFailure) && ctx.Err() == nil {
				r.cleanUp(ctx, live)
			}
			failure = fmt.Errorf("%s hook %s failed: %w", event, Label(hook), err)
			break
		}
		passed = append(passed, live)
	}
	for _, live := range slices.Backward(passed) {
		if isDeleted(live, onSuccess) && ctx.Err() == nil {
			r.cleanUp(ctx, live)
		}
	}
	return failure
}

func (r Runner) job() apply.Job {
	return apply.Job{Cluster: r.Cluster, Report: r.Report, Writer: apply.ServerSide{}, Manager: manager, Timeout: r.Timeout}
}

func (r Runner) waiter() await.Waiter {
	return await.Waiter{Cluster: r.Cluster, Report: r.Report, Timeout: r.Timeout, Around: ready.Surroundings{ToCompletion: true}}
}

// start makes a hook's object, once any earlier one is out of the way.
func (r Runner) start(ctx context.Context, hook doc.Object) (doc.Object, error) {
	if hook = doc.Clone(hook); object.RefOf(hook).Namespace == "" {
		doc.Set(hook, r.Namespace, "metadata", "namespace") // the write drops it if the kind has none
	}
	if ref := object.RefOf(hook); ref.Name != "" {
		earlier, err := r.job().Find(ctx, object.GVK(hook), ref)
		if err != nil {
			return nil, err
		}
		switch {
		case plan.HasResource(earlier), r.IsDeclared(ref), earlier != nil && r.IsDeclared(object.RefOf(earlier)):
			return nil, errResources
		case earlier == nil:
		case clearanceFor(hook, earlier) == refuse:
			return nil, errors.New("an object that is no hook has its name: delete that one, or rename the hook")
		case clearanceFor(hook, earlier) == overwrite:
			return r.job().Overwrite(ctx, hook)
		default:
			if err := r.delete(ctx, earlier); err != nil {
				return nil, fmt.Errorf("deleting the earlier one: %w", err)
			}
		}
	}
	return r.job().PostAsHelm(ctx, hook)
}

// finish waits for a Job or a Pod to end, and for a CRD to be served.
func (r Runner) finish(ctx context.Context, live doc.Object) error {
	defined, isCRD := object.DefinedKind(live)
	if isCRD {
		defer r.Cluster.Forget(defined.Group)
	} else if !isProcess(live) {
		return nil
	}
	served, err := r.Cluster.Resource(ctx, object.GVK(live))
	if err == nil {
		_, err = r.waiter().Ready(ctx, served, object.Stub(live), live) // no annotation can skip this wait
	}
	return err
}

// cleanUp only warns of a failure, which would otherwise make the next run repeat hooks that have done their work.
func (r Runner) cleanUp(ctx context.Context, live doc.Object) {
	if err := r.delete(ctx, live); err != nil {
		r.Report.Warn(fmt.Sprintf("hook %s could not be deleted as its policy asks: %v", Label(live), err))
	}
}

// delete waits until the object has gone. A Job that still runs takes its pods with it first, so that it never runs twice at once.
func (r Runner) delete(ctx context.Context, live doc.Object) error {
	propagation := metav1.DeletePropagationBackground
	if object.RefOf(live).GroupKind == kinds.Job && doc.Int(live, "status", "active") > 0 {
		propagation = metav1.DeletePropagationForeground
	}
	deletion, err := r.job().Discard(ctx, live, propagation)
	if deletion.Object == nil {
		return err
	}
	return r.waiter().Gone(ctx, deletion.Resource, deletion.Object)
}
