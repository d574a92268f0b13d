package await

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/plan"
)

// foreignLimit is how long a gateway may answer in the cluster's place before the wait gives up.
const foreignLimit = 30 * time.Second

// Gone waits until an object that is being deleted has gone.
func (w Waiter) Gone(ctx context.Context, r cluster.Resource, live doc.Object) error {
	limit := w.limit()
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	f := follow(r, live)
	defer f.close()
	for {
		why, ended := f.await(ctx)
		readCtx, done := forReads(ctx)
		err := cmp.Or(ended, f.catchUp(readCtx, why, true))
		done()
		switch {
		case f.gone:
			return nil
		case errors.Is(ended, context.DeadlineExceeded):
			return fmt.Errorf("it is still being deleted after %s: %s%s\nIt stays in the state; run the command again once that is cleared", limit, blockers(f.current), f.doubt())
		case cluster.FaultOf(f.unread) == cluster.Foreign && (!f.mirrored || !f.watch.Working()) && time.Since(f.failingSince) > foreignLimit:
			return fmt.Errorf("waiting for its deletion: %w", f.unread)
		case err != nil:
			return fmt.Errorf("waiting for its deletion: %w", err)
		case f.ticks > 0:
			w.Report.Status("Deleting: " + blockers(f.current))
		}
	}
}

// blockers says what keeps a terminating object in place.
func blockers(obj doc.Object) string {
	var reasons []string
	for _, finalizer := range doc.List(obj, "metadata", "finalizers") {
		if finalizer == "foregroundDeletion" {
			reasons = append(reasons, "objects that it owns are still there (the annotation "+
				plan.PropagationAnnotation+": background does not wait for them)")
		} else {
			reasons = append(reasons, fmt.Sprintf("finalizer %v has not been removed by its controller", finalizer))
		}
	}
	for _, c := range doc.List(obj, "status", "conditions") {
		namespaceCondition := strings.HasPrefix(doc.String(c, "type"), "Namespace") && doc.String(obj, "kind") == "Namespace"
		if namespaceCondition && doc.String(c, "status") == "True" {
			reasons = append(reasons, doc.String(c, "message"))
		}
	}
	if len(reasons) == 0 {
		return "it is terminating"
	}
	return strings.Join(slices.Compact(reasons), "; ")
}
