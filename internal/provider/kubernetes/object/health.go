package object

import (
	"context"
	"fmt"

	"tenon/internal/doc"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/ready"
)

func (o *Object) isAwaited(declared doc.Object) bool {
	return o.run.Waits(declared) && object.Annotation(declared, plan.SkipAwaitAnnotation) != "true"
}

// noteWritten has the run report on the object's health when it ends, unless the wait has settled that.
func (o *Object) noteWritten(ctx context.Context, declared, live doc.Object) {
	if o.waiter(declared).NeedsLastLook(ctx, live, o.isAwaited(declared)) {
		o.run.NoteWritten(live, declared, o.req.Redactor.Redact)
	}
}

// warnIfUnhealthy is a refresh's report on a live object.
func (o *Object) warnIfUnhealthy(ctx context.Context, declared, live doc.Object) {
	waiter := o.waiter(declared)
	if !o.isAwaited(declared) && !waiter.NeedsLastLook(ctx, live, false) {
		return
	}
	if v := waiter.Examine(ctx, declared, live); v.State != ready.Ready {
		o.req.Log.Warn("it is not ready at the moment: " + v.Reason)
	}
}

// howToRerun returns lines that say how to run a Job again that has failed, or "" for any other object.
func (o *Object) howToRerun(declared, live doc.Object) string {
	switch {
	case object.RefOf(live).GroupKind != kinds.Job || !ready.HasFinished(live) || o.isPatch():
		return ""
	case object.Annotation(declared, plan.ReplaceUnreadyAnnotation) == "true":
		return "\nThe next `pulumi up` runs it again"
	}
	return fmt.Sprintf("\n%s\nWith the annotation %s: \"true\", each `pulumi up` makes one until it succeeds", ready.HowToRerun(live), plan.ReplaceUnreadyAnnotation)
}
