package fieldtest

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/managedfields"

	"tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

// A Server models the API server for one object, shop/web. Merging, pruning, conflicts and ownership are
// the real server's own code. It validates nothing, and has no defaults unless Admit adds them.
//
// Bodies are YAML that leaves out the object's type and name. Paths are those of testbed.Find.
type Server struct {
	T    testing.TB
	Kind Kind
	// Admit, if set, edits each object before it is stored, as defaults and a mutating webhook do. Nobody gains a field by that.
	Admit func(doc.Object)
	// Writes counts the requests that have reached the object, whether or not they changed it.
	Writes int

	live    doc.Object
	created int
	// clock counts the operations of resources.
	clock int64
}

// NewServer returns a server on which the object does not exist.
func NewServer(t testing.TB, kind Kind) *Server { return &Server{T: t, Kind: kind} }

// Object completes a body.
func (s *Server) Object(body string) doc.Object {
	s.T.Helper()
	return doc.Overlay(doc.Object{
		"apiVersion": s.Kind.GVK.GroupVersion().String(), "kind": s.Kind.GVK.Kind, "metadata": doc.Object{"name": "web", "namespace": "shop"},
	}, testbed.Parse(s.T, "{"+body+"}"))
}

// Live returns a copy of the object, or nil.
func (s *Server) Live() doc.Object {
	if s.live == nil {
		return nil
	}
	return runtime.DeepCopyJSON(s.live)
}

// Apply sends another manager's forced apply.
func (s *Server) Apply(manager, body string) {
	s.T.Helper()
	testbed.Must(s.T, s.Send(manager, s.Object(body), true))
}

// Send sends an apply.
func (s *Server) Send(manager string, body doc.Object, force bool) error {
	s.T.Helper()
	applied, err := s.fieldManager("").Apply(s.stored(), &unstructured.Unstructured{Object: runtime.DeepCopyJSON(body)}, manager, force)
	if err == nil {
		s.store(applied)
	}
	return err
}

// Edit merges a body into the object, as a strategic merge patch does, or creates it as a POST does.
func (s *Server) Edit(manager, body string, subresource ...string) {
	s.T.Helper()
	before, err := s.Kind.converter.ObjectToTyped(s.stored())
	testbed.Must(s.T, err)
	patch, err := s.Kind.converter.ObjectToTyped(&unstructured.Unstructured{Object: s.Object(body)})
	testbed.Must(s.T, err)
	merged, err := before.Merge(patch)
	testbed.Must(s.T, err)
	s.Replace(manager, doc.Map(merged.AsValue().Unstructured()), subresource...)
}

// Remove takes a map's key, or a list's named item, out of the object.
func (s *Server) Remove(manager, path string) {
	s.T.Helper()
	obj, steps := s.Live(), strings.Fields(path)
	last := len(steps) - 1
	switch parent := testbed.Find(obj, strings.Join(steps[:last], " ")).(type) {
	case doc.Object:
		delete(parent, steps[last])
	case []any:
		doc.Map(testbed.Find(obj, strings.Join(steps[:last-1], " ")))[steps[last-1]] =
			slices.DeleteFunc(parent, func(item any) bool { return doc.String(item, "name") == steps[last] })
	default:
		s.T.Fatalf("the object has no %s", path)
	}
	s.Replace(manager, obj)
}

// Replace sends a whole object, as a PUT does. Its managedFields, if it has any, replace the stored ones.
func (s *Server) Replace(manager string, obj doc.Object, subresource ...string) {
	s.T.Helper()
	updated, err := s.fieldManager(strings.Join(subresource, "")).Update(s.stored(), &unstructured.Unstructured{Object: runtime.DeepCopyJSON(obj)}, manager)
	testbed.Must(s.T, err)
	s.store(updated)
}

// Rename gives all of one manager's fields to a new one, as the official provider's takeover does.
func (s *Server) Rename(from, to, operation string) {
	for _, entry := range doc.List(s.live, "metadata", "managedFields") {
		if doc.String(entry, "manager") == from {
			doc.Map(entry)["manager"], doc.Map(entry)["operation"] = to, operation
		}
	}
}

// Delete removes the object. The next one gets another UID.
func (s *Server) Delete() { s.live = nil }

// At returns a live value, or nil.
func (s *Server) At(path string) any { return testbed.Find(s.Live(), path) }

// Owners returns the sorted names of the managers that own something at or below a path.
func (s *Server) Owners(path string) []string { return testbed.OwnersIn(s.live, path) }

// Has fails the test unless the value at a path is the one given in YAML, and those are all its owners.
func (s *Server) Has(path, value string, owners ...string) {
	s.T.Helper()
	testbed.Equal(s.T, path, s.At(path), testbed.Parse(s.T, "{v: "+value+"}")["v"])
	testbed.Equal(s.T, "the owners of "+path, s.Owners(path), owners)
}

func (s *Server) stored() *unstructured.Unstructured {
	if s.live == nil {
		return &unstructured.Unstructured{Object: doc.Object{"apiVersion": s.Kind.GVK.GroupVersion().String(), "kind": s.Kind.GVK.Kind}}
	}
	obj := &unstructured.Unstructured{Object: s.Live()}
	obj.SetGroupVersionKind(s.Kind.GVK)
	return obj
}

func (s *Server) store(written runtime.Object) {
	obj := written.(*unstructured.Unstructured).DeepCopy()
	dropNulls(obj.Object)
	if s.Admit != nil {
		s.Admit(obj.Object)
	}
	if s.Writes++; s.live == nil {
		s.created++
	}
	doc.Set(obj.Object, fmt.Sprint("uid-", s.created), "metadata", "uid")
	obj.SetResourceVersion(doc.String(s.live, "metadata", "resourceVersion"))
	if !reflect.DeepEqual(obj.Object, s.live) {
		obj.SetResourceVersion(fmt.Sprint(s.Writes))
	}
	s.live = obj.Object
}

// dropNulls removes what pruning leaves of an emptied map or list, as the server's Go types do. It reports whether that emptied v.
func dropNulls(v any) (emptied bool) {
	for _, item := range doc.List(v) {
		dropNulls(item)
	}
	entries := doc.Map(v)
	for key, child := range entries {
		if child == nil || dropNulls(child) {
			delete(entries, key)
			emptied = len(entries) == 0
		}
	}
	return emptied
}

func (s *Server) fieldManager(subresource string) *managedfields.FieldManager {
	s.T.Helper()
	m, err := managedfields.NewDefaultFieldManager(s.Kind.converter, plainObjects{}, plainObjects{}, plainObjects{},
		s.Kind.GVK, s.Kind.GVK.GroupVersion(), subresource, nil)
	testbed.Must(s.T, err)
	return m
}

// plainObjects is a scheme in which all the versions of a kind have the same fields, and no defaults.
type plainObjects struct{ runtime.ObjectConvertor }

func (plainObjects) New(gvk schema.GroupVersionKind) (runtime.Object, error) {
	obj := &unstructured.Unstructured{}
	obj.SetGroupVersionKind(gvk)
	return obj, nil
}

func (plainObjects) Default(runtime.Object) {}

func (plainObjects) ConvertToVersion(in runtime.Object, target runtime.GroupVersioner) (runtime.Object, error) {
	out := in.DeepCopyObject()
	if gvk, known := target.KindForGroupVersionKinds([]schema.GroupVersionKind{in.GetObjectKind().GroupVersionKind()}); known {
		out.GetObjectKind().SetGroupVersionKind(gvk)
	}
	return out, nil
}
