package cluster

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"tenon/internal/lifetime"
)

const (
	// requestLimit is how long a request may go unanswered. The API server gives up by itself after a minute.
	requestLimit = 75 * time.Second
	// discoveryLimit is the same for discovery and schemas, which the server has in memory. It outlasts a failed attempt to connect.
	discoveryLimit = 35 * time.Second
	// grace is how long a write goes on after it is cancelled.
	grace = 5 * time.Second
)

var errSilent = errors.New("no answer came")

// silenceLimit returns the limit for one request. The user's setting may raise it.
func (c *Cluster) silenceLimit(ctx context.Context) time.Duration {
	if isDiscovery(ctx) {
		return max(discoveryLimit, c.config.Timeout)
	}
	return max(requestLimit, c.config.Timeout)
}

// send makes a request that fails with errSilent once nothing has arrived for the limit.
// A stream may be silent for any time after its headers.
func send(next http.RoundTripper, req *http.Request, limit time.Duration) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(req.Context())
	body := &timedBody{ctx: ctx, cancel: cancel, limit: limit, stream: isStream(req)}
	body.timer = time.AfterFunc(limit, func() { cancel(fmt.Errorf("%w in %s", errSilent, limit)) })
	response, err := next.RoundTrip(req.WithContext(ctx))
	body.timer.Stop()
	if err != nil {
		defer cancel(nil)
		return nil, body.explain(err)
	}
	body.ReadCloser, response.Body = response.Body, body
	return response, nil
}

// A timedBody is a response's body on which each read has the limit.
type timedBody struct {
	io.ReadCloser
	ctx    context.Context
	cancel context.CancelCauseFunc
	timer  *time.Timer
	limit  time.Duration
	stream bool
}

func (b *timedBody) Read(p []byte) (int, error) {
	if !b.stream {
		b.timer.Reset(b.limit)
		defer b.timer.Stop()
	}
	n, err := b.ReadCloser.Read(p)
	return n, b.explain(err)
}

func (b *timedBody) Close() error {
	defer b.cancel(nil)
	return b.ReadCloser.Close()
}

// explain keeps a request that ran out of time from looking like one that the user cancelled.
func (b *timedBody) explain(err error) error {
	if cause := context.Cause(b.ctx); err != nil && errors.Is(cause, errSilent) {
		return cause
	}
	return err
}

// forWrite returns the context for a write. A write that is cut off may be stored all the same, so it outlives
// a cancellation by the grace. It keeps to a deadline, unless that would leave it less than the grace in all.
func forWrite(ctx context.Context) (context.Context, context.CancelFunc) {
	longer, done := lifetime.Linger(ctx, grace)
	deadline, has := ctx.Deadline()
	if !has {
		return longer, done
	}
	longer, cancel := context.WithTimeout(longer, max(time.Until(deadline), grace))
	return longer, func() { cancel(); done() }
}

// WithTimeout returns the context for an operation that the user has limited. 0 means no limit.
// A shorter limit than grace is meant for the wait, which has its own, and must not keep the write from being sent.
func WithTimeout(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	if limit <= 0 {
		return ctx, func() {}
	}
	return context.WithTimeout(ctx, max(limit, grace))
}
