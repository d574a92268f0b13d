package cluster

import (
	"context"
	"errors"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/pager"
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
			resources = append(resources, Resource{GVK: gv.WithKind(r.Kind), Namespaced: true, plural: r.Name, cluster: c})
		}
	}
	if len(resources) == 0 { // the client takes a 404 for a server with no kinds
		return nil, nil, errors.New("the server's discovery lists no kinds")
	}
	return resources, gaps, nil
}

// EachMetadata visits the metadata of the objects of a namespace, or of all if it is "", a page at a time.
func (r Resource) EachMetadata(ctx context.Context, namespace string, visit func(metav1.ObjectMeta)) error {
	client, err := metadata.NewForConfigAndClient(r.cluster.quietConfig(), r.cluster.rest.Client)
	if err != nil {
		return err
	}
	pages := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		return client.Resource(r.GVK.GroupVersion().WithResource(r.plural)).Namespace(namespace).List(ctx, options)
	})
	return r.cluster.Classify(pages.EachListItem(ctx, metav1.ListOptions{}, func(item runtime.Object) error {
		visit(item.(*metav1.PartialObjectMetadata).ObjectMeta)
		return nil
	}))
}

// quietConfig drops the server's warnings: that a kind is deprecated is no news to somebody who does not use it.
func (c *Cluster) quietConfig() *rest.Config {
	config := c.Config()
	config.WarningHandlerWithContext = rest.NoWarnings{}
	config.RateLimiter = c.rest.GetRateLimiter()
	return config
}
