package render

import (
	"fmt"
	"slices"

	"github.com/Masterminds/semver/v3"
	"helm.sh/helm/v4/pkg/action"
	"helm.sh/helm/v4/pkg/chart/common"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"k8s.io/client-go/discovery"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/object"
)

// Capabilities are what templates are told about the cluster. An empty field means Helm's default.
type Capabilities struct {
	KubeVersion string
	// APIVersions are added to those built into Helm, as helm template adds them.
	APIVersions []string
	// Only leaves out the versions built into Helm, as a real install does.
	Only bool
}

// CapabilitiesOf asks a cluster for its version and APIs. An aggregated API that does not answer is left out.
func CapabilitiesOf(c *cluster.Cluster) (Capabilities, error) {
	client, err := discovery.NewDiscoveryClientForConfig(c.Config())
	if err != nil {
		return Capabilities{}, err
	}
	version, err := client.ServerVersion()
	if err != nil {
		return Capabilities{}, c.Classify(err)
	}
	served, err := action.GetVersionSet(client)
	slices.Sort(served)
	return Capabilities{KubeVersion: version.GitVersion, APIVersions: served}, c.Classify(err)
}

// with returns the capabilities with the versions that some CRDs serve.
func (c Capabilities) with(crds []doc.Object) Capabilities {
	for _, crd := range crds {
		kind, _ := object.DefinedKind(crd)
		for _, version := range doc.List(crd, "spec", "versions") {
			if api := kind.Group + "/" + doc.String(version, "name"); doc.Bool(version, "served") {
				c.APIVersions = append(slices.Clip(c.APIVersions), api, api+"/"+kind.Kind)
			}
		}
	}
	return c
}

func (c Capabilities) forHelm() (*common.Capabilities, error) {
	capabilities := common.DefaultCapabilities.Copy()
	if capabilities.APIVersions = slices.Concat(capabilities.APIVersions, c.APIVersions); c.Only {
		capabilities.APIVersions = c.APIVersions
	}
	if c.KubeVersion != "" {
		version, err := common.ParseKubeVersion(c.KubeVersion)
		if err != nil {
			return nil, fmt.Errorf("kubeVersion: %w", err)
		}
		// As in Helm 3, 1.30 is v1.30.0, and .Capabilities.KubeVersion prints a vendor's suffix too.
		capabilities.KubeVersion = common.KubeVersion{Version: version.Version, Major: version.Major, Minor: version.Minor}
		if full, err := semver.NewVersion(c.KubeVersion); err == nil {
			capabilities.KubeVersion.Version = "v" + full.String()
		}
	}
	return capabilities, nil
}

// fits reports whether a version of Kubernetes is in a chart's range, with or without a suffix such as -eks-1552ad0.
func fits(wanted, version string) bool {
	plain, err := common.ParseKubeVersion(version)
	return chartutil.IsCompatibleRange(wanted, version) || err == nil && chartutil.IsCompatibleRange(wanted, plain.String())
}
