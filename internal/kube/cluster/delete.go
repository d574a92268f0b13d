package cluster

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"tenon/internal/doc"
	"tenon/internal/kube/object"
)

// StartDelete deletes the very object that was read, and not a later one of its name; with lock, only if it has not
// changed or gone since. It returns nil if the server says that the object is gone, and otherwise a copy from which to wait for that.
func (r Resource) StartDelete(ctx context.Context, live doc.Object, propagation metav1.DeletionPropagation, lock bool) (doc.Object, error) {
	ref, conditions := object.RefOf(live), metav1.NewUIDPreconditions(object.UID(live))
	if lock {
		conditions.ResourceVersion = new(object.ResourceVersion(live))
	}
	result := r.cluster.rest.Delete().AbsPath(apiPath(r.GVK.GroupVersion())...).NamespaceIfScoped(ref.Namespace, r.Namespaced).
		Resource(r.plural).Name(ref.Name).Body(&metav1.DeleteOptions{PropagationPolicy: &propagation, Preconditions: conditions}).Do(ctx)
	switch err := result.Error(); {
	case saysMissing(err, ref.Name) && lock: // the caller may not have read it, and so may be on another cluster
		return nil, &Error{Changed, err.Error(), err}
	case saysMissing(err, ref.Name):
		return nil, nil
	case err != nil:
		return nil, r.cluster.Classify(err)
	}
	var answer doc.Object
	body, _ := result.Raw()
	_ = utiljson.Unmarshal(body, &answer) // an answer that cannot be read proves nothing
	switch {
	case r.Standard && answer["kind"] == "Status" && answer["status"] == metav1.StatusSuccess && doc.String(answer, "details", "uid") == object.UID(live):
		return nil, nil
	case object.UID(answer) == object.UID(live) && object.Terminating(answer) && len(doc.List(answer, "metadata", "finalizers")) > 0:
		return answer, nil
	case answer["kind"] == "Status" && answer["details"] == nil:
		return r.confirmDelete(ctx, live)
	}
	return live, nil // the answer may be the object's last copy, after which a watch would show nothing
}

// confirmDelete reads an object whose delete was answered with a success that names nothing, as a gateway's might be.
func (r Resource) confirmDelete(ctx context.Context, deleted doc.Object) (doc.Object, error) {
	ref := object.RefOf(deleted)
	switch live, err := r.Get(ctx, ref); {
	case err != nil || object.UID(live) != object.UID(deleted):
		return nil, err
	case object.Terminating(live):
		return live, nil
	}
	return nil, r.cluster.foreign("the delete of "+ref.String(), "a success, though the object stays")
}
