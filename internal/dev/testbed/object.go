package testbed

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"

	"tenon/internal/doc"
)

// An Object is a handle on one object, which need not exist. Its methods take bodies in YAML that leave out the
// apiVersion, the kind and the name, and that may hold $NS.
type Object struct {
	space           Space
	kind            schema.GroupVersionKind
	resource        schema.GroupVersionResource
	namespace, name string
}

var clusterScoped = []string{
	"APIService", "ClusterRole", "ClusterRoleBinding", "CustomResourceDefinition", "Namespace", "StorageClass", "SubjectAccessReview", "ValidatingWebhookConfiguration",
}

// Object returns a handle on an object in the test's namespace, or on a cluster-scoped object if the kind is
// one.
func (s Space) Object(apiVersion, kind, name string) Object {
	o := Object{space: s, kind: schema.FromAPIVersionAndKind(s.Expand(apiVersion), kind), name: s.Expand(name)}
	o.resource, _ = meta.UnsafeGuessKindToResource(o.kind)
	if !slices.Contains(clusterScoped, kind) {
		o.namespace = s.Name
	}
	return o
}

// In returns the handle for another namespace.
func (o Object) In(namespace string) Object {
	o.namespace = namespace
	return o
}

func (o Object) client() dynamic.ResourceInterface {
	return o.space.client.Resource(o.resource).Namespace(o.namespace)
}

func (o Object) body(text string) *unstructured.Unstructured {
	u := &unstructured.Unstructured{Object: Parse(o.space.T, o.space.Expand(text))}
	u.SetGroupVersionKind(o.kind)
	u.SetName(o.name)
	return u
}

func (o Object) must(u *unstructured.Unstructured, err error) doc.Object {
	o.space.T.Helper()
	if err != nil {
		o.space.T.Fatalf("%s %s: %v", o.kind.Kind, o.name, err)
	}
	return u.Object
}

// Get returns the live object.
func (o Object) Get() doc.Object {
	o.space.T.Helper()
	return o.must(o.client().Get(o.space.T.Context(), o.name, metav1.GetOptions{}))
}

// Exists reports whether the server has the object.
func (o Object) Exists() bool {
	o.space.T.Helper()
	return o.uidIfAny() != ""
}

func (o Object) uidIfAny() string {
	o.space.T.Helper()
	live, err := o.client().Get(o.space.T.Context(), o.name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return ""
	}
	return doc.String(o.must(live, err), "metadata", "uid")
}

// Create makes the object by POST.
func (o Object) Create(manager, body string) doc.Object {
	o.space.T.Helper()
	return o.must(o.client().Create(o.space.T.Context(), o.body(body), metav1.CreateOptions{FieldManager: manager}))
}

// Apply sends a forced server-side apply.
func (o Object) Apply(manager, body string) {
	o.space.T.Helper()
	Must(o.space.T, o.TryApply(manager, body))
}

// TryApply is Apply for a body that the server may refuse.
func (o Object) TryApply(manager, body string) error {
	_, err := o.client().Apply(o.space.T.Context(), o.name, o.body(body), metav1.ApplyOptions{FieldManager: manager, Force: true})
	return err
}

// Edit sends a strategic merge patch, or a JSON merge patch if the object is a custom resource.
func (o Object) Edit(manager, patch string, subresource ...string) {
	o.space.T.Helper()
	Must(o.space.T, o.TryEdit(manager, patch, subresource...))
}

// TryEdit is Edit for a patch that the server may refuse.
func (o Object) TryEdit(manager, patch string, subresource ...string) error {
	kind := types.StrategicMergePatchType
	if strings.HasSuffix(o.kind.Group, ".example.com") {
		kind = types.MergePatchType
	}
	data, err := json.Marshal(Parse(o.space.T, o.space.Expand(patch)))
	if err == nil {
		_, err = o.client().Patch(o.space.T.Context(), o.name, kind, data, metav1.PatchOptions{FieldManager: manager}, subresource...)
	}
	return err
}

// Delete deletes the object and waits until it is gone. A new object may have taken its name by then.
func (o Object) Delete() {
	o.space.T.Helper()
	uid := o.UID()
	Must(o.space.T, o.client().Delete(o.space.T.Context(), o.name, metav1.DeleteOptions{}))
	Eventually(o.space.T, o.name+" goes", func() bool { return o.uidIfAny() != uid })
}

// UID returns the live object's UID.
func (o Object) UID() string { return doc.String(o.Get(), "metadata", "uid") }

// At returns a live value, or nil. See Find for the path.
func (o Object) At(path string) any {
	o.space.T.Helper()
	return Find(o.Get(), path)
}

// Find returns the value at a path in v, or nil. The path's steps are separated by spaces, and each is a map key
// or the name of a list item.
func Find(v any, path string) any {
	for step := range strings.FieldsSeq(path) {
		list, isList := v.([]any)
		if !isList {
			v = doc.At(v, step)
		} else if i := slices.IndexFunc(list, func(item any) bool { return doc.String(item, "name") == step }); i >= 0 {
			v = list[i]
		} else {
			return nil
		}
	}
	return v
}

// Owners returns the sorted names of the managers that own something at or below a path. See Find for the path.
func (o Object) Owners(path string) []string {
	o.space.T.Helper()
	return OwnersIn(o.Get(), path)
}

// OwnersIn is Owners for an object that has been read.
func OwnersIn(live doc.Object, path string) []string {
	var names []string
	for _, entry := range doc.List(live, "metadata", "managedFields") {
		fields := doc.Map(entry, "fieldsV1")
		for step := range strings.FieldsSeq(path) {
			if item := doc.Map(fields, fmt.Sprintf(`k:{"name":%q}`, step)); item != nil {
				fields = item
			} else {
				fields = doc.Map(fields, "f:"+step)
			}
		}
		if fields != nil {
			names = append(names, doc.String(entry, "manager"))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Rename gives all of one manager's fields to a new one, as the official provider's takeover does.
func (o Object) Rename(from, to, operation string) {
	o.space.T.Helper()
	Eventually(o.space.T, "the owners are rewritten", func() bool {
		live := o.Get()
		var entries []any
		for _, entry := range doc.List(live, "metadata", "managedFields") {
			if doc.String(entry, "manager") == from {
				entry = doc.Overlay(doc.Map(entry), doc.Object{"manager": to, "operation": operation})
			}
			entries = append(entries, entry)
		}
		doc.Set(live, entries, "metadata", "managedFields")
		_, err := o.client().Update(o.space.T.Context(), &unstructured.Unstructured{Object: live}, metav1.UpdateOptions{})
		if !apierrors.IsConflict(err) {
			Must(o.space.T, err)
		}
		return err == nil
	})
}
