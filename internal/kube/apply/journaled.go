package apply

import (
	"context"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/journal"
)

const (
	// firstPage is how many objects are listed in order to learn how many there are.
	firstPage = 5
	// crowd is how many are listed without asking whether that is needed.
	crowd = 500
)

// ListJournaled returns the metadata of those objects of a kind, in one namespace, that have a journal. It returns none if the kind
// does not exist yet, or the account may not list it. No server can select by an annotation, so it goes through a crowd only if needed says so.
func (j Job) ListJournaled(ctx context.Context, gvk schema.GroupVersionKind, namespace string, needed func() bool) (objects []doc.Object, err error) {
	list := func(r cluster.Resource) error {
		objects = nil
		visit := func(meta metav1.ObjectMeta) {
			if slices.ContainsFunc(slices.Collect(maps.Keys(meta.Annotations)), journal.IsKey) {
				objects = append(objects, doc.Object{"apiVersion": r.GVK.GroupVersion().String(), "kind": r.GVK.Kind, "metadata": doc.From(meta)})
			}
		}
		switch page, err := r.MetadataPage(ctx, namespace, metav1.ListOptions{Limit: firstPage}); {
		case err != nil:
			return err
		case page.Continue == "":
			for _, item := range page.Items {
				visit(item.ObjectMeta)
			}
			return nil
		case page.RemainingItemCount != nil && *page.RemainingItemCount > crowd && !needed():
			return nil
		}
		return r.EachMetadata(ctx, namespace, visit)
	}
	err = j.retry(ctx, func() error {
		r, err := j.Cluster.AnyVersion(ctx, gvk)
		if err == nil && r.Standard {
			err = list(r)
		}
		if fault := cluster.FaultOf(err); fault == cluster.NotServed || fault.Forbidden() {
			return nil
		}
		return err
	})
	return objects, err
}
