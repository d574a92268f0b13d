package await

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/object"
)

// neighbours are the objects of another kind in a followed object's namespace.
type neighbours struct {
	kind     schema.GroupVersionKind
	resource cluster.Resource
	watch    *cluster.Watch
	stop     func()
}

// open starts the watch, if it can. From then on, a change to one that the object owns wakes f.
func (n *neighbours) open(ctx context.Context, c *cluster.Cluster, f *follower) (err error) {
	if n.watch != nil {
		return nil
	}
	if n.resource, err = c.Resource(ctx, n.kind); err != nil {
		return err
	}
	n.watch = n.resource.Watch(object.RefOf(f.current).Namespace)
	owner := f.current
	n.stop = n.watch.Notify(f.wake, func(obj doc.Object) bool { return object.OwnedBy(obj, owner) })
	return nil
}

// all returns what the watch shows, which may be nothing yet.
func (n *neighbours) all(ctx context.Context, c *cluster.Cluster, f *follower) []doc.Object {
	if n.open(ctx, c, f) != nil {
		return nil
	}
	return n.watch.All()
}

func (n *neighbours) close() {
	if n.stop != nil {
		n.stop()
	}
}

// endpoints are a followed Service's EndpointSlices. They decide its wait, so their watch is verified as its own is.
type endpoints struct {
	neighbours
	// listed is the last list that was read. It takes the watch's place while polling is set.
	listed  []doc.Object
	polling bool
}

// read returns them, and whether they cannot be had.
func (e *endpoints) read(ctx context.Context, c *cluster.Cluster, f *follower, why cue) (objects []doc.Object, unavailable bool) {
	if err := e.open(ctx, c, f); err != nil {
		return nil, cluster.FaultOf(err) == cluster.NotServed
	}
	if e.watch.Refused() {
		return nil, true
	}
	uid, ref := object.UID(f.current), object.RefOf(f.current)
	if why == verifying || why == ticked && (e.polling || !e.watch.Working()) {
		listed, err := e.resource.ListLabelled(ctx, ref.Namespace, labels.Set{"kubernetes.io/service-name": ref.Name}.String())
		listed = slices.DeleteFunc(listed, func(obj doc.Object) bool { return !object.OwnedBy(obj, f.current) })
		e.listed, e.polling = listed, err == nil && !slices.Equal(versions(listed), versions(e.watch.OwnedBy(uid)))
	}
	if e.polling {
		return e.listed, false
	}
	return e.watch.OwnedBy(uid), false
}

func versions(objects []doc.Object) []string {
	var all []string
	for _, obj := range objects {
		all = append(all, object.ResourceVersion(obj))
	}
	slices.Sort(all)
	return all
}
