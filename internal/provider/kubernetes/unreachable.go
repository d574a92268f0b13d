package kubernetes

import (
	"context"
	"errors"
	"fmt"

	"tenon/internal/kube/apply"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/object"
	"tenon/internal/kube/state"
)

var errOtherCluster = errors.New("the provider now leads to another cluster than the one that it is on, as after a change of the kubeconfig's " +
	"current-context: switch back, or pin the provider's context. To move a stack, change an explicit provider's kubeconfig or context")

// hasMoved reports whether the provider may lead elsewhere than when it stored the identity.
func (c *call) hasMoved(identity string) bool {
	return c.cluster != nil && c.cluster.Identity().Differs(cluster.Identity(identity))
}

// confirmCluster keeps an object's absence from another cluster, or a namesake
// there, from being taken for news. It costs a request only if the provider seems to have moved.
func (c *call) confirmCluster(ctx context.Context, stored state.State) error {
	if !c.hasMoved(stored.Cluster) {
		return nil
	}
	_, live, err := c.cluster.Find(ctx, object.GVK(stored.Live), object.RefOf(stored.Live))
	if err == nil && object.UID(live) != object.UID(stored.Live) {
		return errOtherCluster
	}
	return apply.Explain(err)
}

func isOutOfReach(err error) bool {
	return cluster.IsUnreachable(err) || errors.Is(err, errOtherCluster)
}

// afterDelete keeps a resource whose cluster is out of reach, unless the user has asked to forget it.
func (c *call) afterDelete(err error) error {
	switch {
	case !isOutOfReach(err):
		return err
	case !c.settings.deleteUnreachable:
		return fmt.Errorf("%w\nThe resource stays in the state. If the cluster is gone for good, set PULUMI_K8S_DELETE_UNREACHABLE=true", err)
	}
	c.log.Warn("the cluster is unreachable and deleteUnreachable is set, so this resource is forgotten")
	return nil
}

// afterRefresh does the same for a refresh, and completes its outcome.
func (c *call) afterRefresh(id string, o outcome, err error) (outcome, error) {
	switch {
	case isOutOfReach(err) && c.settings.skipUnreachable && !c.settings.deleteUnreachable:
		c.log.Warn("the cluster is unreachable and skipUpdateUnreachable is set, so this resource is not refreshed")
		o.outputs, err = c.outputs, nil
	case isOutOfReach(err):
		return outcome{}, c.afterDelete(err)
	}
	// The inputs stay what the program declared. Live values go to the outputs, where Diff looks for them.
	o.id, o.inputs = id, c.oldInputs
	return o, err
}
