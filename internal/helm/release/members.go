package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/parallel"
)

// This file says what a release's objects are called on the cluster, and reads them.

// An id is an object's identity, and the version to read it through.
type id struct {
	gvk schema.GroupVersionKind
	ref object.Ref
}

// A member is an object of a manifest, as it was rendered.
type member struct {
	id
	rendered doc.Object
}

// flatten is manifest.Flatten, but it also takes an object that the server is to name.
func flatten(documents []manifest.Document) ([]manifest.Document, error) {
	var objects []manifest.Document
	for _, d := range manifest.Items(documents) {
		if object.RefOf(d.Object).Name == "" && doc.String(d.Object, "metadata", "generateName") != "" {
			objects = append(objects, d)
			continue
		}
		checked, err := manifest.Flatten([]manifest.Document{d})
		if err != nil {
			return nil, err
		}
		objects = append(objects, checked...)
	}
	return objects, nil
}

// place gives the release's namespace to the objects that name none. It does so for
// every custom kind, since only the cluster knows its scope; a read ignores a needless namespace.
func (r Release) place(objects []manifest.Document) []member {
	members := make([]member, len(objects))
	for i, d := range objects {
		ref := object.RefOf(d.Object)
		if kinds.Of(ref.GroupKind).ClusterScoped {
			ref.Namespace = ""
		} else if ref.Namespace == "" {
			ref.Namespace = r.Namespace
		}
		members[i] = member{id{object.GVK(d.Object), ref}, d.Object}
	}
	return members
}

// locate is place with each kind's scope from the cluster. Documents that declare one object are laid over each other.
func (r Release) locate(ctx context.Context, objects []manifest.Document) ([]member, error) {
	placed := r.place(objects)
	err := cmp.Or(parallel.Each(placed, func(i int, m member) error {
		served, err := r.Cluster.AnyVersion(ctx, m.gvk)
		if err == nil && !served.Namespaced {
			placed[i].ref.Namespace = ""
		} else if err != nil && cluster.FaultOf(err) != cluster.NotServed {
			return fmt.Errorf("%s: %w", m.ref, err)
		}
		return nil
	})...)
	var members []member
	places := map[object.Ref]int{}
	for _, m := range placed {
		if i, isRepeated := places[m.ref]; isRepeated && m.ref.Name != "" {
			members[i].rendered = doc.Overlay(members[i].rendered, m.rendered)
		} else {
			places[m.ref], members = len(members), append(members, m)
		}
	}
	return members, err
}

// Refs returns the identities that rendered objects have on the cluster. A custom
// resource is given with and without a namespace, since its kind may have either scope.
func (r Release) Refs(objects []manifest.Document) []object.Ref {
	refs := refsOf(r.place(objects))
	for _, ref := range refs {
		if !kinds.BuiltIn(ref.Group) {
			refs = append(refs, object.Ref{GroupKind: ref.GroupKind, Name: ref.Name})
		}
	}
	return refs
}

func refsOf(members []member) []object.Ref {
	refs := make([]object.Ref, len(members))
	for i, m := range members {
		refs[i] = m.ref
	}
	return refs
}

// body returns the object in its namespace.
func (m member) body() doc.Object {
	body := doc.Overlay(m.rendered, doc.Object{"metadata": doc.Object{}})
	if doc.Delete(body, "metadata", "namespace"); m.ref.Namespace != "" {
		doc.Set(body, m.ref.Namespace, "metadata", "namespace")
	}
	return body
}

// marked returns the object as Helm sends it: in its namespace, with the release's label and annotations.
func (r Release) marked(m member) doc.Object {
	u := unstructured.Unstructured{Object: m.body()}
	labels, annotations := map[string]string{}, map[string]string{}
	maps.Copy(labels, u.GetLabels())
	maps.Copy(annotations, u.GetAnnotations())
	labels[plan.ManagedByLabel], annotations[plan.ReleaseNameAnnotation], annotations[plan.ReleaseNamespaceAnnotation] = "Helm", r.Name, r.Namespace
	u.SetLabels(labels)
	u.SetAnnotations(annotations)
	return u.Object
}

// A found is a member with its live object, which is nil if there is none or if err says why it could not be read.
type found struct {
	member
	resource cluster.Resource
	live     doc.Object
	err      error
}

// liveRef is the live object's identity, whose namespace is sure.
func (f found) liveRef() object.Ref { return object.RefOf(f.live) }

// readEach looks for each of the objects.
func (r Release) readEach(ctx context.Context, members []member) []found {
	all := make([]found, len(members))
	parallel.Each(members, func(i int, m member) error {
		f := &all[i]
		if f.member = m; m.ref.Name != "" { // otherwise the server names it
			f.err = cluster.RetryRead(ctx, func() (err error) {
				f.resource, f.live, err = r.Cluster.Find(ctx, m.gvk, m.ref)
				return err
			})
		}
		return nil
	})
	return all
}

// read returns those of the objects that exist, and the first failure to read one.
func (r Release) read(ctx context.Context, members []member) (existing []found, err error) {
	for _, f := range r.readEach(ctx, members) {
		if f.err != nil && err == nil {
			err = fmt.Errorf("%s could not be read: %w", f.ref, f.err)
		} else if f.live != nil {
			existing = append(existing, f)
		}
	}
	return existing, err
}

// kindByKind does the work for objects that Helm has sorted: for those of one kind in parallel, and
// for one kind after the other. It stops after the first kind in which there is a failure.
func kindByKind(objects []found, work func(int, found) error) error {
	for start, end := 0, 0; start < len(objects); start = end {
		for end < len(objects) && objects[end].gvk.Kind == objects[start].gvk.Kind {
			end++
		}
		if err := errors.Join(parallel.Each(objects[start:end], func(i int, f found) error { return work(start+i, f) })...); err != nil {
			return err
		}
	}
	return nil
}
