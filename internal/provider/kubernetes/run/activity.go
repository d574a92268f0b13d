package run

import (
	"context"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

// activity follows the run's reads and deletes. The engine does not say which are still to come, but it makes them side by side.
type activity struct {
	working atomic.Int32
	// changed is when one last began or ended, in milliseconds since 1970.
	changed atomic.Int64
}

// Work records that a read or a delete has begun. Call the result when it has ended.
func (r *Run) Work() (ended func()) {
	note := func(change int32) {
		r.activity.changed.Store(time.Now().UnixMilli())
		r.activity.working.Add(change)
	}
	note(1)
	return func() { note(-1) }
}

// awaitQuiet returns once the run's other reads and deletes have ended and none has begun for a pause,
// or once isSettled says that there is no more need. Calls that wait here do not wait for each other.
func (r *Run) awaitQuiet(ctx context.Context, pause, limit time.Duration, isSettled func() bool) {
	r.activity.working.Add(-1)
	defer r.activity.working.Add(1)
	_ = wait.PollUntilContextTimeout(ctx, 20*time.Millisecond, limit, true, func(context.Context) (bool, error) { // after the limit, the caller goes on too
		return isSettled() || r.activity.working.Load() <= 0 && time.Since(time.UnixMilli(r.activity.changed.Load())) > pause, nil
	})
}
