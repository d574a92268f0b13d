package cluster

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/tools/pager"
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
	page, err := client.Resource(r.GVK.GroupVersion().WithResource(r.plural)).Namespace(namespace).List(ctx, options)
	if apierrors.IsResourceExpired(err) {
		return nil, &Error{Other, "the list cannot go on, because the server keeps its place for only a few minutes: " +
			"start it again, and narrow it by a namespace or a selector if it is too long", err}
	}
	return page, r.cluster.Classify(err)
}

// EachMetadata visits the metadata of the objects of a namespace, or of all if it is "", a page at a time.
func (r Resource) EachMetadata(ctx context.Context, namespace string, visit func(metav1.ObjectMeta)) error {
	pages := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		return r.MetadataPage(ctx, namespace, options)
	})
	return r.cluster.Classify(pages.EachListItem(ctx, metav1.ListOptions{}, func(item runtime.Object) error {
		visit(item.(*metav1.PartialObjectMetadata).ObjectMeta)
		return nil
	}))
}
