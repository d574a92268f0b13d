package await

import (
	"context"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/object"
)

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
			return nil, cluster.FaultOf(err) == cluster.NotServed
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
