package cluster

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/tools/pager"

	"tenon/internal/doc"
)

// ListMetadata returns the objects of a namespace that keep accepts, each with its metadata alone.
// It reads them in pages, so it holds no more than one page of the others.
func (r Resource) ListMetadata(ctx context.Context, namespace string, keep func(metav1.Object) bool) ([]doc.Object, error) {
	client, err := metadata.NewForConfigAndClient(r.cluster.config, r.cluster.rest.Client)
	if err != nil {
		return nil, err
	}
	if !r.Namespaced {
		namespace = ""
	}
	pages := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		return client.Resource(r.GVK.GroupVersion().WithResource(r.plural)).Namespace(namespace).List(ctx, options)
	})
	var objects []doc.Object
	err = pages.EachListItem(ctx, metav1.ListOptions{}, func(item runtime.Object) error {
		if !keep(item.(metav1.Object)) {
			return nil
		}
		obj, err := runtime.DefaultUnstructuredConverter.ToUnstructured(item)
		objects = append(objects, doc.Overlay(obj, doc.Object{"apiVersion": r.GVK.GroupVersion().String(), "kind": r.GVK.Kind}))
		return err
	})
	return objects, r.cluster.Classify(err)
}
