package component

import (
	"cmp"
	"context"
	"fmt"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/provider/kubernetes/run"
)

// refuseMoves returns a manifest.Kustomization's OnMove. Earlier versions of Tenon left a chart's objects in the namespace
// that their templates name. If one is still there, the engine would delete it and make an empty one in the kustomization's.
func refuseMoves(ctx context.Context, r *run.Run) func(doc.Object, string) error {
	return func(obj doc.Object, renderedIn string) error {
		now := object.RefOf(obj)
		old := object.Ref{GroupKind: now.GroupKind, Name: now.Name, Namespace: cmp.Or(renderedIn, r.Settings.Namespace, "default")}
		if r.Cluster == nil || r.Settings.RenderTo != "" || old == now {
			return nil
		}
		_, left, err := r.Cluster.Find(ctx, object.GVK(obj), old)
		if err == nil && plan.HasResource(left) && object.RefOf(left) == old {
			if _, left, err = r.Cluster.Find(ctx, object.GVK(obj), now); err == nil && left == nil {
				return fmt.Errorf("%s would be deleted and made anew in %s, because a kustomization's namespace now applies to its helmCharts too. Nothing was changed."+
					"\n  - to leave it where it is, set the kustomization's namespace to %s, or give the chart a kustomization of its own with none"+
					"\n  - to move it and lose what it holds, run `%s` first", old, now.Namespace, old.Namespace, old.Command("kubectl", "delete"))
			}
		}
		if fault := cluster.FaultOf(err); fault.Forbidden() || fault.Offline() { // an account that may not read it has not made it
			return nil
		}
		return err
	}
}
