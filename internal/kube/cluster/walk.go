package cluster

import (
	"context"
	"errors"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"

	"tenon/internal/kube/kinds"
	"tenon/internal/parallel"
)

// A Gap is a kind, or all the kinds of an API version, that could not be listed.
type Gap struct {
	// What names them for a message.
	What string
	// Resource is set if the gap is one kind.
	Resource *Resource
	Err      error
}

// Kinds returns every kind whose objects can be listed and deleted, each in its preferred version. It leaves out Events.
func (c *Cluster) Kinds(ctx context.Context) (resources []Resource, gaps []Gap) {
	lists, err := read(Repeating(ctx), c.preferredResources)
	if failed, partial := errors.AsType[*discovery.ErrGroupDiscoveryFailed](err); partial {
		for gv, cause := range failed.Groups {
			gaps = append(gaps, Gap{What: "the kinds of " + gv.String(), Err: cause})
		}
	} else if err != nil {
		return nil, []Gap{{What: "the cluster's kinds", Err: err}}
	}
	for _, list := range discovery.FilteredBy(discovery.SupportsAllVerbs{Verbs: []string{"list", "delete"}}, lists) {
		gv, _ := schema.ParseGroupVersion(list.GroupVersion) // the client has parsed it before
		for _, r := range list.APIResources {
			if gvk := gv.WithKind(r.Kind); kinds.Canonical(gvk.GroupKind()) != (schema.GroupKind{Kind: "Event"}) {
				resources = append(resources, Resource{GVK: gvk, Namespaced: r.Namespaced, Listable: true, plural: r.Name, cluster: c})
			}
		}
	}
	return resources, gaps
}

func (c *Cluster) preferredResources(ctx context.Context) ([]*metav1.APIResourceList, error) {
	client, err := discovery.NewDiscoveryClientForConfigAndClient(c.quietConfig(), c.rest.Client)
	if err != nil {
		return nil, err
	}
	lists, err := client.ServerPreferredResourcesWithContext(ctx)
	switch {
	case discovery.IsGroupDiscoveryFailedError(err):
		return lists, err
	case err == nil && len(lists) == 0: // the client takes a 404 for a server with no kinds
		return nil, errors.New("the server's discovery lists no kinds")
	}
	return lists, c.Classify(err)
}

// Walk visits the metadata of the kinds' objects in one namespace, or anywhere if that is "". Given a
// namespace, it passes over the kinds that have none. The calls of visit do not overlap.
func Walk(ctx context.Context, resources []Resource, namespace string, visit func(Resource, metav1.ObjectMeta)) (gaps []Gap) {
	var mu sync.Mutex
	errs := parallel.Each(resources, func(_ int, r Resource) error {
		if namespace != "" && !r.Namespaced {
			return nil
		}
		return r.EachMetadata(Repeating(ctx), namespace, func(meta metav1.ObjectMeta) {
			mu.Lock()
			defer mu.Unlock()
			visit(r, meta)
		})
	})
	for i, err := range errs {
		if err != nil {
			gaps = append(gaps, Gap{What: resources[i].GVK.GroupKind().String(), Resource: &resources[i], Err: err})
		}
	}
	return gaps
}
