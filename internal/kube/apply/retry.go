package apply

import (
	"context"
	"errors"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"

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
	renewalLimit = time.Second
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
	pause := wait.Backoff{Duration: 10 * time.Millisecond, Factor: 2, Jitter: 0.5, Steps: 20, Cap: 2 * time.Second}
	for {
		err := j.classify(attempt())
		if err == nil || time.Since(started) >= j.patience(err) {
			return err
		}
		if time.Since(started) > time.Second {
			j.Report.Status("Retrying: " + err.Error())
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("cancelled while retrying: %w", err)
		case <-time.After(pause.Step()):
		}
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

// patience is how long an error is worth retrying.
func (j Job) patience(err error) time.Duration {
	switch fault := cluster.FaultOf(err); {
	case errors.Is(err, errRaced):
		return raceLimit
	case fault == cluster.ConnectionLost:
		return j.limit(outageLimit)
	case fault == cluster.Unauthorized:
		return renewalLimit // a credential plugin runs again after a refusal
	case fault == cluster.Transient:
		return hiccupLimit
	case j.Writer.dryRun():
		return 0 // a preview creates nothing, so what is missing will not arrive
	case errors.Is(err, ErrNotThereYet):
		return j.limit(arrivalLimit)
	case fault == cluster.WebhookDown:
		return j.limit(webhookLimit)
	case fault == cluster.NoServiceAccount, fault == cluster.Malformed && j.FreshSchema:
		return hiccupLimit
	}
	return 0
}

func (j Job) limit(fallback time.Duration) time.Duration {
	if j.Timeout > 0 {
		return j.Timeout
	}
	return fallback
}
