package apply

import (
	"context"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/object"
)

// SetFlag puts a flag on a live object, of which it needs only the identity, the UID and the labels. journal.Stored takes the place of the journal.Label.
func (j Job) SetFlag(ctx context.Context, live doc.Object, flag journal.Flag) error {
	var labels []string
	if flag == journal.Stored && journal.HasLabel(live) {
		labels = append(labels, journal.Label)
	}
	return j.repeat(ctx, func(ctx context.Context) error {
		r, err := j.Cluster.AnyVersion(ctx, object.GVK(live))
		if err == nil {
			err = r.AddOwner(ctx, object.RefOf(live), object.UID(live), flag.Entry(r.GVK.GroupVersion().String()), labels)
		}
		if cluster.FaultOf(err) == cluster.NotFound {
			return nil
		}
		return err
	})
}
