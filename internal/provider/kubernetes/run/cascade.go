package run

import (
	"context"
	"errors"
	"slices"
	"time"

	"tenon/internal/doc"
	"tenon/internal/kube/cascade"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/state"
	"tenon/internal/provider/kubernetes/resource"
)

// Cascade returns what would be lost with a live Namespace or CRD that the request's resource deletes. The engine does not say what
// else the run deletes, so what is found gets time to go. A refusal is worth a longer wait for that than a warning.
func (r *Run) Cascade(ctx context.Context, req *resource.Request, live doc.Object, guard plan.Guard, going ...doc.Object) plan.Cascade {
	if r.Outlook != nil {
		return cascade.Find(ctx, r.Cluster, live, r.Outlook.Stack, nil)
	}
	stack := cascade.NewStack(r.Source(req))
	stack.Add(string(req.URN.Type()), req.Outputs.Object, false)
	for _, obj := range going {
		stack.Add(state.Token{GroupVersionKind: object.GVK(obj)}.String(), obj, false)
	}
	stack.Declares = r.Record.Declared.Has
	stack.Deletes = func(item cascade.Item) bool {
		uid, _ := r.Record.Removals.Get(item.Ref)
		return uid == item.UID
	}
	return cascade.Find(ctx, r.Cluster, live, stack, func(ctx context.Context, found plan.Cascade) {
		pause, limit := time.Second, 5*time.Second
		if found.IsRefusedBy(guard) {
			pause, limit = 3*time.Second, time.Minute
		}
		r.awaitQuiet(ctx, pause, limit, func() bool {
			return !slices.ContainsFunc(found.Objects(), func(ref object.Ref) bool { return !r.Record.Removals.Has(ref) })
		})
	})
}

// CheckCascade is for a resource that deletes its objects by other means than apply.Job, as a Helm release does. Call it with
// each live object that is about to go. It warns of what would be lost with it, or returns the delete guard's refusal.
// The resource's own objects count as going too, like those that it names, unless they are in Record.Declared.
func (r *Run) CheckCascade(ctx context.Context, req *resource.Request, live doc.Object, going ...doc.Object) error {
	ref, guard := object.RefOf(live), r.Settings.DeleteGuard.For(live, nil)
	if !plan.Cascades(ref) || object.Terminating(live) {
		return nil
	}
	switch found := r.Cascade(ctx, req, live, guard, going...); {
	case found.IsRefusedBy(guard):
		return errors.New(found.Refusal(ref, guard))
	case !found.Empty():
		req.Log.Warn(found.Warning(ref))
	}
	return ctx.Err()
}
