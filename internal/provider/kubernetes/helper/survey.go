package helper

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"tenon/internal/doc"
	"tenon/internal/kube/apply"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/provider/wire"
)

// A member is one of a chart's objects, as the last render, the state and the cluster have it. Each may lack it.
type member struct {
	ref      object.Ref
	rendered doc.Object
	// child is the Chart's resource for it.
	child *wire.Stored
	live  doc.Object
	// inStack says that some resource of the stack has the live object, or that the state is not known and a resource wrote it.
	inStack bool
	// wanted says that the program declares it in this run.
	wanted bool
}

// survey reads the objects that a child's inputs list, and those that the state has under the Chart.
func (h Hooks) survey(ctx context.Context, inputs doc.Object, stored []wire.Stored) ([]member, error) {
	if h.run.Cluster == nil {
		return nil, h.run.NoCluster
	}
	var members []member
	for _, witness := range readWitnesses(inputs) {
		members = append(members, member{ref: object.RefOf(witness), rendered: witness})
	}
	for _, s := range stored {
		if ref := object.RefOf(s.Outputs); s.Parent == h.chart && s.Managed && isObject(s.URN) && ref.Name != "" {
			if i := slices.IndexFunc(members, func(m member) bool { return m.ref == ref }); i >= 0 {
				members[i].child = &s
			} else {
				members = append(members, member{ref: ref, child: &s})
			}
		}
	}
	group, reading := errgroup.WithContext(ctx)
	group.SetLimit(16)
	for i := range members {
		m := &members[i]
		group.Go(func() (err error) {
			known := m.rendered
			if m.child != nil {
				known = m.child.Outputs
			}
			m.live, err = h.find(reading, known)
			m.inStack = slices.ContainsFunc(stored, func(s wire.Stored) bool { return s.Managed && object.UID(s.Outputs) == object.UID(m.live) }) ||
				stored == nil && plan.HasResource(m.live)
			return err
		})
	}
	return members, group.Wait()
}

// find reads an object. One that is being deleted counts as gone.
func (h Hooks) find(ctx context.Context, obj doc.Object) (doc.Object, error) {
	job := apply.Job{Cluster: h.run.Cluster, Report: h.req.Log, Writer: apply.ServerSide{}}
	live, err := job.Find(ctx, object.GVK(obj), object.RefOf(obj))
	if object.Terminating(live) {
		return nil, err
	}
	return live, err
}
