package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"unicode/utf8"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/tools/pager"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

// Find reads an object through the given version or, if that is not served,
// another. It returns nil if the object, or its kind in any version, does not exist.
func (c *Cluster) Find(ctx context.Context, gvk schema.GroupVersionKind, ref object.Ref) (Resource, doc.Object, error) {
	for fresh := false; ; fresh = true {
		r, err := c.AnyVersion(ctx, gvk)
		if FaultOf(err) == NotServed && gvk.Group != "" { // no kind ever leaves the core group
			return r, nil, c.confirmNoObjects(ctx, gvk.GroupKind())
		} else if err != nil {
			return r, nil, err
		}
		live, err := r.Get(ctx, ref)
		if fresh || FaultOf(err) != NotFound {
			return r, live, err
		}
		c.Forget(gvk.Group) // the version has gone since we asked
	}
}

func (r Resource) in(namespace string) dynamic.ResourceInterface {
	if !r.Namespaced {
		namespace = ""
	}
	return r.cluster.dynamic.Resource(r.GVK.GroupVersion().WithResource(r.plural)).Namespace(namespace)
}

func (r Resource) answer(obj *unstructured.Unstructured, err error) (doc.Object, error) {
	if err != nil {
		return nil, r.cluster.Classify(err)
	}
	return obj.Object, nil
}

// Get returns nil if the object does not exist.
func (r Resource) Get(ctx context.Context, ref object.Ref) (doc.Object, error) {
	return read(ctx, func(ctx context.Context) (doc.Object, error) {
		obj, err := r.in(ref.Namespace).Get(ctx, ref.Name, metav1.GetOptions{})
		if saysMissing(err, ref.Name) {
			return nil, nil
		}
		return r.answer(obj, err)
	})
}

// Kind returns what a plan needs to know about the resource.
func (r Resource) Kind(ctx context.Context) (plan.Kind, error) {
	shape, err := r.Shape(ctx)
	return plan.Kind{Shape: shape, HasStatus: r.HasStatus, HasScale: r.HasScale}, err
}

// Reread is Get for an object whose kind may have gone with it.
func (r Resource) Reread(ctx context.Context, ref object.Ref) (doc.Object, error) {
	_, live, err := r.cluster.Find(ctx, r.GVK, ref)
	return live, err
}

// List returns the objects of a namespace, or of all if it is "", that a field selector matches.
func (r Resource) List(ctx context.Context, namespace, selector string) ([]doc.Object, error) {
	return r.list(ctx, namespace, metav1.ListOptions{FieldSelector: selector})
}

// ListLabelled is List with a label selector.
func (r Resource) ListLabelled(ctx context.Context, namespace, selector string) ([]doc.Object, error) {
	return r.list(ctx, namespace, metav1.ListOptions{LabelSelector: selector})
}

func (r Resource) list(ctx context.Context, namespace string, selection metav1.ListOptions) ([]doc.Object, error) {
	pages := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		return r.page(ctx, namespace, options)
	})
	var objects []doc.Object
	err := pages.EachListItem(ctx, selection, func(item runtime.Object) error {
		objects = append(objects, item.(*unstructured.Unstructured).Object)
		return nil
	})
	return objects, r.cluster.Classify(err)
}

func (r Resource) page(ctx context.Context, namespace string, options metav1.ListOptions) (*unstructured.UnstructuredList, error) {
	return read(ctx, func(ctx context.Context) (*unstructured.UnstructuredList, error) {
		page, err := r.in(namespace).List(ctx, options)
		return page, r.cluster.Classify(err)
	})
}

// A Write says how to write.
type Write struct {
	Manager       string
	Force, DryRun bool
	// Lenient has the server drop an unknown field with a warning, as it does for Helm, and not refuse the object.
	Lenient bool
}

func (w Write) validation() string {
	if w.Lenient {
		return metav1.FieldValidationWarn
	}
	return metav1.FieldValidationStrict
}

func (w Write) dryRun() []string {
	if w.DryRun {
		return []string{metav1.DryRunAll}
	}
	return nil
}

// Create makes an object by POST.
func (r Resource) Create(ctx context.Context, body doc.Object, w Write) (doc.Object, error) {
	ctx, done := forWrite(ctx)
	defer done()
	return r.answer(r.in(object.RefOf(body).Namespace).Create(ctx, r.scoped(body),
		metav1.CreateOptions{FieldManager: w.Manager, DryRun: w.dryRun(), FieldValidation: w.validation()}))
}

// Apply sends a server-side apply.
func (r Resource) Apply(ctx context.Context, body doc.Object, w Write) (doc.Object, error) {
	ctx, done := forWrite(ctx)
	defer done()
	ref := object.RefOf(body)
	text, err := json.Marshal(r.scoped(body).Object)
	if err != nil {
		return nil, err
	}
	options := metav1.PatchOptions{FieldManager: w.Manager, Force: &w.Force, DryRun: w.dryRun()}
	if r.Standard {
		// An apply refuses an unknown field in any case. Validation would only parse the text again for repeated keys, which it cannot have.
		options.FieldValidation = metav1.FieldValidationIgnore
	}
	return r.answer(r.in(ref.Namespace).Patch(ctx, ref.Name, types.ApplyYAMLPatchType, escapedForYAML(text), options))
}

// escapedForYAML makes JSON mean the same as YAML, which is how the server reads an apply.
// JSON writes some characters as they are that YAML refuses, or takes for a line break.
func escapedForYAML(text []byte) []byte {
	escaped := make([]byte, 0, len(text))
	for _, r := range string(text) {
		if r >= 0x7f && r <= 0x9f || r == 0xfeff || r == 0xfffe || r == 0xffff {
			escaped = fmt.Appendf(escaped, `\u%04x`, r)
		} else {
			escaped = utf8.AppendRune(escaped, r)
		}
	}
	return escaped
}

// scoped drops the namespace that a program may have put on a cluster-scoped object.
func (r Resource) scoped(body doc.Object) *unstructured.Unstructured {
	if !r.Namespaced {
		body = doc.Overlay(body, doc.Object{"metadata": doc.Object{}})
		doc.Delete(body, "metadata", "namespace")
	}
	return &unstructured.Unstructured{Object: body}
}

// Merge sends a JSON merge patch.
func (r Resource) Merge(ctx context.Context, ref object.Ref, patch []byte, w Write) (doc.Object, error) {
	ctx, done := forWrite(ctx)
	defer done()
	return r.answer(r.in(ref.Namespace).Patch(ctx, ref.Name, types.MergePatchType, patch,
		metav1.PatchOptions{FieldManager: w.Manager, DryRun: w.dryRun(), FieldValidation: w.validation()}))
}

// ErrOwnersIgnored is the error of SetOwners if the server dislikes the list, to which it answers 200.
var ErrOwnersIgnored = errors.New("the server ignored the change of owners")

// SetOwners replaces a live object's managedFields and changes no value. It
// fails with a conflict if the object has changed since it was read.
func (r Resource) SetOwners(ctx context.Context, live doc.Object, owners field.Owners, manager string) (doc.Object, error) {
	entries, err := owners.Encode()
	if err != nil {
		return nil, err
	}
	if len(entries) == 0 {
		entries = []any{doc.Object{}} // the documented way to say "nobody"
	}
	patch, err := json.Marshal(doc.Object{"metadata": doc.Object{
		"managedFields": entries, "resourceVersion": object.ResourceVersion(live),
	}})
	if err != nil {
		return nil, err
	}
	edited, err := r.Merge(ctx, object.RefOf(live), patch, Write{Manager: manager})
	if err == nil && object.ResourceVersion(edited) == object.ResourceVersion(live) {
		return nil, ErrOwnersIgnored
	}
	return edited, err
}
