package cluster

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/pager"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/plan"
)

// MetadataPage returns one page of the metadata of the objects of a namespace, or of all if it is "".
func (r Resource) MetadataPage(ctx context.Context, namespace string, options metav1.ListOptions) (*metav1.PartialObjectMetadataList, error) {
	client, err := metadata.NewForConfigAndClient(r.cluster.quietConfig(), r.cluster.rest.Client)
	if err != nil {
		return nil, err
	}
	if !r.Namespaced {
		namespace = ""
	}
	page, err := read(ctx, func(ctx context.Context) (*metav1.PartialObjectMetadataList, error) {
		page, err := client.Resource(r.GVK.GroupVersion().WithResource(r.plural)).Namespace(namespace).List(ctx, options)
		return page, r.cluster.Classify(err)
	})
	if apierrors.IsResourceExpired(err) {
		return nil, &Error{Other, "the list cannot go on, because the server keeps its place for only a few minutes: " +
			"start it again, and narrow it by a namespace or a selector if it is too long", err}
	}
	return page, err
}

// quietConfig drops the server's warnings: that a kind is deprecated is no news to somebody who does not use it.
func (c *Cluster) quietConfig() *rest.Config {
	config := c.Config()
	config.WarningHandlerWithContext = rest.NoWarnings{}
	config.RateLimiter = c.rest.GetRateLimiter()
	return config
}

// EachMetadata visits the metadata of the objects of a namespace, or of all if it is "", a page at a time.
func (r Resource) EachMetadata(ctx context.Context, namespace string, visit func(metav1.ObjectMeta)) error {
	return r.eachListed(ctx, Listing{Namespace: namespace}, visit)
}

func (r Resource) eachListed(ctx context.Context, l Listing, visit func(metav1.ObjectMeta)) error {
	selection := metav1.ListOptions{LabelSelector: l.Labels, Limit: l.AtMost}
	if l.Name != "" {
		selection = Selection{Name: l.Name}.narrow(selection)
	}
	pages := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		page, err := r.MetadataPage(ctx, l.Namespace, options)
		if err == nil && l.AtMost > 0 && page.Continue != "" {
			return nil, ErrTooMany
		}
		return page, err
	})
	return r.cluster.Classify(pages.EachListItem(ctx, selection, func(item runtime.Object) error {
		visit(item.(*metav1.PartialObjectMetadata).ObjectMeta)
		return nil
	}))
}

// A Listing names the objects of one kind in one namespace, or those of them that a label selector or a name matches.
type Listing struct {
	GVK                     schema.GroupVersionKind
	Namespace, Labels, Name string
	// AtMost, if set, makes a listing of more objects fail with ErrTooMany.
	AtMost int64
}

// ErrTooMany says that a Listing has more objects than its limit.
var ErrTooMany = errors.New("there are too many")

// listed is the outcome of a Listing's one read.
type listed struct {
	byName map[string]doc.Object
	err    error
}

// contactLimit is how long SharedMetadata waits for a cluster that has not answered anything yet.
const contactLimit = 10 * time.Second

// SharedMetadata returns by name the metadata of those objects of a Listing that Pulumi or Helm has written. The caller must not change it. All callers
// share one read, made when the first of them asks, so it shows no later write. Its failure is shared too: a cluster
// that is unreachable delays a run only once. A kind that is not served has no objects.
func (c *Cluster) SharedMetadata(ctx context.Context, l Listing) (map[string]doc.Object, error) {
	found, err := shared(Once(ctx), c, &c.listings, l, func(ctx context.Context) (listed, error) {
		if err := c.makeContact(ctx); err != nil {
			return listed{err: err}, nil //nolint:nilerr // a memo keeps no error of its own
		}
		return c.list(Repeating(ctx), l), nil
	})
	if err != nil {
		return nil, err
	}
	return found.byName, found.err
}

// makeContact returns an error if the cluster has never answered, and did not when it was first asked here.
func (c *Cluster) makeContact(ctx context.Context) error {
	c.contact.Do(func() {
		ctx, cancel := context.WithTimeout(ctx, contactLimit)
		defer cancel()
		_, c.noContact = c.resourcesOf(ctx, kinds.Pod.WithVersion("v1").GroupVersion())
	})
	if c.answered.Load() {
		return nil
	}
	return c.noContact
}

func (c *Cluster) list(ctx context.Context, l Listing) listed {
	byName := map[string]doc.Object{}
	r, err := c.AnyVersion(ctx, l.GVK)
	if err == nil {
		err = r.eachListed(ctx, l, func(meta metav1.ObjectMeta) {
			if !isOfInterest(meta) {
				return
			}
			byName[meta.Name] = doc.Object{"apiVersion": r.GVK.GroupVersion().String(), "kind": r.GVK.Kind, "metadata": doc.From(meta)}
		})
	}
	if err != nil && FaultOf(err) != NotServed {
		return listed{err: fmt.Errorf("listing the objects of kind %s: %w", l.GVK.Kind, err)}
	}
	return listed{byName: byName}
}

// isOfInterest keeps a run's memory from growing with other people's objects.
func isOfInterest(meta metav1.ObjectMeta) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(meta.Annotations)), journal.IsKey) ||
		slices.ContainsFunc(meta.ManagedFields, func(entry metav1.ManagedFieldsEntry) bool {
			m := field.Manager{Name: entry.Manager}
			return plan.IsPulumis(m) || plan.IsHelms(m)
		})
}
