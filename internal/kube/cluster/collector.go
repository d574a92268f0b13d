package cluster

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"

	"tenon/internal/doc"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
)

// A foreground delete ends when the garbage collector has found that the object has no dependents left. The collector looks for new
// kinds only every 30 seconds, so until then it leaves the objects of a new CRD waiting. This file does its check in its place.

const (
	// newKindAge is the age up to which a CRD may be unknown to the collector.
	newKindAge = time.Minute
	// crowded is the number of objects of one kind beyond which waiting is cheaper than searching.
	crowded = 500
	// searchWidth bounds the requests that a search has under way.
	searchWidth = 16
)

// A census finds out which objects have dependents in one namespace, or anywhere. Callers that come together share one search.
type census struct {
	mu sync.Mutex
	// began is when the last search began, and owners is its result: the UIDs in all owner references.
	began  time.Time
	owners map[string]bool
	// failed is set once a search has been incomplete. The next would be too.
	failed bool
}

// AwaitsCollector reports whether a custom resource's foreground delete is waiting for the garbage collector.
func (r Resource) AwaitsCollector(obj doc.Object) bool {
	return r.Standard && !kinds.BuiltIn(r.GVK.Group) && object.Terminating(obj) &&
		slices.Contains(doc.List(obj, "metadata", "finalizers"), any(metav1.FinalizerDeleteDependents))
}

// StandInForCollector lets a foreground delete go on if the object's kind is new, and a search of every kind, begun after
// the delete, finds no dependent. In any other case, and after any failure, the delete is left to the collector.
func (r Resource) StandInForCollector(ctx context.Context, obj doc.Object) {
	asked, namespace := time.Now(), object.RefOf(obj).Namespace
	defined, err := shared(ctx, r.cluster, &r.cluster.defined, r.GVK.GroupKind(), r.definedAt)
	deleted, _ := time.Parse(time.RFC3339, doc.String(obj, "metadata", "deletionTimestamp"))
	if err != nil || deleted.Sub(defined) > newKindAge {
		return
	}
	c, _ := r.cluster.censuses.Get(namespace, func() (*census, error) { return &census{}, nil })
	c.mu.Lock()
	if !c.failed && !c.began.After(asked) && ctx.Err() == nil {
		began := time.Now()
		owners, err := r.cluster.ownersIn(ctx, namespace)
		if c.failed = err != nil && ctx.Err() == nil; err == nil {
			c.began, c.owners = began, owners
		}
	}
	isChildless := c.began.After(asked) && !c.owners[object.UID(obj)]
	c.mu.Unlock()
	if isChildless {
		// A second delete, in the background, takes off the collector's finalizer and no other.
		_, _ = r.StartDelete(ctx, obj, metav1.DeletePropagationBackground, false)
	}
}

// definedAt returns when the kind's CRD was created, or the zero time if that cannot be read.
func (r Resource) definedAt(ctx context.Context) (time.Time, error) {
	crds := Resource{GVK: kinds.CRD.WithVersion("v1"), plural: "customresourcedefinitions", cluster: r.cluster}
	page, err := crds.MetadataPage(ctx, "", Selection{Name: r.plural + "." + r.GVK.Group}.narrow(metav1.ListOptions{}))
	if err != nil || len(page.Items) == 0 {
		return time.Time{}, nil //nolint:nilerr // the answer is kept, so that an account that may not read CRDs asks once
	}
	return page.Items[0].CreationTimestamp.Time, nil
}

// ownersIn returns the UIDs in the owner references of all that the collector looks at in a namespace, or anywhere if it is "".
func (c *Cluster) ownersIn(ctx context.Context, namespace string) (map[string]bool, error) {
	client, err := discovery.NewDiscoveryClientForConfigAndClient(c.quietConfig(), c.rest.Client)
	if err != nil {
		return nil, err
	}
	lists, err := client.ServerPreferredResourcesWithContext(ctx)
	if err != nil {
		return nil, err
	}
	var mu sync.Mutex
	owners := map[string]bool{}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(searchWidth)
	searched := 0
	for _, list := range discovery.FilteredBy(discovery.SupportsAllVerbs{Verbs: []string{"list", "watch", "delete"}}, lists) {
		gv, _ := schema.ParseGroupVersion(list.GroupVersion) // the client has parsed it before
		for _, served := range list.APIResources {
			r := Resource{GVK: gv.WithKind(served.Kind), Namespaced: served.Namespaced, plural: served.Name, cluster: c}
			if namespace != "" && !r.Namespaced || kinds.Canonical(r.GVK.GroupKind()) == (schema.GroupKind{Kind: "Event"}) {
				continue
			}
			searched++
			group.Go(func() error {
				page, err := r.MetadataPage(ctx, namespace, metav1.ListOptions{Limit: crowded})
				if err != nil {
					return err
				} else if page.Continue != "" {
					return errors.New("there are too many objects")
				}
				mu.Lock()
				defer mu.Unlock()
				for _, item := range page.Items {
					for _, owner := range item.OwnerReferences {
						owners[string(owner.UID)] = true
					}
				}
				return nil
			})
		}
	}
	if searched == 0 { // the client takes a 404 for a server with no kinds
		return nil, errors.New("the server's discovery lists no kinds")
	}
	return owners, group.Wait()
}
