package apply

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/net"
	"k8s.io/apimachinery/pkg/util/wait"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/object"
)

// How long each sort of obstacle is given to pass, if the user set no timeout.
const (
	defaultTimeout = 10 * time.Minute
	arrivalLimit   = 90 * time.Second
	raceLimit      = 30 * time.Second
	hiccupLimit    = 10 * time.Second
	outageLimit    = time.Minute
	renewalLimit   = time.Second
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
			return Explain(err)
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
	case notServed && !object.BuiltIn(missing.GVK.Group):
		return arrivalError{err}
	case apierrors.IsNotFound(err): // a write can only miss its namespace or its version
		return arrivalError{fmt.Errorf("%w: create it, and make this resource depend on it", err)}
	}
	return err
}

// patience is how long an error is worth retrying.
func (j Job) patience(err error) time.Duration {
	text := err.Error()
	webhookDown := apierrors.IsInternalError(err) && strings.Contains(text, "failed calling webhook")
	switch {
	case errors.Is(err, errRaced):
		return raceLimit
	case cluster.IsLost(err):
		return j.limit(outageLimit)
	case apierrors.IsUnauthorized(err):
		return renewalLimit // a credential plugin runs again after a refusal
	case j.Preview && (!isHiccup(err) || isMalformed(err) || webhookDown):
		return 0
	case errors.Is(err, ErrNotThereYet):
		return j.limit(arrivalLimit)
	case webhookDown:
		return j.limit(defaultTimeout)
	case apierrors.IsForbidden(err) && strings.Contains(text, "error looking up service account"):
		return hiccupLimit // a new namespace gets its account a moment later
	case isMalformed(err):
		if j.FreshSchema {
			return hiccupLimit
		}
	case isHiccup(err):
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

func isHiccup(err error) bool {
	return apierrors.IsInternalError(err) || apierrors.IsServiceUnavailable(err) || apierrors.IsTooManyRequests(err) ||
		apierrors.IsServerTimeout(err) || apierrors.IsTimeout(err) || cluster.IsLost(err) ||
		net.IsConnectionReset(err) || net.IsProbableEOF(err) || net.IsHTTP2ConnectionLost(err)
}
