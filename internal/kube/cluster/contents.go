package cluster

import (
	"context"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
)

// NamespacedResources returns every kind that the deletion of a Namespace empties, each in its preferred
// version. For each API group that does not answer, it returns an error among the gaps.
func (c *Cluster) NamespacedResources(ctx context.Context) (resources []Resource, gaps []error, err error) {
	client, err := discovery.NewDiscoveryClientForConfigAndClient(c.quietConfig(), c.rest.Client)
	if err != nil {
		return nil, nil, err
	}
	lists, err := client.ServerPreferredNamespacedResourcesWithContext(ctx)
	if failed, partial := errors.AsType[*discovery.ErrGroupDiscoveryFailed](err); partial {
		for gv, cause := range failed.Groups {
			gaps = append(gaps, fmt.Errorf("the kinds of %s (%w)", gv, cause))
		}
	} else if err != nil {
		return nil, nil, c.Classify(err)
	}
	for _, list := range discovery.FilteredBy(discovery.SupportsAllVerbs{Verbs: []string{"list", "delete"}}, lists) {
		gv, _ := schema.ParseGroupVersion(list.GroupVersion) // the client has parsed it before
		for _, r := range list.APIResources {
			resources = append(resources, Resource{GVK: gv.WithKind(r.Kind), Namespaced: true, Listable: true, plural: r.Name, cluster: c})
		}
	}
	if len(resources) == 0 { // the client takes a 404 for a server with no kinds
		return nil, nil, errors.New("the server's discovery lists no kinds")
	}
	return resources, gaps, nil
}

// quietConfig drops the server's warnings: that a kind is deprecated is no news to somebody who does not use it.
func (c *Cluster) quietConfig() *rest.Config {
	config := c.Config()
	config.WarningHandlerWithContext = rest.NoWarnings{}
	config.RateLimiter = c.rest.GetRateLimiter()
	return config
}
