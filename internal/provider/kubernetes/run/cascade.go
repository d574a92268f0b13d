package run

import (
	"context"
	"errors"

	"tenon/internal/doc"
	"tenon/internal/kube/cascade"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/provider/kubernetes/resource"
	"tenon/internal/provider/wire"
)

// Cascade returns what would be lost with a live Namespace or CRD that the request's resource deletes. replacing says that
// this happens in the middle of the run, to make room, so that none of the stack's other objects is deleted anyway.
func (r *Run) Cascade(ctx context.Context, req *resource.Request, live doc.Object, replacing bool) plan.Cascade {
	return cascade.Find(ctx, r.Cluster, live, func() cascade.Stack {
		stack := cascade.NewStack(req.Stack())
		for _, stored := range r.StackState(ctx, req) {
			if stored.Managed {
				stack.Add(string(stored.URN.Type()), stored.Outputs, replacing || stored.Kept || r.keepsRelease(stored))
			}
		}
		stack.Add(string(req.URN.Type()), req.Outputs.Object, false)
		stack.Declares, stack.Deletes = r.Record.Declared.Has, r.Record.Removals.Has
		return stack
	})
}

// keepsRelease reports whether a stored resource is a Helm release that the program still has.
func (r *Run) keepsRelease(stored wire.Stored) bool {
	return stored.URN.Type() == "kubernetes:helm.sh/v3:Release" && r.Record.Checked.Has(stored.URN)
}

// CheckCascade is for a resource that deletes its objects by other means than apply.Job, as a Helm release does. Call it with
// each live object that is about to go. It warns of what would be lost with it, or returns the delete guard's refusal.
// The resource's own objects count as going too, unless they are in Record.Declared. replacing is that of Cascade.
func (r *Run) CheckCascade(ctx context.Context, req *resource.Request, live doc.Object, replacing bool) error {
	ref := object.RefOf(live)
	if !plan.Cascades(ref) || object.Terminating(live) {
		return nil
	}
	switch found := r.Cascade(ctx, req, live, replacing); {
	case found.Empty():
	case plan.Guarded(live, nil, r.Settings.DeleteGuard):
		return errors.New(found.Refusal(ref))
	default:
		req.Log.Warn(found.Warning(ref))
	}
	return ctx.Err()
}
