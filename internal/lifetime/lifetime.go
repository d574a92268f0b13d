// Package lifetime lets a write finish though its operation was cancelled.
package lifetime

import (
	"context"
	"time"
)

// Linger returns a context that outlives ctx by grace. A write that is cut off
// may still be stored, and then nobody would know of it. If ctx has ended
// already, so has the result: no new write should start.
func Linger(ctx context.Context, grace time.Duration) (context.Context, context.CancelFunc) {
	if ctx.Err() != nil {
		return ctx, func() {}
	}
	longer, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })
	return longer, func() { stop(); cancel() }
}
