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
	if !r.Settings.Helm.KeepGenerated || r.Cluster == nil || r.Settings.RenderTo != "" {
		return render.Render(ctx, chart, t)
	}
	var unread error
	rendered, _, err := generated.Render(ctx, chart, t, nil, func(obj doc.Object) (doc.Object, error) {
		ref := object.RefOf(obj)
		if ref.Namespace = cmp.Or(ref.Namespace, t.Namespace, r.Settings.Namespace, "default"); ref.Name == "" || unread != nil {
			return nil, nil //nolint:nilerr // the first failure is reported below
		}
		_, live, err := r.Cluster.Find(ctx, object.GVK(obj), ref)
		if fault := cluster.FaultOf(err); fault.Offline() || fault.Forbidden() { // nothing says whether this is a preview
			unread, err = err, nil
		}
		return live, err
	})
	if unread != nil {
		log.Warn(fmt.Sprintf("the chart's objects could not be read, so its generated values are new: %v", unread))
	}
	return rendered, err
}
