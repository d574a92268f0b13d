package apply

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"

	"tenon/internal/debuglog"
	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

// ExistsError says that a create found an object of its name.
type ExistsError struct {
	Live doc.Object
	// Outcome is plan.Resume, plan.Adopt or plan.Clash.
	Outcome plan.CreateOutcome
}

func (e *ExistsError) Error() string { return "it already exists" }

// Create makes a whole object, in one request if nothing is in the way. inState tells the UIDs that the run has seen in the state.
func (j Job) Create(ctx context.Context, declared doc.Object, mayAdopt bool, inState func(uid string) bool) (Result, error) {
	j.Manager = j.managerFor(declared)
	var result Result
	in := plan.CreateInput{Source: j.Source, Began: j.Began.UnixMilli(), MayAdopt: mayAdopt}
	err := j.repeat(ctx, func(ctx context.Context) error {
		r, err := j.Cluster.Resource(ctx, object.GVK(declared))
		if err != nil {
			return err
		}
		result, err = j.createOnce(ctx, r, declared)
		fault := cluster.FaultOf(err)
		if fault.Passing() {
			in.Unanswered = j.Manager
		}
		if fault != cluster.AlreadyExists && fault != cluster.Changed && fault != cluster.FieldConflict {
			return err
		}
		if in.Live, err = r.Get(ctx, object.RefOf(declared)); err != nil {
			return err
		}
		in.InState = inState(object.UID(in.Live))
		outcome := plan.Create(in)
		debuglog.Printf("plan for %s, whose name is in use: %s", object.RefOf(declared), outcome)
		switch {
		case outcome == plan.Made:
			result.Live, result.Memory.Seen = in.Live, in.Live
			return nil
		case outcome != plan.New:
			return &ExistsError{in.Live, outcome}
		case in.Live != nil:
			return cluster.NotThereYet(errors.New("an earlier object of this name is still being deleted"))
		}
		return cluster.ErrRaced
	})
	return result, err
}

// createOnce sends the object with its first journal entry.
func (j Job) createOnce(ctx context.Context, r cluster.Resource, declared doc.Object) (Result, error) {
	ref := object.RefOf(declared)
	if !r.Namespaced {
		ref.Namespace = ""
	}
	entry := j.stamp(ref, true).Entry(j.Manager, j.firstMemory().Journal, declared, j.Secrets)
	body := doc.Overlay(declared, doc.Object{"metadata": doc.Object{"annotations": doc.Object{journal.Key(j.Manager): entry.Encode()}}})
	if plan.TakesLabel(declared) {
		body = doc.Overlay(body, doc.Object{"metadata": doc.Object{"labels": doc.Object{journal.Label: "true"}}})
	}
	live, err := j.Writer.create(ctx, j, r, body)
	if mayBlameJournal(err) {
		trial := j
		trial.Writer = DryRun{j.Writer}
		if _, trialErr := trial.Writer.create(ctx, trial, r, declared); trialErr == nil {
			j.warnOfNoJournal()
			live, err = j.Writer.create(ctx, j, r, declared)
		}
	}
	memory := plan.Memory{Declared: declared, Seen: live, Manager: j.Manager, Journal: entry.Mark}
	return Result{Resource: r, Live: live, Memory: memory, Complete: j.Writer.ownsAllItSends()}, err
}

// firstMemory is the memory of a resource whose create has just begun.
func (j Job) firstMemory() plan.Memory {
	return plan.Memory{Journal: journal.Mark{Created: j.Began.UnixMilli()}}
}

// Adopt takes over the object that a create has found, and marks it so that its earlier resource spares it.
func (j Job) Adopt(ctx context.Context, declared, live doc.Object) (Result, error) {
	return j.takeOver(declared, j.firstMemory()).run(ctx, object.UID(live))
}

// TakeUpKept is Adopt for an object that the resource may have left behind, and that it must never delete.
func (j Job) TakeUpKept(ctx context.Context, declared, live doc.Object) (Result, error) {
	u := j.takeOver(declared, j.firstMemory())
	u.Holder = plan.KeptHolderPrefix + u.Holder
	return u.run(ctx, object.UID(live))
}

func (j Job) takeOver(declared doc.Object, last plan.Memory) *updater {
	j.Holder = strings.ToLower(rand.Text())
	return &updater{Job: j, declared: declared, last: last, creating: true}
}

// CreatePatch applies a Patch for the first time. If an interrupted create of the same
// resource has written to the target, it goes on under that one's manager, and with its records.
// isStored says that the run has seen the resource in the state, so that this is its replacement.
func (j Job) CreatePatch(ctx context.Context, declared doc.Object, isStored bool) (Result, error) {
	u := updater{Job: j, declared: declared, last: j.firstMemory(), creating: true}
	u.resumes = func(_ context.Context, live doc.Object, last plan.Memory) (plan.Memory, error) {
		if created := plan.CreateEntry(live, j.Source); created != nil && !isStored {
			j.Report.Info("an earlier run has applied this Patch already, so this one goes on from there")
			// The new time marks us as the successor, in case some stored resource has that manager after all.
			resumed, _, err := plan.Resumed(*created).Recover(live, created.By)
			resumed.Journal.Created = max(last.Journal.Created, created.Created+1)
			return resumed, err
		}
		return last, nil
	}
	return u.run(ctx, "")
}
