// Package object says which Kubernetes object a document is.
package object

import (
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/kinds"
)

// A Ref is an object's identity. It has no version: a version is only a view.
type Ref struct {
	schema.GroupKind
	Namespace, Name string
}

// RefOf returns the identity of the object that a document describes.
func RefOf(obj doc.Object) Ref {
	return Ref{
		GroupKind: kinds.Canonical(GVK(obj).GroupKind()),
		Namespace: doc.String(obj, "metadata", "namespace"),
		Name:      doc.String(obj, "metadata", "name"),
	}
}

// GVK returns the group, version and kind that a document is written in.
func GVK(obj doc.Object) schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(doc.String(obj, "apiVersion"), doc.String(obj, "kind"))
}

// ID is the object's Pulumi ID: namespace/name, or the name alone.
func (r Ref) ID() string {
	if r.Namespace == "" {
		return r.Name
	}
	return r.Namespace + "/" + r.Name
}

// String is how messages name the object.
func (r Ref) String() string { return strings.TrimSpace(doc.Printable(r.Kind + " " + r.ID())) }

// Args names the object on the command line of kubectl or tenon.
func (r Ref) Args() []string {
	args := []string{strings.ToLower(r.GroupKind.String()) + "/" + doc.Printable(r.Name)}
	if r.Namespace != "" {
		args = append(args, "-n", r.Namespace)
	}
	return args
}

// Command returns a shell command that ends with the object's Args, quoted for pasting.
func (r Ref) Command(words ...string) string {
	return shellquote.Join(slices.Concat(words, r.Args())...)
}

// UID returns the server's own identifier of a live object.
func UID(obj doc.Object) string { return doc.String(obj, "metadata", "uid") }

// Annotation returns an annotation's value, or "".
func Annotation(obj doc.Object, key string) string {
	return doc.String(obj, "metadata", "annotations", key)
}

// Terminating reports whether a live object is being deleted.
func Terminating(obj doc.Object) bool {
	return doc.String(obj, "metadata", "deletionTimestamp") != ""
}

// Stub returns the least document that names the same object as obj.
func Stub(obj doc.Object) doc.Object {
	stub := doc.Object{"apiVersion": obj["apiVersion"], "kind": obj["kind"]}
	for _, key := range []string{"name", "namespace"} {
		if v := doc.String(obj, "metadata", key); v != "" {
			doc.Set(stub, v, "metadata", key)
		}
	}
	return stub
}

// ServerMetadata lists the metadata that only the server writes.
var ServerMetadata = []string{
	"creationTimestamp", "deletionGracePeriodSeconds", "deletionTimestamp",
	"generation", "managedFields", "resourceVersion", "selfLink", "uid",
}

// Content returns the part of obj that can have an owner: all but its identity
// and the server's own metadata.
func Content(obj doc.Object) doc.Object {
	content := doc.Overlay(obj, nil)
	delete(content, "apiVersion")
	delete(content, "kind")
	if metadata := doc.Map(obj, "metadata"); metadata != nil {
		metadata = doc.Overlay(metadata, nil)
		for _, key := range append([]string{"name", "namespace"}, ServerMetadata...) {
			delete(metadata, key)
		}
		if content["metadata"] = metadata; len(metadata) == 0 {
			delete(content, "metadata")
		}
	}
	return content
}

// OwnerUIDs lists those in the object's owner references.
func OwnerUIDs(obj doc.Object) []string {
	var uids []string
	for _, reference := range doc.List(obj, "metadata", "ownerReferences") {
		uids = append(uids, doc.String(reference, "uid"))
	}
	return uids
}

// OwnedBy reports whether the child's owner references name the owner.
func OwnedBy(child, owner doc.Object) bool { return slices.Contains(OwnerUIDs(child), UID(owner)) }

// DefinedKind returns the kind that a document defines, and whether it is a CRD at all.
func DefinedKind(obj doc.Object) (schema.GroupKind, bool) {
	kind := schema.GroupKind{Group: doc.String(obj, "spec", "group"), Kind: doc.String(obj, "spec", "names", "kind")}
	return kind, RefOf(obj).GroupKind == kinds.CRD
}

// ResourceVersion returns the version of a live object that was read.
func ResourceVersion(obj doc.Object) string { return doc.String(obj, "metadata", "resourceVersion") }

// Managers returns the field managers of a live object, without decoding their fields.
func Managers(live doc.Object) []field.Manager {
	var managers []field.Manager
	for _, entry := range doc.List(live, "metadata", "managedFields") {
		managers = append(managers, field.ReadManager(entry))
	}
	return managers
}

// HasManager reports whether a field manager of the given name owns fields of a live object.
func HasManager(live doc.Object, name string) bool {
	return slices.ContainsFunc(Managers(live), func(m field.Manager) bool { return m.Name == name })
}
