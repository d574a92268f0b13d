package apply

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
)

// KeepClaims prepares the delete of an object that is being replaced. A StatefulSet can have its claims deleted
// with it, by making itself their owner. This undoes that, so that the data is there for the new set. It does nothing for any other kind.
func (j Job) KeepClaims(ctx context.Context, r cluster.Resource, set doc.Object) error {
	if object.RefOf(set).GroupKind != kinds.StatefulSet {
		return nil
	}
	err := j.repeat(ctx, func(ctx context.Context) error {
		live, err := r.Get(ctx, object.RefOf(set))
		switch {
		case err != nil || object.UID(live) != object.UID(set):
			return err
		case takesClaims(live):
			retain := doc.Object{"spec": doc.Object{"persistentVolumeClaimRetentionPolicy": doc.Object{"whenDeleted": "Retain"}}}
			if err := j.edit(ctx, r, live, retain); err != nil {
				return err
			}
			return cluster.ErrPlanAgain
		case takesClaims(set) && doc.Int(live, "status", "observedGeneration") < doc.Int(live, "metadata", "generation"):
			return cluster.NotThereYet(errors.New("its controller has not seen that the claims are to stay"))
		}
		// The controller frees only the claims of today's pods, and not those that remain from a larger set.
		if err := j.freeClaims(ctx, live); takesClaims(set) || cluster.FaultOf(err) != cluster.Denied {
			return err
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("it is not deleted for its replacement, because its claims could be deleted with it: %w", err)
	}
	return nil
}

func takesClaims(set doc.Object) bool {
	return doc.String(set, "spec", "persistentVolumeClaimRetentionPolicy", "whenDeleted") == "Delete"
}

// freeClaims takes the owner out of the owner references of its namespace's claims.
func (j Job) freeClaims(ctx context.Context, owner doc.Object) error {
	r, claims, err := j.list(ctx, kinds.Claim, object.RefOf(owner).Namespace)
	for _, claim := range claims {
		if err == nil && object.OwnedBy(claim, owner) {
			others := slices.DeleteFunc(doc.List(claim, "metadata", "ownerReferences"), func(o any) bool { return doc.String(o, "uid") == object.UID(owner) })
			err = j.edit(ctx, r, claim, doc.Object{"metadata": doc.Object{"ownerReferences": others}})
		}
	}
	return err
}

// edit sends a merge patch, unless the object has changed since it was read.
func (j Job) edit(ctx context.Context, r cluster.Resource, live, patch doc.Object) error {
	text, err := json.Marshal(guarded(patch, live, true))
	if err == nil {
		_, err = r.Merge(ctx, object.RefOf(live), text, j.write(false))
	}
	if fault := cluster.FaultOf(err); fault == cluster.Changed || fault == cluster.NotFound {
		return cluster.ErrRaced
	}
	return err
}
