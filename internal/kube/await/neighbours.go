package await

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/object"
	"tenon/internal/kube/ready"
)

// neighbours are the objects of another kind that a label selector ties to a followed object.
type neighbours struct {
	kind      schema.GroupVersionKind
	resource  cluster.Resource
	selection cluster.Selection
	// listed is the last list that was read.
	listed cluster.Snapshot
	watch  *cluster.Watch
	// denied records that the account may not list them.
	denied bool
}

// find lists them, unless that has been done.
func (n *neighbours) find(ctx context.Context, c *cluster.Cluster, f *follower, selector labels.Selector) (err error) {
	if n.listed.Version != "" || n.denied {
		return nil
	}
	if n.resource, err = c.Resource(ctx, n.kind); err != nil {
		return err
	}
	n.selection = cluster.Selection{Namespace: object.RefOf(f.current).Namespace, Labels: selector}
	n.listed, err = n.resource.Snapshot(ctx, n.selection)
	n.denied = cluster.FaultOf(err) == cluster.Denied
	return err
}

// follow watches them from the list, if there is one. From then on, a change to one sends on wake.
func (n *neighbours) follow(wake chan<- struct{}) {
	if n.watch == nil && n.listed.Version != "" {
		n.watch = n.resource.Watch(n.selection, n.listed, wake)
	}
}

func (n *neighbours) close() {
	if n.watch != nil {
		n.watch.Stop()
	}
}

// pods are those of a followed workload.
type pods struct{ neighbours }

// read returns them, as far as they can be had.
func (p *pods) read(ctx context.Context, c *cluster.Cluster, f *follower) []doc.Object {
	selector := ready.PodSelector(f.current)
	if selector == nil || p.find(ctx, c, f, selector) != nil {
		return nil
	}
	if p.follow(nil); p.watch == nil { // a pod's change wakes nobody: they are looked at on each tick
		return nil
	}
	return p.watch.Snapshot().Objects
}

// endpoints are a followed Service's EndpointSlices. They decide its wait, so their watch is verified as its own is.
type endpoints struct {
	neighbours
	// polling is set while the last list takes the watch's place.
	polling bool
}

// read returns them, and whether they cannot be had.
func (e *endpoints) read(ctx context.Context, c *cluster.Cluster, f *follower, why cue) (objects []doc.Object, unavailable bool) {
	err := e.find(ctx, c, f, labels.Set{"kubernetes.io/service-name": object.RefOf(f.current).Name}.AsSelector())
	switch {
	case e.denied, cluster.FaultOf(err) == cluster.NotServed:
		return nil, true
	case e.watch == nil:
		return ownedBy(f.current, e.listed), false
	}
	if why == verifying || why == ticked && (e.polling || !e.watch.Working()) {
		if listed, err := e.resource.Snapshot(ctx, e.selection); err == nil {
			e.listed, e.polling = listed, !slices.Equal(versions(listed.Objects), versions(e.watch.Snapshot().Objects))
		} else {
			e.polling = false
		}
	}
	if e.polling {
		return ownedBy(f.current, e.listed), false
	}
	return ownedBy(f.current, e.watch.Snapshot()), false
}

func ownedBy(owner doc.Object, s cluster.Snapshot) []doc.Object {
	return slices.DeleteFunc(slices.Clone(s.Objects), func(obj doc.Object) bool { return !object.OwnedBy(obj, owner) })
}

func versions(objects []doc.Object) []string {
	var all []string
	for _, obj := range objects {
		all = append(all, object.ResourceVersion(obj))
	}
	slices.Sort(all)
	return all
}
