package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"tenon/internal/kube/kinds"
	"tenon/internal/memo"
)

// This file says which failures are tried again, and for how long. A failure is repeated in one place only:
// by the Retry that the request is part of, or else, for a read, by the read itself.

// What an attempt can return, besides the errors of its requests, in order to be repeated.
var (
	// ErrPlanAgain says that the attempt has made progress, and that the rest needs a new plan.
	ErrPlanAgain = errors.New("the change needs another step")
	// ErrRaced says that the object changed between our read and our write.
	ErrRaced = errors.New("other writers kept changing the object; try again")
	// ErrNotThereYet marks the lack of something that the same run may still bring: a namespace, a kind or a Patch's target.
	ErrNotThereYet = errors.New("not there yet")
)

// NotThereYet returns an error with the same text that is also ErrNotThereYet.
func NotThereYet(err error) error { return arrivalError{err} }

type arrivalError struct{ error }

func (arrivalError) Is(target error) bool { return target == ErrNotThereYet }
func (e arrivalError) Unwrap() error      { return e.error }

// Work is the sort of operation that is retried. Each waits for more than the one before.
type Work int

// The sorts of work.
const (
	Reading Work = iota
	// Previewing creates nothing, so it does not wait for what is missing.
	Previewing
	Writing
)

// A Retry repeats one operation. The zero Retry is for a read.
type Retry struct {
	Work Work
	// Timeout is the user's limit for the operation, or 0.
	Timeout time.Duration
	// FreshSchema says that the kind's CRD was written a moment ago, and may not be in force yet.
	FreshSchema bool
	// Status, if set, is told why a slow operation is being repeated.
	Status func(string)
}

// An obstacle is one sort of failure, with how long it is given to pass. The zero obstacle is final.
type obstacle struct {
	name  string
	limit time.Duration
}

// ArrivalLimit is how long a write waits for what is not there yet, unless the user has set a timeout.
const ArrivalLimit = 90 * time.Second

// obstacleOf is the policy. docs/reference.md lists the limits that users meet.
func (r Retry) obstacleOf(err error) obstacle {
	fault := FaultOf(err)
	isOutage := fault == ConnectionLost || fault == Unanswered || errors.Is(err, errSilent)
	switch {
	case errors.Is(err, ErrPlanAgain), errors.Is(err, ErrRaced):
		return obstacle{"race", 30 * time.Second}
	case isOutage && r.Work == Reading:
		return obstacle{"outage", 10 * time.Second}
	case isOutage:
		return obstacle{"outage", cmp.Or(r.Timeout, time.Minute)}
	case fault == Unauthorized: // a credential plugin runs again after a refusal
		return obstacle{"login", time.Second}
	case fault == Transient, fault == Foreign && r.FreshSchema:
		return obstacle{"server error", 10 * time.Second}
	case fault == Foreign: // a gateway may be reloading its routes, and discovery lags behind a CRD's delete
		return obstacle{"gateway", 3 * time.Second}
	case r.Work != Writing:
		return obstacle{}
	case errors.Is(err, ErrNotThereYet):
		return obstacle{"arrival", cmp.Or(r.Timeout, ArrivalLimit)}
	case fault == WebhookDown:
		return obstacle{"webhook", cmp.Or(r.Timeout, 10*time.Minute)}
	case fault == NoServiceAccount, fault == Malformed && r.FreshSchema:
		return obstacle{"lag", 10 * time.Second}
	}
	return obstacle{}
}

// Do repeats attempt while it fails for a reason that can pass. Each attempt must make its requests with the context
// that it is given, and must start from what is live, since the last one's write may have been stored.
func (r Retry) Do(ctx context.Context, attempt func(context.Context) error) error {
	started := time.Now()
	var spent budget
	var previous error
	for {
		err := r.markArrival(attempt(Once(ctx)))
		if previous != nil && ctx.Err() != nil && FaultOf(err) == Unanswered {
			err = fmt.Errorf("%w; before that: %w", err, previous) // the last attempt was only cut short
		}
		o := r.obstacleOf(err)
		if o.limit == 0 {
			return err
		}
		if r.Status != nil && time.Since(started) > time.Second && !errors.Is(err, ErrPlanAgain) {
			r.Status("Retrying: " + err.Error())
		}
		inTime := r.Timeout == 0 || time.Since(started) < r.Timeout
		if pause, again := spent.spend(o, time.Now()); inTime && again && sleep(ctx, pause) {
			previous = err
			continue
		}
		switch {
		case errors.Is(ctx.Err(), context.Canceled):
			return fmt.Errorf("cancelled while retrying: %w", err)
		case r.Timeout > 0 && (!inTime || ctx.Err() != nil):
			return fmt.Errorf("timed out after %s: %w", r.Timeout, err)
		}
		return err
	}
}

// markArrival marks the failures of a write that mean "not there yet".
func (r Retry) markArrival(err error) error {
	missing, notServed := errors.AsType[*NotServedError](err)
	switch {
	case r.Work == Reading, errors.Is(err, ErrNotThereYet):
	case notServed && !kinds.BuiltIn(missing.GVK.Group):
		return NotThereYet(err)
	case FaultOf(err) == NotFound: // a write can only miss its namespace or its version
		return NotThereYet(fmt.Errorf("%w: create it, and make this resource depend on it", err))
	}
	return err
}

// sleep reports whether the pause ran to its end.
func sleep(ctx context.Context, pause time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(pause):
		return true
	}
}

// A budget paces the retries of one operation. Each obstacle has a clock of its
// own, which runs only while that obstacle is in the way.
type budget struct {
	clocks map[obstacle]*clock
	last   obstacle
	// resumed is when the attempt after the last failure was to begin.
	resumed time.Time
}

type clock struct {
	spent time.Duration
	pace  wait.Backoff
}

// spend records a failure. It returns the pause before the next attempt, or false if there is to be none.
func (b *budget) spend(o obstacle, now time.Time) (time.Duration, bool) {
	if b.clocks == nil {
		b.clocks = map[obstacle]*clock{}
	}
	c := b.clocks[o]
	if c == nil {
		c = &clock{pace: wait.Backoff{Duration: 10 * time.Millisecond, Factor: 2, Jitter: 0.5, Steps: 20, Cap: 2 * time.Second}}
		b.clocks[o] = c
	} else if o == b.last {
		c.spent += now.Sub(b.resumed)
	}
	if c.spent >= o.limit {
		return 0, false
	}
	pause := c.pace.Step()
	c.spent += pause
	b.last, b.resumed = o, now.Add(pause)
	return pause, true
}

type onceKey struct{}

// Once returns a context whose reads are not repeated. It is for a caller that has a loop of its own.
func Once(ctx context.Context) context.Context { return context.WithValue(ctx, onceKey{}, true) }

// Repeating undoes Once. It is for reads whose failure is noted and passed over, so that the loop around them never sees it.
func Repeating(ctx context.Context) context.Context { return context.WithValue(ctx, onceKey{}, false) }

func isOnce(ctx context.Context) bool { return ctx.Value(onceKey{}) == true }

// read makes a read, and repeats it unless the caller does.
func read[T any](ctx context.Context, attempt func(context.Context) (T, error)) (v T, err error) {
	if isOnce(ctx) {
		return attempt(ctx)
	}
	err = Retry{}.Do(ctx, func(ctx context.Context) error {
		v, err = attempt(ctx)
		return err
	})
	return v, err
}

// shared reads a value that several operations may be waiting for. The load belongs to none of them,
// so each one's timeout ends its own wait and nobody else's, and each asks again after a failure.
func shared[K comparable, V any](ctx context.Context, c *Cluster, m *memo.Memo[K, V], key K, load func(context.Context) (V, error)) (V, error) {
	return read(ctx, func(ctx context.Context) (V, error) {
		var v, zero V
		done := make(chan error, 1)
		go func() {
			var err error
			v, err = m.Get(key, func() (V, error) { return load(Once(c.lifetime)) })
			done <- err
		}()
		select {
		case err := <-done:
			return v, err
		case <-ctx.Done():
			return zero, c.Classify(ctx.Err())
		}
	})
}
