package apply

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
)

// How long each sort of obstacle is given to pass, if the user set no timeout.
const (
	webhookLimit = 10 * time.Minute
	arrivalLimit = 90 * time.Second
	raceLimit    = 30 * time.Second
	hiccupLimit  = 10 * time.Second
	outageLimit  = time.Minute
)

// ErrNotThereYet marks a failure for lack of something that the same run may
// still bring: a namespace, a kind, a Patch's target. A preview passes over it.
var ErrNotThereYet = errors.New("not there yet")

type arrivalError struct{ error }

func (arrivalError) Is(target error) bool { return target == ErrNotThereYet }

func (e arrivalError) Unwrap() error { return e.error }

// errRaced says that the object changed between our read and our write.
var errRaced = errors.New("other writers kept changing the object; try again")

// retry repeats attempt while it fails for a reason that can pass. Each attempt
// must start from what is live, since the last one's write may have been stored.
func (j Job) retry(ctx context.Context, attempt func() error) error {
	started := time.Now()
	var budget cluster.Budget
	var previous error
	for {
		err := j.classify(attempt())
		if previous != nil && ctx.Err() != nil && cluster.FaultOf(err) == cluster.Unanswered {
			err = fmt.Errorf("%w; before that: %w", err, previous) // the last attempt was only cut short
		}
		obstacle := j.obstacle(err)
		if obstacle.Limit == 0 {
			return err
		}
		if time.Since(started) > time.Second {
			j.Report.Status("Retrying: " + err.Error())
		}
		inTime := j.Timeout == 0 || time.Since(started) < j.Timeout
		if inTime && budget.Wait(ctx, obstacle) {
			previous = err
			continue
		}
		switch {
		case errors.Is(ctx.Err(), context.Canceled):
			return fmt.Errorf("cancelled while retrying: %w", err)
		case j.Timeout > 0 && (!inTime || ctx.Err() != nil):
			return fmt.Errorf("timed out after %s: %w", j.Timeout, err)
		}
		return err
	}
}

// Find is the cluster's Find, repeated through hiccups.
func (j Job) Find(ctx context.Context, gvk schema.GroupVersionKind, ref object.Ref) (live doc.Object, err error) {
	err = j.retry(ctx, func() (err error) {
		_, live, err = j.Cluster.Find(ctx, gvk, ref)
		return err
	})
	return live, err
}

// classify marks the errors that mean "not there yet".
func (j Job) classify(err error) error {
	missing, notServed := errors.AsType[*cluster.NotServedError](err)
	switch {
	case notServed && !kinds.BuiltIn(missing.GVK.Group):
		return arrivalError{err}
	case cluster.FaultOf(err) == cluster.NotFound: // a write can only miss its namespace or its version
		return arrivalError{fmt.Errorf("%w: create it, and make this resource depend on it", err)}
	}
	return err
}

// obstacle returns the zero Obstacle for an error that is not worth retrying.
func (j Job) obstacle(err error) cluster.Obstacle {
	switch fault := cluster.FaultOf(err); {
	case errors.Is(err, errRaced):
		return cluster.Obstacle{Name: "race", Limit: raceLimit}
	case fault == cluster.ConnectionLost, fault == cluster.Unanswered:
		return cluster.Obstacle{Name: "outage", Limit: j.limit(outageLimit)}
	case fault == cluster.Unauthorized:
		return cluster.Renewal
	case fault == cluster.Transient, fault == cluster.Foreign && j.FreshSchema:
		return cluster.Obstacle{Name: "hiccup", Limit: hiccupLimit}
	case fault == cluster.Foreign:
		return cluster.Detour
	case j.Writer.dryRun():
		return cluster.Obstacle{} // a preview creates nothing, so what is missing will not arrive
	case errors.Is(err, ErrNotThereYet):
		return cluster.Obstacle{Name: "arrival", Limit: j.limit(arrivalLimit)}
	case fault == cluster.WebhookDown:
		return cluster.Obstacle{Name: "webhook", Limit: j.limit(webhookLimit)}
	case fault == cluster.NoServiceAccount, fault == cluster.Malformed && j.FreshSchema:
		return cluster.Obstacle{Name: "lag", Limit: hiccupLimit}
	}
	return cluster.Obstacle{}
}

func (j Job) limit(fallback time.Duration) time.Duration { return cmp.Or(j.Timeout, fallback) }
