package await

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/util/resourceversion"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/object"
)

// pollEvery is the pace of reads for an account that may not watch, and of the
// check on an object that the watch does not show.
const pollEvery = time.Second

// A follower keeps up with one object through its kind's shared watch.
type follower struct {
	resource cluster.Resource
	watch    *cluster.Watch
	wake     chan struct{}
	stop     func()
	// current is the newest copy seen, and never older than the one that we started from.
	current doc.Object
	gone    bool
	// mirrored records that the watch has shown the object, so that its absence there is news.
	mirrored bool
	// expired records that the last read was refused for its credentials.
	expired bool
	// ticks counts the times that pollEvery has passed.
	ticks  int
	ticker *time.Ticker
}

func follow(r cluster.Resource, start doc.Object) *follower {
	ref := object.RefOf(start)
	f := &follower{resource: r, watch: r.Watch(ref.Namespace), wake: make(chan struct{}, 1), current: start, ticker: time.NewTicker(pollEvery)}
	f.wake <- struct{}{}
	f.stop = f.watch.Notify(f.wake, func(obj doc.Object) bool { return doc.String(obj, "metadata", "name") == ref.Name })
	return f
}

func (f *follower) close() {
	f.stop()
	f.ticker.Stop()
}

// next waits until something may have changed. With expectGone, an object that
// the watch does not show is looked up at once instead of after a pause.
func (f *follower) next(ctx context.Context, expectGone bool) error {
	ticked := false
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-f.wake:
	case <-f.ticker.C:
		f.ticks++
		ticked = true
	}

	ref := object.RefOf(f.current)
	seen, listed := f.watch.Get(ref.Name)
	same := seen != nil && object.UID(seen) == object.UID(f.current)
	switch working := f.watch.Working(); {
	case same && working:
		f.mirrored = true
		if !older(seen, f.current) {
			f.current = seen
		}
	case f.mirrored && working:
		f.gone = true
	case ticked || expectGone && (listed || !working):
		// The watch is refused, or broken, or lags, or has missed the object's whole life.
		live, err := f.resource.Reread(ctx, ref)
		// A credential plugin renews its token after a refusal, so only the second in a row is final.
		expired := cluster.FaultOf(err) == cluster.Unauthorized
		if cluster.FaultOf(err) == cluster.Denied || expired && f.expired {
			return err
		}
		f.expired = expired
		if err == nil { // any other failure may pass, and the timeout bounds it
			if f.gone = object.UID(live) != object.UID(f.current); !f.gone {
				f.current = live
			}
		}
	}
	return nil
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
