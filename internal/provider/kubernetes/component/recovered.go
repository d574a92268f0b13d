package component

import (
	"cmp"
	"context"
	"fmt"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	"tenon/internal/helm/generated"
	"tenon/internal/helm/render"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/object"
	"tenon/internal/provider/kubernetes/run"
	"tenon/internal/provider/wire"
)

// renderForSDK renders a helm.v3.Chart. The SDK's component has no state in which to keep generated values, so they are taken from the live objects on each run.
func renderForSDK(ctx context.Context, r *run.Run, chart fetch.Chart, t render.Template, log *wire.Log) (render.Rendered, error) {
	find := liveFinder(ctx, r, t.Namespace, log)
	if find == nil {
		return render.Render(ctx, chart, t)
	}
	rendered, _, err := generated.Render(ctx, chart, t, nil, find)
	return rendered, err
}

// liveFinder returns a function that reads the live object which a rendered one stands for. It is nil if generated values are not to be kept.
func liveFinder(ctx context.Context, r *run.Run, namespace string, log *wire.Log) func(doc.Object) (doc.Object, error) {
	if !r.Settings.Helm.KeepGenerated || r.Cluster == nil || r.Settings.RenderTo != "" {
		return nil
	}
	hasFailed := false
	return func(obj doc.Object) (doc.Object, error) {
		ref := object.RefOf(obj)
		if ref.Namespace = cmp.Or(ref.Namespace, namespace, r.Settings.Namespace, "default"); ref.Name == "" || hasFailed {
			return nil, nil
		}
		_, live, err := r.Cluster.Find(ctx, object.GVK(obj), ref)
		if fault := cluster.FaultOf(err); fault.Offline() || fault.Forbidden() { // nothing says whether this is a preview
			log.Warn(fmt.Sprintf("the chart's objects could not be read, so its generated values are new: %v", err))
			hasFailed, err = true, nil
		}
		return live, err
	}
}
