package testbed

import (
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"

	"tenon/internal/doc"
)

// List returns the objects of a kind in the namespace, sorted by name.
func (s Space) List(apiVersion, kind string) []doc.Object {
	s.T.Helper()
	list, err := s.Object(apiVersion, kind, "").client().List(s.T.Context(), metav1.ListOptions{})
	Must(s.T, err)
	var objects []doc.Object
	for _, item := range list.Items {
		// Before Kubernetes 1.24, each namespace has a Secret for its default account.
		if kind != "Secret" || item.GetAnnotations()["kubernetes.io/service-account.name"] != "default" || !strings.HasPrefix(item.GetName(), "default-token-") {
			objects = append(objects, item.Object)
		}
	}
	return objects
}

// Handle returns the handle on an object that List returned.
func (s Space) Handle(obj doc.Object) Object {
	return s.Object(doc.String(obj, "apiVersion"), doc.String(obj, "kind"), doc.String(obj, "metadata", "name"))
}

// Restore creates an object that List returned on another cluster, with the same values and the same owners. The
// server gives it a new UID, resourceVersion and generation.
func (s Space) Restore(saved doc.Object) {
	s.T.Helper()
	ctx, o, u := s.T.Context(), s.Handle(saved), &unstructured.Unstructured{Object: doc.Clone(saved)}
	u.SetResourceVersion("")
	o.must(o.client().Create(ctx, u, metav1.CreateOptions{}))
	// A create makes its sender the owner of every field. An update that changes no value can set the owners.
	Must(s.T, retry.RetryOnConflict(wait.Backoff{Steps: 50}, func() error {
		live := o.Get()
		doc.Set(live, doc.At(saved, "metadata", "managedFields"), "metadata", "managedFields")
		_, err := o.client().Update(ctx, &unstructured.Unstructured{Object: live}, metav1.UpdateOptions{})
		return err
	}))
}
