package run

import (
	"context"
	"errors"
	"fmt"

	"tenon/internal/kube/cluster"
	"tenon/internal/kube/kinds"
	"tenon/internal/provider/kubernetes/resource"
)

func isOutOfReach(err error) bool {
	return cluster.FaultOf(err).Offline() || errors.Is(err, ErrOtherCluster)
}

// AfterDelete keeps a resource whose cluster is out of reach, unless the user has asked to forget it.
func (r *Run) AfterDelete(req *resource.Request, err error) error {
	switch {
	case cluster.FaultOf(err) == cluster.Foreign:
		return fmt.Errorf("%w\nThe resource stays in the state. If the cluster is gone for good, remove it with `pulumi state delete`", err)
	case !isOutOfReach(err):
		return err
	case !r.Settings.DeleteUnreachable && errors.Is(err, ErrOtherCluster):
		return fmt.Errorf("%w\nThe resource stays in the state", err)
	case !r.Settings.DeleteUnreachable:
		return fmt.Errorf("%w\nThe resource stays in the state. If the cluster is gone for good, run `export PULUMI_K8S_DELETE_UNREACHABLE=true` and try again", err)
	}
	req.Log.Warn("the cluster is unreachable and deleteUnreachable is set, so this resource is forgotten")
	return nil
}

// AfterRefresh does the same for a refresh, and completes its outcome.
func (r *Run) AfterRefresh(req *resource.Request, id string, o resource.Outcome, err error) (resource.Outcome, error) {
	switch {
	case isOutOfReach(err) && r.Settings.SkipUnreachable && !r.Settings.DeleteUnreachable:
		req.Log.WarnOfMany("the cluster is unreachable and skipUpdateUnreachable is set, so this resource is not refreshed")
		o.Outputs, err = req.Outputs, nil
	case isOutOfReach(err), cluster.FaultOf(err) == cluster.Foreign && o.Outputs.Object == nil:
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
		req.Log.WarnOfMany("the cluster is unreachable and skipUpdateUnreachable is set, so this resource is left as it is")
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
