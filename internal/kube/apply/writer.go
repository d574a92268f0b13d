package apply

import (
	"context"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
)

// A Writer is the way in which a job's writes reach the cluster: ServerSide,
// ClientSide, or a DryRun of either.
type Writer interface {
	// newManager names the field manager of a resource that has none yet.
	newManager(stack string, obj doc.Object) string
	// create makes the object, and fails if one of its name exists.
	create(ctx context.Context, j Job, r cluster.Resource, declared doc.Object) (doc.Object, error)
	// update carries out the updater's plan, and tryUpdate asks the server what that would give.
	update(ctx context.Context, u *updater, r cluster.Resource, live doc.Object) error
	tryUpdate(ctx context.Context, u *updater, r cluster.Resource, live doc.Object) error
	// ownsAllItSends reports whether a write makes our manager an owner of each field in it.
	ownsAllItSends() bool
	dryRun() bool
}

// A DryRun has the server check another Writer's writes, and store none of them.
type DryRun struct{ Writer }

func (d DryRun) update(ctx context.Context, u *updater, r cluster.Resource, live doc.Object) error {
	return d.tryUpdate(ctx, u, r, live)
}

func (DryRun) dryRun() bool { return true }
