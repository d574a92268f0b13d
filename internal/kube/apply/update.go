package apply

import (
	"context"
	"errors"
	"fmt"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

// Update brings an existing object to what is declared. It also serves to create
// a Patch, with an empty memory and no UID. It plans from what is live, which
// the stored state may not show.
func (j Job) Update(ctx context.Context, declared doc.Object, last plan.Memory, uid string) (Result, error) {
	u := updater{Job: j, declared: declared, last: last}
	err := j.retry(ctx, func() error {
		r, err := j.Cluster.Resource(ctx, object.GVK(declared))
		if err != nil {
			return err
		}
		live, err := r.Get(ctx, object.RefOf(declared))
		if err == nil && uid != "" && object.UID(live) != uid {
			err = j.ConfirmAbsence(ctx)
		}
		switch {
		case cluster.FaultOf(err) == cluster.NotFound:
			j.Cluster.Forget(r.GVK.Group)
			return err
		case err != nil:
			return err
		case live == nil && j.Scope == plan.Patch:
			return arrivalError{errors.New("the object to patch does not exist, and a Patch never creates its target: " +
				"check its name and namespace, or make the Patch depend on what creates it")}
		case live == nil:
			return errors.New("it was deleted outside Pulumi: run `pulumi refresh`, and the next `pulumi up` creates it again")
		case object.UID(live) != uid && j.Scope == plan.Patch:
			u.last, uid = last.CarriedTo(live), object.UID(live)
		case object.UID(live) != uid && uid != "":
			return errors.New("it was deleted outside Pulumi, and another object has its name: " +
				"run `pulumi refresh` to manage that one, or give this resource another name")
		}
		return u.converge(ctx, r, live)
	})
	if err == nil {
		u.report()
	}
	return u.result, err
}

// An updater carries what its attempts learn from one to the next.
type updater struct {
	Job
	declared doc.Object
	last     plan.Memory
	// keep and usableVersions are the plan's inputs that only a refusal reveals.
	keep           *fieldpath.Set
	usableVersions []string
	// conflicted records that the server has once reported a conflict which the plan did not see.
	conflicted bool
	plan       plan.Plan
	result     Result
}

func (u *updater) converge(ctx context.Context, r cluster.Resource, live doc.Object) error {
	kind, err := r.Kind(ctx)
	if err != nil {
		return err
	}
	u.Manager = u.managerFor(live)
	u.plan, err = plan.Make(plan.Input{
		Kind: kind, Scope: u.Scope, Now: u.declared, Last: u.last, Live: live, Manager: u.Manager,
		Options: u.Options, Holder: u.Holder, Keep: u.keep, UsableVersions: u.usableVersions,
	})
	if err != nil {
		return err
	}
	if len(u.plan.Conflicts) > 0 {
		return errors.New(u.explainer().Conflicts(u.plan.Conflicts))
	}

	err = u.Writer.update(ctx, u, r, live)
	switch fault := cluster.FaultOf(err); {
	case fault == cluster.VersionRemoved && u.usableVersions == nil:
		if u.usableVersions, err = u.Cluster.ServedVersions(ctx, r.GVK.GroupKind()); err != nil {
			return err
		}
		return errRaced
	case fault == cluster.VersionLacksField && len(u.usableVersions) != 1:
		u.usableVersions = []string{r.GVK.GroupVersion().String()}
		return errRaced
	case fault == cluster.FieldConflict:
		// Either a writer has just taken the field, and a new plan will say so, or
		// it holds it through a version with other paths, which only the server can tell.
		if u.conflicted {
			return fmt.Errorf("%w\nTo force our values, add the annotation %s: \"true\"", err, plan.ForceAnnotation)
		}
		u.conflicted = true
		return errRaced
	case fault == cluster.Changed, err == nil && u.plan.Again && !u.Writer.dryRun():
		return errRaced
	}
	return err
}

// finish records what the writes so far have left.
func (u *updater) finish(r cluster.Resource, live doc.Object, memory plan.Memory) {
	u.result = Result{Resource: r, Live: live, Memory: memory, Holder: u.Holder, Complete: u.plan.Complete && u.Writer.ownsAllItSends()}
}

func (u *updater) explainer() plan.Explainer {
	return plan.Explainer{Declared: u.declared, Secrets: u.Secrets}
}

func (u *updater) report() {
	for _, c := range u.plan.Yields {
		u.Report.Info(u.explainer().Yield(c))
	}
	for _, c := range u.plan.Lingering {
		u.Report.Warn(u.explainer().Lingering(c))
	}
}
