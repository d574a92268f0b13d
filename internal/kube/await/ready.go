package await

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/ready"
)

var (
	podKind          = schema.GroupVersionKind{Version: "v1", Kind: "Pod"}
	serviceKind      = schema.GroupVersionKind{Version: "v1", Kind: "Service"}
	eventKind        = schema.GroupVersionKind{Version: "v1", Kind: "Event"}
	sliceKind        = schema.GroupVersionKind{Group: "discovery.k8s.io", Version: "v1", Kind: "EndpointSlice"}
	storageClassKind = schema.GroupVersionKind{Group: "storage.k8s.io", Version: "v1", Kind: "StorageClass"}
)

// ErrNotReady marks a wait that ran out of time, and ErrFailed one for an object that cannot recover.
var (
	ErrNotReady = errors.New("it is not ready")
	ErrFailed   = errors.New("it cannot become ready")
)

// A judge applies to an object the rule that the program asks for.
type judge struct {
	skip    bool
	waitFor ready.WaitFor
	around  ready.Surroundings
}

func (w Waiter) judgeFor(ctx context.Context, declared, live doc.Object) (judge, error) {
	w.Around.StatusIsOptional = w.Around.AllKinds && w.isStatusOptional(ctx, live)
	waitFor, err := ready.ParseWaitFor(object.Annotation(declared, plan.WaitForAnnotation))
	w.Around.Queued = declared != nil && !doc.Bool(declared, "spec", "suspend")
	w.Around.TimeoutSeconds = int64(w.Timeout.Seconds())
	return judge{skip: object.Annotation(declared, plan.SkipAwaitAnnotation) == "true", waitFor: waitFor, around: w.Around}, err
}

// isStatusOptional reports whether an object is of a custom kind with no status subresource, and none of the usual fields for health in its status.
func (w Waiter) isStatusOptional(ctx context.Context, obj doc.Object) bool {
	if kinds.BuiltIn(object.GVK(obj).Group) {
		return false
	}
	served, err := w.Cluster.AnyVersion(ctx, object.GVK(obj))
	if err != nil || served.HasStatus {
		return false
	}
	shape, _ := served.Shape(ctx) // one that cannot be read declares nothing
	return !shape.Declares("status", "conditions") && !shape.Declares("status", "phase") && !shape.Declares("status", "state")
}

func (g judge) verdict(obj doc.Object) ready.Verdict {
	switch {
	case g.skip:
		return ready.Verdict{}
	case g.waitFor != nil:
		return g.waitFor.Judge(obj)
	}
	return ready.Judge(obj, g.around)
}

// Health judges a live object once, with no wait. It does not look at a Service's pods.
func (w Waiter) Health(ctx context.Context, declared, live doc.Object) (ready.Verdict, error) {
	g, err := w.judgeFor(ctx, declared, live)
	return w.once(ctx, &g, live), err
}

func (w Waiter) once(ctx context.Context, g *judge, live doc.Object) ready.Verdict {
	if g.around.NoEndpoints = true; g.verdict(live).State != ready.Ready {
		g.around.StorageClass = w.storageClass(ctx, live)
	}
	return g.verdict(live)
}

// Ready waits until a written object is ready. It returns the last copy that it
// saw, with an error too. An object that is ready already costs no request.
func (w Waiter) Ready(ctx context.Context, r cluster.Resource, declared, written doc.Object) (doc.Object, error) {
	g, err := w.judgeFor(ctx, declared, written)
	if err != nil || g.verdict(written).EndsWait() {
		return written, err
	}
	limit, began := w.limit(), time.Now()
	waitCtx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	f := follow(r, written)
	defer f.close()
	backing, members := endpoints{neighbours: neighbours{kind: sliceKind}}, pods{neighbours{kind: podKind}}
	defer backing.close()
	defer members.close()
	g.around.StorageClass, g.around.Before = w.storageClass(waitCtx, written), written

	for {
		backing.follow(f.wake)
		why, ended := f.await(waitCtx)
		readCtx, done := forReads(waitCtx)
		err := cmp.Or(ended, f.catchUp(readCtx, why, false))
		if ready.HasEndpoints(f.current) && !w.Around.NoEndpoints {
			g.around.EndpointSlices, g.around.NoEndpoints = backing.read(readCtx, w.Cluster, f, why)
		}
		if ready.HasPods(f.current) && why == ticked { // a quick rollout needs no explanation, and a slow one only now and then
			g.around.Pods = members.read(readCtx, w.Cluster, f)
		}
		if g.around.StorageClass == nil && why != woken { // the class may arrive after its claim
			g.around.StorageClass = w.storageClass(readCtx, f.current)
		}
		done()
		g.around.Waited = time.Since(began)
		v := g.verdict(f.current)
		switch {
		case f.gone:
			return g.vanished(ctx, r, f.current)
		case v.EndsWait():
			return f.current, nil
		case v.State == ready.Failed:
			return f.current, fmt.Errorf("%w: %s", ErrFailed, w.withCauses(ctx, g, f.current).Reason)
		case errors.Is(ended, context.DeadlineExceeded) && f.doubt() != "":
			return f.current, fmt.Errorf("%w after %s: %s%s", ErrNotReady, limit, v.Reason, f.doubt())
		case errors.Is(ended, context.DeadlineExceeded):
			return f.current, fmt.Errorf("%w after %s: %s", ErrNotReady, limit, w.withCauses(context.WithoutCancel(ctx), g, f.current).Reason)
		case errors.Is(err, context.Canceled):
			return f.current, fmt.Errorf("cancelled before it was ready: %s", v.Reason)
		case err != nil:
			return f.current, err
		case f.ticks > 0:
			w.Report.Status("Waiting: " + v.Reason)
		}
	}
}

// vanished ends the wait for an object that has gone. That is a failure, except for a Job that had completed.
func (g judge) vanished(ctx context.Context, r cluster.Resource, last doc.Object) (doc.Object, error) {
	if object.RefOf(last).GroupKind != kinds.Job {
		return last, errors.New("it was deleted before it became ready")
	}
	if !ready.HasFinished(last) && !object.Terminating(last) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastWordLimit)
		defer cancel()
		final := r.LastCopy(ctx, last)
		if final == nil {
			return last, errors.New("the Job vanished before it was seen to finish, so whether it succeeded is unknown. " +
				"If ttlSecondsAfterFinished removed it, raise that, or let the account list and watch Jobs")
		}
		last = final
	}
	switch v := g.verdict(last); {
	case !ready.HasFinished(last):
		return last, errors.New("the Job was deleted before it finished")
	case v.State != ready.Ready:
		return last, fmt.Errorf("it cannot become ready, and has been deleted since: %s", v.Reason)
	}
	return last, nil
}

// CheckBackends warns of each Service that an Ingress routes to and that does not exist.
// It is no failure: the Service may be still to come, or another stack's.
func (w Waiter) CheckBackends(ctx context.Context, ingress doc.Object) {
	for _, name := range ready.Backends(ingress) {
		ref := object.Ref{Namespace: object.RefOf(ingress).Namespace, Name: name}
		if _, live, err := w.Cluster.Find(ctx, serviceKind, ref); err == nil && live == nil {
			w.Report.Warn("it routes to Service " + ref.ID() + ", which does not exist yet")
		}
	}
}

// storageClass returns a claim's class, or nil. Without it the claim must bind to be ready.
func (w Waiter) storageClass(ctx context.Context, obj doc.Object) doc.Object {
	name := ready.StorageClassOf(obj)
	if name == "" {
		return nil
	}
	_, class, _ := w.Cluster.Find(ctx, storageClassKind, object.Ref{Name: name})
	return class
}
