package apply

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

// ExistsError says that a create found an object of its name.
type ExistsError struct {
	Live doc.Object
	// Outcome is plan.Adopt or plan.Clash.
	Outcome plan.CreateOutcome
}

func (e *ExistsError) Error() string { return "it already exists" }

// Create makes a whole object, in one request if nothing is in the way.
func (j Job) Create(ctx context.Context, declared doc.Object, mayAdopt bool) (Result, error) {
	j.Manager = j.managerFor(declared)
	result := Result{Memory: plan.Memory{Declared: declared, Manager: j.Manager}, Complete: j.Writer.ownsAllItSends()}
	in := plan.CreateInput{MayAdopt: mayAdopt}
	err := j.retry(ctx, func() error {
		r, err := j.Cluster.Resource(ctx, object.GVK(declared))
		if err != nil {
			return err
		}
		result.Resource = r
		result.Live, err = j.Writer.create(ctx, j, r, declared)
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
		switch outcome := plan.Create(in); {
		case outcome == plan.Resume:
			result.Live = in.Live
			return nil
		case outcome != plan.New:
			return &ExistsError{in.Live, outcome}
		case in.Live != nil:
			return arrivalError{errors.New("an earlier object of this name is still being deleted")}
		}
		return errRaced
	})
	return result, err
}

// Adopt takes over the object that a create has found, and marks it so that its earlier resource spares it.
func (j Job) Adopt(ctx context.Context, declared, live doc.Object) (Result, error) {
	j.Holder = strings.ToLower(rand.Text())
	return j.Update(ctx, declared, plan.Memory{}, object.UID(live))
}
