package helm

import (
	"fmt"
	"slices"

	"helm.sh/helm/v4/pkg/action"
	"helm.sh/helm/v4/pkg/chart/common"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/restmapper"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	"tenon/internal/kube/cluster"
)

// Capabilities are what templates are told about the cluster. What is empty is Helm's default.
type Capabilities struct {
	KubeVersion string
	// APIVersions are added to those built into Helm, as helm template adds them.
	APIVersions []string
	// only leaves Helm's out, as a real install does.
	only bool
}

// CapabilitiesOf asks a cluster. A broken aggregated API is passed over.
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

func (c Capabilities) forHelm() (*common.Capabilities, error) {
	capabilities := common.DefaultCapabilities.Copy()
	if capabilities.APIVersions = slices.Concat(capabilities.APIVersions, c.APIVersions); c.only {
		capabilities.APIVersions = c.APIVersions
	}
	if c.KubeVersion != "" {
		version, err := common.ParseKubeVersion(c.KubeVersion)
		if err != nil {
			return nil, fmt.Errorf("kubeVersion: %w", err)
		}
		capabilities.KubeVersion = *version
	}
	return capabilities, nil
}

// A connection is the provider's cluster as the SDK wants it, for one operation.
type connection struct {
	config    *rest.Config
	namespace string
	discovery discovery.CachedDiscoveryInterface
	mapper    meta.RESTMapper
}

func connect(config *rest.Config, namespace string) (*connection, error) {
	client, err := discovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		return nil, err
	}
	cached := memory.NewMemCacheClient(client)
	return &connection{config, namespace, cached, restmapper.NewDeferredDiscoveryRESTMapper(cached)}, nil
}

func (c *connection) ToRESTConfig() (*rest.Config, error) { return rest.CopyConfig(c.config), nil }

func (c *connection) ToDiscoveryClient() (discovery.CachedDiscoveryInterface, error) {
	return c.discovery, nil
}

func (c *connection) ToRESTMapper() (meta.RESTMapper, error) { return c.mapper, nil }

// ToRawKubeConfigLoader is asked only for the default namespace.
func (c *connection) ToRawKubeConfigLoader() clientcmd.ClientConfig {
	return clientcmd.NewDefaultClientConfig(api.Config{}, &clientcmd.ConfigOverrides{Context: api.Context{Namespace: c.namespace}})
}

// warnings passes the server's on.
type warnings func(string)

func (w warnings) HandleWarningHeader(_ int, _, text string) { w(text) }
