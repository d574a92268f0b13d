package run

import (
	"context"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"

	"tenon/internal/change"
	"tenon/internal/helm/hook"
	"tenon/internal/kube/describe"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

// A ChartEvent is a moment at which one Chart's hooks run.
type ChartEvent struct {
	Chart urn.URN
	Event hook.Event
}

// ViaStayingHook marks the plans by which `tenon preview` learns what NoteHook has recorded.
const ViaStayingHook = "a hook that stays"

// PlanHook returns the plan for one of a Chart's hooks. namespace is that of the hooks which name none.
func (r *Run) PlanHook(ctx context.Context, chart urn.URN, namespace string, d describe.Declaration) change.Plan {
	p, ref := describe.Hook(d), object.RefOf(d.Object)
	if isNamespaced, _ := r.ScopeOf(ctx, d.Object); isNamespaced && ref.Namespace == "" { // a kind that is not known is named without one
		ref.Namespace = namespace
	}
	if p.Object, p.Via = ref.String(), "Chart "+chart.Name(); ref.Name == "" {
		p.Object = hook.Label(d.Object)
	} else if hook.LosesData(d.Object) && r.Cluster != nil {
		if _, live, err := r.Cluster.Find(ctx, object.GVK(d.Object), ref); err != nil || live != nil && !plan.HasResource(live) {
			p.Notes = append(p.Notes, describe.HookLoss)
		}
	}
	return p
}
