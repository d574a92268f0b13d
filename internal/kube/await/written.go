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

// looks lists the times after its write at which an object is read, until its status answers that write.
// Without them the report would name whatever was written a moment ago, or go by the status of the earlier spec.
var looks = []time.Duration{0, 100 * time.Millisecond, 250 * time.Millisecond, 500 * time.Millisecond, shortWait, 2 * time.Second}

// shortWait is the last of the looks, except for a custom resource that is not ready yet.
// An operator can take longer to answer, as when its CRD has just changed.
const shortWait = time.Second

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
func (o written) look(ctx context.Context, w Waiter) (v ready.Verdict, err error) {
	for i, age := range looks {
		if i+1 < len(looks) && time.Since(o.at) >= looks[i+1] {
			continue
		}
		time.Sleep(age - time.Since(o.at))
		_, live, err := w.Cluster.Find(ctx, object.GVK(o.stub), object.RefOf(o.stub))
		if err != nil || live == nil {
			return ready.Verdict{}, err
		}
		v = w.Examine(ctx, o.stub, live)
		isSettled := v.State != ready.Waiting && ready.IsStatusCurrent(live)
		mayNeedLonger := v.State == ready.Waiting && !kinds.BuiltIn(object.RefOf(live).Group)
		if isSettled || age >= shortWait && !mayNeedLonger {
			break
		}
	}
	return v, nil
}

// NeedsLastLook reports whether an object that has been written belongs in Written.
func (w Waiter) NeedsLastLook(ctx context.Context, obj doc.Object, wasAwaited bool) bool {
	w.Around.NoStatusSubresource = w.lacksStatus(ctx, obj)
	return w.Around.NeedsLastLook(obj, wasAwaited)
}
