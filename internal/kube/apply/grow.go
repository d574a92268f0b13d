package apply

import (
	"context"
	"encoding/json"
	"fmt"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/ready"
	"tenon/internal/kube/resize"
)

// This file expands a StatefulSet's claims. The storage driver does the rest in its own time, and nothing waits for that.

// claimManager writes the claims. Under a resource's manager they would look like objects that the stack has made.
const claimManager = "tenon-resize"

var storageClassKind = schema.GroupVersionKind{Group: "storage.k8s.io", Version: "v1", Kind: "StorageClass"}

// CheckGrowth returns the claims that are smaller than a set's templates, or a *resize.RefusalError if one of them cannot grow.
func (j Job) CheckGrowth(ctx context.Context, want doc.Object) ([]resize.Growth, error) {
	growths, obstacles, err := j.planGrowth(ctx, want)
	if err == nil && obstacles != nil {
		err = &resize.RefusalError{Set: object.RefOf(want), Reasons: obstacles}
	}
	return growths, err
}

// GrowClaims expands the claims that a set which is about to be created takes up. Its pods
// need the set more than the space, so a claim that cannot grow gets only a warning.
func (j Job) GrowClaims(ctx context.Context, want doc.Object) {
	if !resize.IsSet(want) || doc.List(want, "spec", "volumeClaimTemplates") == nil {
		return
	}
	growths, obstacles, err := j.planGrowth(ctx, want)
	if err == nil && growths != nil {
		j.Report.Info(resize.Expanding(growths))
		err = j.grow(ctx, growths)
	}
	for _, obstacle := range obstacles {
		j.Report.Warn(obstacle)
	}
	if err != nil {
		j.Report.Warn("its claims may be smaller than its templates: " + err.Error())
	}
}

// WarnOfSmallClaims is for a new set, which takes up any claims that an earlier one of its name has left.
// Those may be somebody else's, and a claim never shrinks, so they are not expanded unasked.
func (j Job) WarnOfSmallClaims(ctx context.Context, want doc.Object) {
	selector := ready.PodSelector(want) // the controller gives a set's claims these labels too
	if !resize.IsSet(want) || doc.List(want, "spec", "volumeClaimTemplates") == nil || selector == nil {
		return
	}
	r, err := j.Cluster.Resource(ctx, kinds.Claim.WithVersion("v1"))
	if err != nil {
		return
	}
	claims, _ := r.ListLabelled(cluster.Once(ctx), object.RefOf(want).Namespace, selector.String()) // the create does not depend on it
	for _, g := range resize.Growths(want, claims) {
		j.Report.Warn(g.Advice())
	}
}

// planGrowth returns the claims that can grow, and a line for each one that must and cannot.
func (j Job) planGrowth(ctx context.Context, want doc.Object) (growths []resize.Growth, obstacles []string, err error) {
	err = j.repeat(ctx, func(ctx context.Context) error {
		growths, obstacles = nil, nil
		_, claims, err := j.list(ctx, kinds.Claim, object.RefOf(want).Namespace)
		if err != nil {
			return fmt.Errorf("looking for its claims: %w", err)
		}
		for _, g := range resize.Growths(want, claims) {
			if obstacle, err := j.obstacleTo(ctx, g); err != nil {
				return err
			} else if obstacle != "" {
				obstacles = append(obstacles, fmt.Sprintf("the claim %s cannot grow from %s to %s: %s", object.RefOf(g.Claim).Name, g.From, g.To, obstacle))
			} else {
				growths = append(growths, g)
			}
		}
		return nil
	})
	return growths, obstacles, err
}

// obstacleTo asks the claim's class and a dry run. An account may be allowed only one of the two.
func (j Job) obstacleTo(ctx context.Context, g resize.Growth) (obstacle string, err error) {
	class, isChanging := doc.Object{"allowVolumeExpansion": true}, j.WillExpand != nil && j.WillExpand(g.Class())
	if g.Class() != "" && !isChanging {
		if _, live, err := j.Cluster.Find(ctx, storageClassKind, object.Ref{Name: g.Class()}); err == nil {
			class = live
		} else if cluster.FaultOf(err) != cluster.Denied {
			return "", err
		}
	}
	if obstacle := g.Obstacle(class); obstacle != "" || isChanging && j.Writer.dryRun() {
		return obstacle, nil
	}
	err = j.expand(ctx, g, true)
	switch fault := cluster.FaultOf(err); {
	case fault == cluster.Rejected && isChanging:
		return "", cluster.NotThereYet(err) // the server's own copy of the class lags behind
	case fault == cluster.Rejected, fault == cluster.Invalid:
		return err.Error(), nil
	case fault == cluster.NoDryRun, fault == cluster.Denied && j.Writer.dryRun():
		return "", nil
	}
	return "", err
}

func (j Job) grow(ctx context.Context, growths []resize.Growth) error {
	if j.Writer.dryRun() {
		return nil
	}
	for _, g := range growths {
		if err := j.repeat(ctx, func(ctx context.Context) error { return j.expand(ctx, g, false) }); err != nil {
			return fmt.Errorf("expanding the claim %s: %w", g, err)
		}
	}
	return nil
}

func (j Job) expand(ctx context.Context, g resize.Growth, dryRun bool) error {
	r, err := j.Cluster.Resource(ctx, kinds.Claim.WithVersion("v1"))
	if err != nil {
		return err
	}
	patch, err := json.Marshal(guarded(g.Patch(), g.Claim, false))
	if err == nil {
		_, err = r.Merge(ctx, object.RefOf(g.Claim), patch, cluster.Write{Manager: claimManager, DryRun: dryRun})
	}
	return err
}
