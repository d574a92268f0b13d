package release

import (
	"context"
	"fmt"
	"reflect"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	"tenon/internal/kube/await"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/object"
)

// manager is the SDK's field manager, as under the official provider.
const manager = "pulumi-resource-kubernetes"

// refreshCRDs deals with the CRDs in the crds folder that differ from the cluster's: Helm
// installs them once and never again. It applies them if the user has opted in, and else warns.
func (r Release) refreshCRDs(ctx context.Context, c fetch.Chart, values doc.Object, preview bool) error {
	if r.Options.SkipCRDs {
		return nil
	}
	for _, crd := range c.EnabledBy(values).DefinedKinds() {
		ref := object.RefOf(crd)
		delete(crd, "status")
		resource, live, err := r.Cluster.Find(ctx, object.GVK(crd), ref)
		var applied doc.Object
		if err == nil && resource.GVK == object.GVK(crd) {
			applied, err = resource.Apply(ctx, crd, cluster.Write{Manager: manager, Force: true, DryRun: true})
		}
		switch {
		case err != nil && r.Settings.UpgradeCRDs:
			return fmt.Errorf("%s: %w", ref, err)
		case applied == nil || reflect.DeepEqual(applied["spec"], live["spec"]):
		case !r.Settings.UpgradeCRDs:
			r.Report.Warn(fmt.Sprintf("%s is stale: the chart's differs from the cluster's, and Helm never upgrades the crds folder. "+
				"To have it upgraded, set TENON_HELM_UPGRADE_CRDS=true or the provider's helmUpgradeCrds", ref))
		case preview:
			r.Report.Info(ref.String() + " will be upgraded")
		default:
			if applied, err = resource.Apply(ctx, crd, cluster.Write{Manager: manager, Force: true}); err == nil {
				objectWaiter := await.Waiter{Cluster: r.Cluster, Report: about{r.Report, ref}, Timeout: r.Options.timeout()}
				_, err = objectWaiter.Ready(ctx, resource, crd, applied)
			}
			if err != nil {
				return fmt.Errorf("%s: %w", ref, err)
			}
		}
	}
	return nil
}
