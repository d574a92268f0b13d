package apply

import (
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"slices"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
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
		switch {
		case apierrors.IsNotFound(err):
			j.Cluster.Forget(r.GVK.Group)
			return err
		case err != nil:
			return err
		case live == nil && j.Patch:
			return arrivalError{errors.New("the object to patch does not exist, and a Patch never creates its target: " +
				"check its name and namespace, or make the Patch depend on what creates it")}
		case live == nil:
			return errors.New("it was deleted outside Pulumi: run `pulumi refresh`, and the next `pulumi up` creates it again")
		case object.UID(live) != uid && j.Patch:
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
	kind, err := KindOf(ctx, r)
	if err != nil {
		return err
	}
	u.Manager = u.managerFor(live)
	u.plan, err = plan.Make(plan.Input{
		Kind: kind, Patch: u.Patch, Now: u.declared, Last: u.last, Live: live, Manager: u.Manager,
		Options: u.Options, Holder: u.Holder, Keep: u.keep, UsableVersions: u.usableVersions,
	})
	if err != nil {
		return err
	}
	if len(u.plan.Conflicts) > 0 {
		return errors.New(u.explainer().Conflicts(u.plan.Conflicts))
	}

	err = u.carryOut(ctx, r, live)
	switch {
	case namesLostVersion(err) && u.usableVersions == nil:
		if u.usableVersions, err = u.Cluster.ServedVersions(ctx, r.GVK.GroupKind()); err != nil {
			return err
		}
		return errRaced
	case outgrowsOldVersion(err) && len(u.usableVersions) != 1:
		u.usableVersions = []string{r.GVK.GroupVersion().String()}
		return errRaced
	case apierrors.HasStatusCause(err, metav1.CauseTypeFieldManagerConflict):
		// Either a writer has just taken the field, and a new plan will say so, or
		// it holds it through a version with other paths, which only the server can tell.
		if u.conflicted {
			return explained{err.Error() + "\nTo force our values, add the annotation " + plan.ForceAnnotation + `: "true"`, nil}
		}
		u.conflicted = true
		return errRaced
	case lostRace(err), err == nil && u.plan.Again && !u.Preview:
		return errRaced
	}
	return err
}

func (u *updater) carryOut(ctx context.Context, r cluster.Resource, live doc.Object) error {
	p := u.plan
	done := func(live doc.Object, memory plan.Memory) {
		u.result = Result{Resource: r, Live: live, Memory: memory, Holder: u.Holder, Complete: p.Complete}
	}
	var err error
	if u.ClientSide && !u.Patch {
		p.Complete = false // a patch owns only what it changes
		if live, err = u.mergeTogether(ctx, r, live, u.Preview); err == nil {
			done(live, p.Memory)
		}
		return err
	}
	if p.Owners != nil {
		// The dry run comes first even in earnest, so that a body which is refused leaves the owners as they were.
		predicted, err := u.mergeTogether(ctx, r, live, true)
		if err != nil || u.Preview {
			if err == nil {
				done(predicted, p.Memory)
			}
			return err
		}
		if live, err = r.SetOwners(ctx, live, p.Owners, u.Manager); err != nil {
			return err
		}
	}

	// From here on the write may be stored though its answer is lost, so a retry must know what it took.
	pending := p.Memory
	pending.Taken = slices.Concat(p.Memory.Taken, p.Returns)
	u.last.Taken = pending.Taken
	if p.Body != nil {
		if live, err = r.Apply(ctx, guarded(p.Body, live, p.Lock), u.write(p.Force)); err != nil {
			return err
		}
	}
	if len(p.Returns) > 0 && !u.Preview {
		done(live, pending)
		owners, err := p.GiveBack(live)
		if err != nil {
			return err
		}
		if live, err = r.SetOwners(ctx, live, owners, u.Manager); err != nil {
			return err
		}
	}
	done(live, p.Memory)
	return nil
}

// mergeTogether sends the plan's predicted outcome as one merge patch. That is how a
// plan with several writes gets its dry run, and how any is carried out client-side.
func (u *updater) mergeTogether(ctx context.Context, r cluster.Resource, live doc.Object, dryRun bool) (doc.Object, error) {
	if u.plan.Body == nil {
		return live, nil
	}
	predicted, err := u.plan.Predict(live)
	if err != nil {
		return nil, err
	}
	if reflect.DeepEqual(predicted, object.Content(live)) {
		return live, nil
	}
	before, err := json.Marshal(object.Content(live))
	if err != nil {
		return nil, err
	}
	doc.Set(predicted, doc.String(live, "metadata", "resourceVersion"), "metadata", "resourceVersion")
	after, err := json.Marshal(predicted)
	if err != nil {
		return nil, err
	}
	patch, err := jsonpatch.CreateMergePatch(before, after)
	if err != nil {
		return nil, err
	}
	return r.Merge(ctx, object.RefOf(live), patch, cluster.Write{Manager: u.Manager, DryRun: dryRun})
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
