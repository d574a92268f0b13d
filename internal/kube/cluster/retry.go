package cluster

import (
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"tenon/internal/memo"
)

// An Obstacle is one sort of failure, with how long it is given to pass. The zero Obstacle is final.
type Obstacle struct {
	Name  string
	Limit time.Duration
}

// The obstacles that any request can meet.
var (
	// Renewal is a refusal of the credentials, after which a credential plugin runs again.
	Renewal = Obstacle{"renewal", time.Second}
	// Detour is a Foreign answer, as from a gateway that is reloading its routes.
	Detour = Obstacle{"detour", 2 * time.Second}
)

// A Budget paces the retries of one operation. Each obstacle has a clock of its
// own, which runs only while that obstacle is in the way. The zero Budget is unspent.
type Budget struct {
	clocks map[Obstacle]*clock
	last   Obstacle
	// resumed is when the attempt after the last failure was to begin.
	resumed time.Time
}

type clock struct {
	spent time.Duration
	pace  wait.Backoff
}

// Wait records a failure and pauses. It reports whether to try again.
func (b *Budget) Wait(ctx context.Context, o Obstacle) bool {
	pause, again := b.spend(o, time.Now())
	if !again {
		return false
	}
	select {
	case <-ctx.Done():
		return false
	case <-time.After(pause):
		return true
	}
}

// spend records a failure. It returns the pause before the next attempt, or false if there is to be none.
func (b *Budget) spend(o Obstacle, now time.Time) (time.Duration, bool) {
	if b.clocks == nil {
		b.clocks = map[Obstacle]*clock{}
	}
	c := b.clocks[o]
	if c == nil {
		c = &clock{pace: wait.Backoff{Duration: 10 * time.Millisecond, Factor: 2, Jitter: 0.5, Steps: 20, Cap: 2 * time.Second}}
		b.clocks[o] = c
	} else if o == b.last {
		c.spent += now.Sub(b.resumed)
	}
	if c.spent >= o.Limit {
		return 0, false
	}
	pause := c.pace.Step()
	c.spent += pause
	b.last, b.resumed = o, now.Add(pause)
	return pause, true
}

// RetryRead repeats a read through the faults that client-go does not retry by itself.
func RetryRead(ctx context.Context, read func() error) error {
	var budget Budget
	for {
		err := read()
		var obstacle Obstacle
		switch fault := FaultOf(err); {
		case fault == ConnectionLost, fault == Unanswered, errors.Is(err, errSilent):
			obstacle = Obstacle{"outage", 10 * time.Second}
		case fault == Unauthorized:
			obstacle = Renewal
		case fault == Foreign:
			obstacle = Detour
		}
		if !budget.Wait(ctx, obstacle) {
			return err
		}
	}
}

// shared gets a value that several operations may be waiting for. The load belongs to none
// of them, so each one's timeout ends its own wait, and nobody else's.
func shared[K comparable, V any](ctx context.Context, c *Cluster, m *memo.Memo[K, V], key K, load func(context.Context) (V, error)) (V, error) {
	var v, zero V
	done := make(chan error, 1)
	go func() {
		var err error
		v, err = m.Get(key, func() (V, error) { return load(c.lifetime) })
		done <- err
	}()
	select {
	case err := <-done:
		return v, err
	case <-ctx.Done():
		return zero, c.Classify(ctx.Err())
	}
}
