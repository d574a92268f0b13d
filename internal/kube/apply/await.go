package apply

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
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

// ErrNotReady marks a wait that ran out of time.
var ErrNotReady = errors.New("it is not ready")

// A judge applies to an object the rule that the program asks for.
type judge struct {
	skip    bool
	waitFor ready.WaitFor
	around  ready.Surroundings
}

func (j Job) judgeFor(declared doc.Object) (judge, error) {
	waitFor, err := ready.ParseWaitFor(object.Annotation(declared, plan.WaitForAnnotation))
	j.Around.TimeoutSeconds = int64(j.Timeout.Seconds())
	return judge{skip: object.Annotation(declared, plan.SkipAwaitAnnotation) == "true", waitFor: waitFor, around: j.Around}, err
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
func (j Job) Health(ctx context.Context, declared, live doc.Object) (ready.Verdict, error) {
	g, err := j.judgeFor(declared)
	if g.around.NoEndpoints = true; err == nil && g.verdict(live).State != ready.Ready {
		g.around.StorageClass = j.storageClass(ctx, live)
	}
	return g.verdict(live), err
}

// Await waits until a written object is ready. It returns the last copy that it
// saw, with an error too. An object that is ready already costs no request.
func (j Job) Await(ctx context.Context, result Result) (doc.Object, error) {
	g, err := j.judgeFor(result.Memory.Declared)
	if err != nil || g.verdict(result.Live).State == ready.Ready {
		return result.Live, err
	}
	limit := j.limit(defaultTimeout)
	waitCtx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	f := follow(result.Resource, result.Live)
	defer f.close()
	endpoints, pods := neighbours{kind: sliceKind, owned: true}, neighbours{kind: podKind}
	defer endpoints.close()
	defer pods.close()
	g.around.StorageClass = j.storageClass(waitCtx, result.Live)

	for {
		ticks := f.ticks
		err := f.next(waitCtx, false)
		if ready.HasEndpoints(f.current) && !j.Around.NoEndpoints {
			g.around.EndpointSlices, g.around.NoEndpoints = endpoints.read(waitCtx, j.Cluster, f)
		}
		if ready.HasPods(f.current) && f.ticks > ticks { // a quick rollout needs no explanation, and a slow one only now and then
			g.around.Pods, _ = pods.read(waitCtx, j.Cluster, f)
		}
		v := g.verdict(f.current)
		switch {
		case f.gone:
			return f.current, errors.New("it was deleted before it became ready")
		case v.State == ready.Ready:
			return f.current, nil
		case v.State == ready.Failed:
			return f.current, fmt.Errorf("it cannot become ready: %s", j.fullReason(ctx, g, f.current))
		case errors.Is(err, context.DeadlineExceeded):
			return f.current, fmt.Errorf("%w after %s: %s", ErrNotReady, limit, j.fullReason(ctx, g, f.current))
		case errors.Is(err, context.Canceled):
			return f.current, fmt.Errorf("cancelled before it was ready: %s", v.Reason)
		case err != nil:
			return f.current, Explain(err)
		case f.ticks > 0:
			j.Report.Status("Waiting: " + v.Reason)
		}
	}
}

// neighbours are the objects of another kind in a followed object's namespace.
type neighbours struct {
	kind schema.GroupVersionKind
	// owned leaves out those that the object does not own.
	owned bool
	watch *cluster.Watch
	stop  func()
}

// read returns them, and whether they cannot be had. From its first call on, a change to one that the object owns wakes f.
func (n *neighbours) read(ctx context.Context, c *cluster.Cluster, f *follower) (objects []doc.Object, unavailable bool) {
	if n.watch == nil {
		r, err := c.Resource(ctx, n.kind)
		if err != nil {
			return nil, cluster.IsNotServed(err)
		}
		n.watch = r.Watch(object.RefOf(f.current).Namespace)
		owner := f.current
		n.stop = n.watch.Notify(f.wake, func(obj doc.Object) bool { return object.OwnedBy(obj, owner) })
	}
	if n.owned {
		return n.watch.OwnedBy(object.UID(f.current)), n.watch.Refused()
	}
	return n.watch.All(), n.watch.Refused()
}

func (n *neighbours) close() {
	if n.stop != nil {
		n.stop()
	}
}

// CheckBackends warns of each Service that an Ingress routes to and that does not exist.
// It is no failure: the Service may be still to come, or another stack's.
func (j Job) CheckBackends(ctx context.Context, ingress doc.Object) {
	for _, name := range ready.Backends(ingress) {
		ref := object.Ref{Namespace: object.RefOf(ingress).Namespace, Name: name}
		if _, live, err := j.Cluster.Find(ctx, serviceKind, ref); err == nil && live == nil {
			j.Report.Warn("it routes to Service " + ref.ID() + ", which does not exist yet")
		}
	}
}

// storageClass returns a claim's class, or nil. Without it the claim must bind to be ready.
func (j Job) storageClass(ctx context.Context, obj doc.Object) doc.Object {
	name := ready.StorageClassOf(obj)
	if name == "" {
		return nil
	}
	_, class, _ := j.Cluster.Find(ctx, storageClassKind, object.Ref{Name: name})
	return class
}

// fullReason adds to a final verdict what only pods and events tell, as far as they can be read.
func (j Job) fullReason(ctx context.Context, g judge, obj doc.Object) string {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	namespace := object.RefOf(obj).Namespace
	list := func(kind schema.GroupVersionKind, selector fields.Set) []doc.Object {
		r, err := j.Cluster.Resource(ctx, kind)
		if err != nil {
			return nil
		}
		objects, _ := r.List(ctx, namespace, selector.AsSelector().String())
		return objects
	}

	subjects := []doc.Object{obj}
	if ready.HasPods(obj) {
		if len(g.around.Pods) == 0 {
			g.around.Pods = list(podKind, nil)
		}
		if culprit := ready.Culprit(obj, g.around.Pods); culprit != nil {
			subjects = append(subjects, culprit)
		}
	}
	lines := []string{g.verdict(obj).Reason}
	for _, subject := range subjects {
		events := list(eventKind, fields.Set{"involvedObject.uid": object.UID(subject), "type": "Warning"})
		const latest = 3
		for _, event := range events[max(0, len(events)-latest):] {
			lines = append(lines, fmt.Sprintf("  event on %s: %s", object.RefOf(subject), ready.Describe(event)))
		}
	}
	return strings.Join(slices.Compact(lines), "\n")
}
