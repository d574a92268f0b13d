package run

import (
	"context"
	"errors"
	"fmt"

	"tenon/internal/kube/cluster"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/state"
	"tenon/internal/provider/kubernetes/resource"
)

// ErrOtherCluster says that a resource is on another cluster than the one that the provider leads to.
var ErrOtherCluster = errors.New("the provider now leads to another cluster than the one that it is on, as after a change of the kubeconfig's " +
	"current-context: switch back, or pin the provider's context. To move a stack, change an explicit provider's kubeconfig or context")

// HasMoved reports whether the provider may lead elsewhere than when it stored the cluster's identity.
func (r *Run) HasMoved(was state.Cluster) bool {
	return r.Cluster != nil && r.Cluster.Identity().Differs(cluster.Identity(was.Digests))
}

// ConfirmCluster returns ErrOtherCluster if the stored object is on another cluster. Neither its absence
// there nor an object of the same name says anything about it. It costs a request only if the provider seems to have moved.
func (r *Run) ConfirmCluster(ctx context.Context, stored state.State) error {
	if !r.HasMoved(stored.Cluster) {
		return nil
	}
	_, live, err := r.Cluster.Find(ctx, object.GVK(stored.Live), object.RefOf(stored.Live))
	if err == nil && object.UID(live) != object.UID(stored.Live) {
		return ErrOtherCluster
	}
	return err
}

// ConfirmAbsence is called once a stored object has been found gone, or another object in
// its place. It returns an error unless this is the cluster that the object was on.
func (r *Run) ConfirmAbsence(_ context.Context, _ *resource.Request, was state.Cluster) error {
	if r.HasMoved(was) {
		return ErrOtherCluster
	}
	return nil
}

// Here returns the identity to store with a resource that has just been read or written.
func (r *Run) Here(context.Context) state.Cluster {
	return state.Cluster{Digests: string(r.Cluster.Identity())}
}

func isOutOfReach(err error) bool {
	return cluster.FaultOf(err).Offline() || errors.Is(err, ErrOtherCluster)
}

// AfterDelete keeps a resource whose cluster is out of reach, unless the user has asked to forget it.
func (r *Run) AfterDelete(req *resource.Request, err error) error {
	switch {
	case !isOutOfReach(err):
		return err
	case !r.Settings.DeleteUnreachable:
		return fmt.Errorf("%w\nThe resource stays in the state. If the cluster is gone for good, set PULUMI_K8S_DELETE_UNREACHABLE=true", err)
	}
	req.Log.Warn("the cluster is unreachable and deleteUnreachable is set, so this resource is forgotten")
	return nil
}

// AfterRefresh does the same for a refresh, and completes its outcome.
func (r *Run) AfterRefresh(req *resource.Request, id string, o resource.Outcome, err error) (resource.Outcome, error) {
	switch {
	case isOutOfReach(err) && r.Settings.SkipUnreachable && !r.Settings.DeleteUnreachable:
		req.Log.Warn("the cluster is unreachable and skipUpdateUnreachable is set, so this resource is not refreshed")
		o.Outputs, err = req.Outputs, nil
	case isOutOfReach(err):
		return resource.Outcome{}, r.AfterDelete(req, err)
	}
	// The inputs stay what the program declared. Live values go to the outputs, where Diff looks for them.
	o.ID, o.Inputs = id, req.OldInputs
	return o, err
}

// Skips reports whether skipUpdateUnreachable leaves an existing resource as it is.
func (r *Run) Skips(ctx context.Context, req *resource.Request) bool {
	skip := r.Settings.SkipUnreachable && r.Settings.RenderTo == "" && len(req.OldInputs.Object) > 0 && cluster.FaultOf(r.ping(ctx)).Offline()
	if skip {
		req.Log.Warn("the cluster is unreachable and skipUpdateUnreachable is set, so this resource is left as it is")
	}
	return skip
}

// ping returns an error if the cluster does not answer.
func (r *Run) ping(ctx context.Context) error {
	if r.Cluster == nil {
		return r.NoCluster
	}
	_, err := r.Cluster.ServedVersions(ctx, kinds.ConfigMap)
	return err
}
