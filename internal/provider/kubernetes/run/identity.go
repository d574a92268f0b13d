package run

import (
	"context"
	"errors"
	"fmt"
	"time"

	"tenon/internal/kube/cluster"
	"tenon/internal/kube/object"
	"tenon/internal/kube/state"
)

// ErrOtherCluster says that a resource is, or may be, on another cluster than the one that the provider leads to.
var ErrOtherCluster = errors.New("another cluster than the one that it is on")

const waysBack = ":\n  - after a change of KUBECONFIG or of the kubeconfig's current-context, switch back, or pin the provider's kubeconfig and context" +
	"\n  - to move the stack, change an explicit provider's kubeconfig, context or clusterIdentifier in the program" +
	"\n  - if its cluster is gone for good or was rebuilt, forget what was there with `PULUMI_K8S_DELETE_UNREACHABLE=true pulumi refresh`"

var (
	errElsewhere = fmt.Errorf("the provider now leads to %w"+waysBack, ErrOtherCluster)
	errUnproven  = fmt.Errorf("it is not here, but the server's address or certificate authority has changed, so the provider may lead to %w"+waysBack+
		"\n  - if this is the same cluster and the object was deleted, add `--target` with this resource's URN to that command", ErrOtherCluster)
)

// HasMoved reports whether the provider may lead elsewhere than when it stored the cluster's identity. It makes no request.
func (r *Run) HasMoved(was state.Cluster) bool {
	return r.Cluster != nil && was.Digests != "" && was.Digests != string(r.Cluster.Identity())
}

// ConfirmCluster returns ErrOtherCluster if the stored object is on another cluster. It costs
// a request only if the provider seems to have moved, and then about one for the whole stack.
func (r *Run) ConfirmCluster(ctx context.Context, stored state.State) error {
	was := stored.Cluster
	if !r.HasMoved(was) {
		return nil
	}
	same, known, err := r.compareUIDs(ctx, was)
	if same || !known && r.confirmed.Has(was.Digests) {
		return nil
	} else if cluster.FaultOf(err).Offline() {
		return err
	}
	if found, err := r.isHere(ctx, stored); found || err != nil {
		return err
	}
	return r.ConfirmAbsence(ctx, was)
}

// ConfirmAbsence is called once a stored object or release has been found gone, or another in its place.
// It returns an error unless this is the cluster that it was on. State that names no cluster passes.
func (r *Run) ConfirmAbsence(ctx context.Context, was state.Cluster) error {
	switch same, known, err := r.compareUIDs(ctx, was); {
	case err != nil:
		return fmt.Errorf("checking that this is its cluster: %w", err)
	case known && !same:
		return errElsewhere
	case same, !r.HasMoved(was):
		return nil
	}
	// Another object that was stored with the same digests may yet be found here.
	isProven := func() bool { return r.confirmed.Has(was.Digests) }
	if r.awaitQuiet(ctx, time.Second, time.Minute, isProven); isProven() {
		return nil
	}
	return errUnproven
}

// compareUIDs settles whether this is the same cluster, if its UID is known both then and now.
func (r *Run) compareUIDs(ctx context.Context, was state.Cluster) (same, known bool, err error) {
	if was.UID == "" || r.Cluster == nil {
		return false, false, nil
	}
	now, err := r.Cluster.UID(ctx)
	return now == was.UID, now != "", err
}

// isHere reports whether a stored object is here under its UID. That holds for no
// other cluster, so it vouches for every resource that was stored with the same digests.
func (r *Run) isHere(ctx context.Context, stored state.State) (bool, error) {
	_, live, err := r.Cluster.Find(ctx, object.GVK(stored.Live), object.RefOf(stored.Live))
	found := live != nil && object.UID(live) == object.UID(stored.Live)
	if found {
		r.confirmed.Add(stored.Cluster.Digests)
	}
	return found, err
}

// PrefetchHere begins the read that Here needs, so that it does not come after the run's first write. A failure is not remembered.
func (r *Run) PrefetchHere() {
	r.uidPrefetch.Do(func() {
		go func() { _, _ = r.Cluster.UID(cluster.Once(context.Background())) }()
	})
}

// Here returns the identity to store with a resource that has just been read or written.
// The cluster's UID is worth no failure and no long delay, so it is left out if it cannot be had.
func (r *Run) Here(ctx context.Context) state.Cluster {
	here := state.Cluster{Digests: string(r.Cluster.Identity())}
	here.UID, _ = r.uidToStore.Get(struct{}{}, func() (string, error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
		defer cancel()
		uid, _ := r.Cluster.UID(ctx)
		return uid, nil
	})
	return here
}
