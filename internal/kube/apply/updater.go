package apply

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/debuglog"
	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/resize"
)

// An updater carries what its attempts learn from one to the next.
type updater struct {
	Job
	declared doc.Object
	last     plan.Memory
	// uid is that of the object in the state, or "".
	uid string
	// creating and leaving are set in the create and in the delete of a resource.
	creating, leaving bool
	// resumes, if set, is given the first read of the object, and returns the memory to go on with.
	resumes func(ctx context.Context, live doc.Object, last plan.Memory) (plan.Memory, error)

	// keep, usableVersions and noJournal are the plan's inputs that only a refusal reveals.
	keep           *fieldpath.Set
	usableVersions []string
	noJournal      bool
	// recovered records that the journal had news for us, and conflicted that
	// the server has once reported a conflict which the plan did not see.
	recovered, conflicted bool
	// wrote records that some write has been sent, and uncertain that one got no clear answer.
	wrote, uncertain bool

	// appliedBeforeRace is the object as our apply left it, if another writer has then got in before the give-back.
	appliedBeforeRace doc.Object

	read   doc.Object
	plan   plan.Plan
	result Result
}

// converge makes one attempt: it plans from the live object, and carries the plan out.
func (u *updater) converge(ctx context.Context, r cluster.Resource, live doc.Object) error {
	err := u.carryOut(ctx, r, live)
	if mayBlameJournal(err) && u.plan.Journals {
		u.noJournal = true
		err = u.carryOut(ctx, r, live)
		u.noJournal = !mayBlameJournal(err)
	}
	if err != nil {
		return u.learnFrom(ctx, r, err)
	}
	u.report()
	if u.plan.Again && !u.Writer.dryRun() {
		u.recovered = false
		return cluster.ErrPlanAgain
	}
	return nil
}

func (u *updater) carryOut(ctx context.Context, r cluster.Resource, live doc.Object) error {
	// A controller may answer each apply with a write of its own, so a give-back that followed another apply would lose again.
	applied := u.appliedBeforeRace
	if u.appliedBeforeRace = nil; applied != nil && u.plan.IsStillApplied(applied, live) {
		return u.giveBack(ctx, r, live)
	}
	if err := u.makePlan(ctx, r, live); err != nil {
		return err
	}
	if len(u.plan.Conflicts) > 0 {
		return errors.New(u.explainer().Conflicts(u.plan.Conflicts))
	}
	if err := u.checkCRD(ctx, live); err != nil {
		return err
	}
	u.announce()
	if u.isWholeSet() && resize.Differs(live, u.plan.Body) {
		return u.resize(ctx, r, live)
	}
	return u.Writer.update(ctx, u, r, live)
}

func (u *updater) makePlan(ctx context.Context, r cluster.Resource, live doc.Object) error {
	kind, err := r.Kind(ctx)
	if err != nil {
		return err
	}
	u.read, u.Manager = live, cmp.Or(u.Manager, u.last.Manager) // an interrupted create has chosen a name already
	u.Manager = u.managerFor(live)
	stamp := u.stamp(object.RefOf(live), u.creating)
	last, recovered, err := u.last.Recover(live, stamp.Token)
	if err != nil {
		return err
	}
	if u.last, u.recovered = last, u.recovered || recovered; u.noJournal {
		stamp = nil
	}
	var released doc.Object
	if isAdopting := u.Holder != "" && u.last.Declared == nil; isAdopting && u.Released != nil {
		if released, err = u.Released(ctx, live); err != nil {
			return err
		}
	}
	u.plan, err = plan.Make(plan.Input{
		Kind: kind, Scope: u.Scope, Now: u.declared, Last: u.last, Live: live, Manager: u.Manager,
		Options: u.Options, Holder: u.Holder, Released: released, Secrets: u.Secrets, StoredSecrets: u.StoredSecrets,
		Stamp: stamp, Leaving: u.leaving, KeepJournal: u.recovered, Keep: u.keep, UsableVersions: u.usableVersions,
	})
	if debuglog.On() && err == nil {
		debuglog.Printf("plan for %s as %s: %s", object.RefOf(live), u.Manager, Summary(u.plan, slices.Concat(u.Secrets, u.StoredSecrets)))
	}
	return err
}

// learnFrom asks for a new plan if that can get round the refusal, and otherwise returns the error for the user.
func (u *updater) learnFrom(ctx context.Context, r cluster.Resource, err error) error {
	switch fault := cluster.FaultOf(err); {
	case fault == cluster.VersionRemoved && u.usableVersions == nil:
		if u.usableVersions, err = u.Cluster.ServedVersions(ctx, r.GVK.GroupKind()); err != nil {
			return err
		}
	case fault == cluster.VersionLacksField && len(u.usableVersions) != 1:
		u.usableVersions = []string{r.GVK.GroupVersion().String()}
	case fault == cluster.FieldConflict:
		// Either a writer has just taken the field, and a new plan will say so, or
		// it holds it through a version with other paths, which only the server can tell.
		if u.conflicted {
			return fmt.Errorf("%w\nTo force our values, add the annotation %s: \"true\"", err, plan.ForceAnnotation)
		}
		u.conflicted = true
	case fault == cluster.Invalid && u.Scope == plan.Whole && !u.creating:
		return u.suggestReplacement(ctx, r, err)
	case fault == cluster.Changed:
		return cluster.ErrRaced
	default:
		return err
	}
	return cluster.ErrPlanAgain
}

// noteWrite records how a write ended, and returns its error.
func (u *updater) noteWrite(err error) error {
	fault := cluster.FaultOf(err)
	unanswered := fault.Passing() || fault.Offline() || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
	u.wrote, u.uncertain = true, u.uncertain || unanswered && !u.Writer.dryRun()
	return err
}

// finish records what the writes so far have left.
func (u *updater) finish(r cluster.Resource, live doc.Object, memory plan.Memory) {
	memory.Seen = live
	u.result = Result{Resource: r, Live: live, Before: u.read, Memory: memory, Holder: u.Holder, Complete: u.plan.Complete && u.Writer.ownsAllItSends()}
}
