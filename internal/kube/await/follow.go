package await

import (
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/util/resourceversion"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/object"
)

const (
	// pollEvery is the pace of reads while the watch is refused, broken or behind.
	pollEvery = time.Second
	// A watch can stay open and deliver nothing, so a read verifies it now and then. The pause doubles from the first to the longest.
	firstVerification, longestVerification = 5 * time.Second, 30 * time.Second
	// readLimit keeps an unanswered read from holding up the wait.
	readLimit = 30 * time.Second
	// lastWordLimit is for the requests that are made once a wait has ended.
	lastWordLimit = 3 * time.Second
)

// A follower keeps up with one object through a watch.
type follower struct {
	resource cluster.Resource
	// watch is nil until the wait first has to pause.
	watch *cluster.Watch
	wake  chan struct{}
	// current is the newest copy seen, and never older than the one that we started from.
	current doc.Object
	gone    bool
	// looked records that the wait has had its first look, which needs no watch.
	looked bool
	// mirrored records that the watch has shown the object, so that its absence there is news.
	mirrored bool
	// unread is the failure of the last read, if it failed, and failingSince is when reads began to fail in that way.
	unread       error
	failingSince time.Time

	// ticks counts the times that pollEvery has passed.
	ticks  int
	ticker *time.Ticker
	// verifier fires when the watches are due to be verified, after pause.
	verifier *time.Timer
	pause    time.Duration
}

// A cue is what ended one step of a wait.
type cue int

const (
	woken cue = iota
	ticked
	// verifying calls for a read, whatever the watches show.
	verifying
)

func follow(r cluster.Resource, start doc.Object) *follower {
	return &follower{
		resource: r, wake: make(chan struct{}, 1), current: start,
		ticker: time.NewTicker(pollEvery), verifier: time.NewTimer(firstVerification), pause: firstVerification,
	}
}

// open starts the watch at the copy in hand, unless it has been started.
func (f *follower) open() {
	if ref := object.RefOf(f.current); f.watch == nil {
		known := cluster.Snapshot{Objects: []doc.Object{f.current}, Version: object.ResourceVersion(f.current)}
		f.watch = f.resource.Watch(cluster.Selection{Namespace: ref.Namespace, Name: ref.Name}, known, f.wake)
	}
}

func (f *follower) close() {
	if f.watch != nil {
		f.watch.Stop()
	}
	f.ticker.Stop()
	f.verifier.Stop()
}

// await waits until something may have changed. A timeout is reported only after one last verification.
func (f *follower) await(ctx context.Context) (cue, error) {
	if !f.looked && ctx.Err() == nil {
		f.looked = true
		return woken, nil
	}
	if ctx.Err() == nil {
		f.open()
		select {
		case <-ctx.Done():
		case <-f.wake:
			return woken, nil
		case <-f.ticker.C:
			f.ticks++
			return ticked, nil
		case <-f.verifier.C:
			f.pause = min(2*f.pause, longestVerification)
			f.verifier.Reset(f.pause)
			return verifying, nil
		}
	}
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return verifying, ctx.Err()
	}
	return woken, ctx.Err()
}

// forReads returns the context for the reads of one step. After a timeout they get a moment more.
func forReads(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx = cluster.Once(ctx) // the next step reads again
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return context.WithTimeout(context.WithoutCancel(ctx), lastWordLimit)
	}
	return context.WithTimeout(ctx, readLimit)
}

// catchUp brings current and gone up to date. With expectGone, an object that
// the watch does not show is looked up at once instead of after a pause.
func (f *follower) catchUp(ctx context.Context, why cue, expectGone bool) error {
	if f.watch == nil {
		if why == verifying {
			return f.read(ctx)
		}
		return nil
	}
	seen, listed := f.watch.Get(object.RefOf(f.current).Name)
	same, working := seen != nil && object.UID(seen) == object.UID(f.current), f.watch.Working()
	last := f.watch.Deleted(object.UID(f.current))
	switch {
	case last != nil:
		f.gone = true
	case same && working:
		f.mirrored = true
		behind := older(seen, f.current)
		if !behind {
			f.current = seen
		}
		if why == verifying || why == ticked && behind {
			_ = f.read(ctx) // the wait can do without it: an account may be allowed to watch, but not to get
		}
	case f.mirrored && working:
		f.gone = true
	case why != woken || expectGone && (listed || !working):
		// The watch is refused, or broken, or lags, or has missed the object's whole life.
		if err := f.read(ctx); err != nil {
			return err
		}
	}
	if last != nil && !older(last, f.current) {
		f.current = last
	}
	return nil
}

// read asks the server for the object. It returns only the failures that will not pass; the timeout bounds the rest.
func (f *follower) read(ctx context.Context) error {
	live, err := f.resource.Reread(ctx, object.RefOf(f.current))
	fault := cluster.FaultOf(err)
	again := f.unread != nil && cluster.FaultOf(f.unread) == fault
	if f.unread = err; !again {
		f.failingSince = time.Now()
	}
	switch {
	case fault == cluster.Denied,
		fault == cluster.Unauthorized && again: // a credential plugin renews its token after the first refusal
		return err
	case err == nil:
		if f.gone = object.UID(live) != object.UID(f.current); !f.gone {
			f.current = live
		}
	}
	return nil
}

// doubt is a line for a timeout's message, if what it says of the object may be out of date.
func (f *follower) doubt() string {
	if !cluster.FaultOf(f.unread).Passing() {
		return ""
	}
	return "\nThat is as it was last seen; reading it again failed: " + f.unread.Error()
}

// older reports whether a is an earlier copy than b of one object.
func older(a, b doc.Object) bool {
	order, err := resourceversion.CompareResourceVersion(
		doc.String(a, "metadata", "resourceVersion"), doc.String(b, "metadata", "resourceVersion"))
	if err != nil { // an aggregated API's versions need not be ordered
		return doc.Int(a, "metadata", "generation") < doc.Int(b, "metadata", "generation")
	}
	return order < 0
}
