package await

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/ready"
	"tenon/internal/parallel"
)

// An object is read again until its status answers the write, for at most this long after that write. Otherwise the report would name
// whatever was written a moment ago, or go by the status of the earlier spec. An operator can be slow to answer, as when its CRD has just changed.
const usualPatience, operatorPatience = time.Second, 2 * time.Second

// Written holds the objects that a run has written, and whose health it reports when it ends. It is safe for concurrent use.
type Written struct {
	mu      sync.Mutex
	objects map[object.Ref]written
}

type written struct {
	// stub names the object, and has its waitFor annotation.
	stub doc.Object
	at   time.Time
	mask func(string) string
}

// Add records a write of an object. mask hides its secrets in a message.
func (all *Written) Add(named, declared doc.Object, mask func(string) string) {
	stub := object.Stub(named)
	doc.Set(stub, object.Annotation(declared, plan.WaitForAnnotation), "metadata", "annotations", plan.WaitForAnnotation)
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.objects == nil {
		all.objects = map[object.Ref]written{}
	}
	all.objects[object.RefOf(stub)] = written{stub, time.Now(), mask}
}

// Unhealthy reads the objects again, and describes those that are not ready, worst first. It also counts those that it could not read.
func (all *Written) Unhealthy(ctx context.Context, w Waiter) (lines []string, unread int) {
	all.mu.Lock()
	objects := slices.SortedFunc(maps.Values(all.objects), func(a, b written) int { return a.at.Compare(b.at) })
	all.mu.Unlock()
	verdicts := make([]ready.Verdict, len(objects))
	errs := parallel.Each(objects, func(i int, o written) (err error) {
		verdicts[i], err = o.look(cluster.Once(ctx), w)
		return err
	})
	var unhealthy []ready.Verdict
	for i, v := range verdicts {
		if errs[i] != nil {
			unread++
		} else if v.State != ready.Ready {
			v.Reason = objects[i].mask(object.RefOf(objects[i].stub).String() + ": " + v.Reason)
			unhealthy = append(unhealthy, v)
		}
	}
	slices.SortFunc(unhealthy, func(a, b ready.Verdict) int {
		return cmp.Or(b.State.Severity()-a.State.Severity(), cmp.Compare(a.Reason, b.Reason))
	})
	for _, v := range unhealthy {
		lines = append(lines, v.Reason)
	}
	return lines, unread
}

// look counts an object that has gone as ready: a later step of the run has deleted it.
func (o written) look(ctx context.Context, w Waiter) (ready.Verdict, error) {
	w.Around.AllKinds = true
	for pause := 100 * time.Millisecond; ; pause *= 2 {
		_, live, err := w.Cluster.Find(ctx, object.GVK(o.stub), object.RefOf(o.stub))
		if err != nil || live == nil {
			return ready.Verdict{}, err
		}
		v, _ := w.Health(ctx, o.stub, live) // an invalid waitFor has been reported
		patience := usualPatience
		if v.State == ready.Waiting && !kinds.BuiltIn(object.RefOf(live).Group) {
			patience = operatorPatience
		}
		left := patience - time.Since(o.at)
		if isSettled := v.State != ready.Waiting && ready.IsStatusCurrent(live); isSettled || left <= 0 {
			return w.Examine(ctx, o.stub, live), nil
		}
		time.Sleep(min(pause, left))
	}
}

// NeedsLastLook reports whether an object that has been written belongs in Written.
func (w Waiter) NeedsLastLook(ctx context.Context, obj doc.Object, wasAwaited bool) bool {
	w.Around.StatusIsOptional = w.isStatusOptional(ctx, obj)
	return w.Around.NeedsLastLook(obj, wasAwaited)
}
