package apply

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/field"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

// withdraw applies nothing, which prunes our fields and gives back what was
// taken. If the object would be invalid without some, they go to the keeper:
// first those that the server names, and failing that, all.
func (u *updater) withdraw(ctx context.Context, r cluster.Resource, live doc.Object) error {
	if !u.Writer.dryRun() {
		u.Writer = ServerSide{}
	}
	u.declared, u.Scope, u.Holder = object.Stub(live), plan.Patch, ""
	u.leaving = true
	u.Options.Remove = nil // all that the Patch did is to be undone
	err := u.converge(ctx, r, live)
	for _, everything := range []bool{false, true} {
		if !cluster.FaultOf(err).BadContent() {
			break
		}
		kind, kindErr := r.Kind(ctx)
		if kindErr != nil {
			return kindErr
		}
		u.keep = needed(kind.Shape.Tree(live), cluster.Causes(err), everything)
		err = u.converge(ctx, r, live)
	}
	return err
}

// needed returns the fields that a refusal names.
func needed(live *field.Node, named []metav1.StatusCause, everything bool) *fieldpath.Set {
	if everything {
		return live.Fields()
	}
	set := fieldpath.NewSet()
	for _, cause := range named {
		if pattern, err := field.ParsePattern(cause.Field); err == nil {
			for _, n := range pattern.Select(live) {
				set = set.Union(n.Fields())
			}
		}
	}
	return set
}
