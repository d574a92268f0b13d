package await

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/fields"

	"tenon/internal/doc"
	"tenon/internal/kube/object"
	"tenon/internal/kube/ready"
)

// This file finds out why an object is not ready.

// Examine judges a live object once, whatever its kind and even if the program skips its wait.
// Only for one that is not ready does it make requests, to find the cause.
func (w Waiter) Examine(ctx context.Context, declared, live doc.Object) ready.Verdict {
	w.Around.AllKinds = true
	g, _ := w.judgeFor(ctx, declared, live) // an invalid waitFor has been reported, and counts as none
	g.skip = false
	if v := w.once(ctx, &g, live); v.EndsWait() {
		return v
	}
	return w.withCauses(ctx, g, live)
}

// withCauses returns a final verdict, with what only pods, children and events tell, as far as they can be read.
func (w Waiter) withCauses(ctx context.Context, g judge, obj doc.Object) ready.Verdict {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	if pods := w.PodsOf(ctx, obj); len(pods) > 0 { // otherwise the last that were seen may still tell
		g.around.Pods = pods
	}
	if kind := g.around.ChildKind(obj); kind != "" {
		if r, err := w.Cluster.AnyVersion(ctx, object.GVK(obj).GroupVersion().WithKind(kind)); err == nil {
			g.around.Children, _ = r.List(ctx, object.RefOf(obj).Namespace, "")
		}
	}
	subjects := []doc.Object{obj}
	if culprit := ready.Culprit(obj, g.around.Pods); culprit != nil {
		subjects = append(subjects, culprit)
	}
	v := g.verdict(obj)
	lines := []string{v.Reason}
	for _, subject := range subjects {
		events := w.warningsAbout(ctx, subject)
		const latest = 3
		for _, event := range events[max(0, len(events)-latest):] {
			lines = append(lines, fmt.Sprintf("  event on %s: %s", object.RefOf(subject), ready.Describe(event)))
		}
	}
	if log, found := ready.FailedLog(obj, g.around.Pods); found {
		lines = append(lines, "  its log: "+log.Command())
	}
	return ready.Verdict{State: v.State, Reason: strings.Join(slices.Compact(lines), "\n")}
}

// PodsOf returns a workload's pods, or none if they cannot be read.
func (w Waiter) PodsOf(ctx context.Context, obj doc.Object) []doc.Object {
	selector := ready.PodSelector(obj)
	if selector == nil {
		return nil
	}
	r, err := w.Cluster.Resource(ctx, podKind)
	if err != nil {
		return nil
	}
	pods, _ := r.ListLabelled(ctx, object.RefOf(obj).Namespace, selector.String())
	return pods
}

// warningsAbout returns an object's events of type Warning, or none if they cannot be read.
func (w Waiter) warningsAbout(ctx context.Context, obj doc.Object) []doc.Object {
	r, err := w.Cluster.Resource(ctx, eventKind)
	if err != nil {
		return nil
	}
	events, _ := r.List(ctx, object.RefOf(obj).Namespace, fields.Set{"involvedObject.uid": object.UID(obj), "type": "Warning"}.String())
	return events
}
