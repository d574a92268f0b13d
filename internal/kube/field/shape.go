// Package field sees a Kubernetes document as server-side apply does: as a tree of fields in which list items
// are identified by keys. It compares values by what they mean to the server, and reads and edits the record of
// who owns each field. It does no I/O.
package field

import (
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v6/schema"
	"sigs.k8s.io/structured-merge-diff/v6/typed"
	"sigs.k8s.io/structured-merge-diff/v6/value"

	"tenon/internal/doc"
)

// A Shape is the schema of one value. The zero Shape stands for a value with no schema. As the server does in
// that case, it treats each map key as a field of its own, and each list as atomic.
//
// Unlike the typed values of structured-merge-diff, a Shape accepts any document, since ours may hold unknown
// values or belong to another version of the kind.
type Shape struct {
	types *schema.Schema
	ref   schema.TypeRef
}

// Parseable returns the shape in the form that structured-merge-diff needs for a merge.
func (s Shape) Parseable() typed.ParseableType {
	if s.types == nil {
		return typed.DeducedParseableType
	}
	return typed.ParseableType{Schema: s.types, TypeRef: s.ref}
}

func (s Shape) atom() schema.Atom {
	if s.types == nil {
		return schema.Atom{}
	}
	atom, _ := s.types.Resolve(s.ref)
	return atom
}

func (s Shape) name() string {
	if s.ref.NamedType == nil {
		return ""
	}
	return *s.ref.NamedType
}

// builtIn reports whether the server stores the value through one of Kubernetes' Go types, which cannot tell an
// empty list from an absent one. The name of a CRD's schema can also start with "io.k8s.", but never with one of
// these longer prefixes.
func (s Shape) builtIn() bool {
	for _, prefix := range []string{"io.k8s.api.", "io.k8s.apimachinery.", "io.k8s.apiextensions-apiserver.", "io.k8s.kube-aggregator."} {
		if strings.HasPrefix(s.name(), prefix) {
			return true
		}
	}
	return false
}

// Declares reports whether the schema names a field of one of the object's top-level fields.
func (s Shape) Declares(parent, key string) bool {
	_, declared := s.child(parent).structField(key)
	return declared
}

// structField returns the field that the schema declares under a key, if any.
func (s Shape) structField(key string) (schema.StructField, bool) {
	if m := s.atom().Map; m != nil {
		return m.FindField(key)
	}
	return schema.StructField{}, false
}

func (s Shape) child(key string) Shape {
	if field, ok := s.structField(key); ok {
		return Shape{s.types, field.Type}
	}
	if m := s.atom().Map; m != nil {
		return Shape{s.types, m.ElementType}
	}
	return Shape{}
}

func (s Shape) item() Shape {
	if list := s.atom().List; list != nil {
		return Shape{s.types, list.ElementType}
	}
	return Shape{}
}

// divisible reports whether the parts of v can have different owners.
func (s Shape) divisible(v any) bool {
	atom := s.atom()
	switch v.(type) {
	case doc.Object:
		return atom.Map == nil || atom.Map.ElementRelationship != schema.Atomic
	case []any:
		return atom.List != nil && atom.List.ElementRelationship == schema.Associative
	}
	return false
}

// element returns the path element for an item of a keyed list or a set. An item whose key is missing or unknown
// is named by its index.
func (s Shape) element(item any, index int) fieldpath.PathElement {
	keys := s.atom().Keys
	if len(keys) == 0 && isScalar(item) {
		return fieldpath.ValueElement(value.NewValueInterface(item))
	}
	var fields value.FieldList
	for _, key := range keys {
		v := doc.At(item, key)
		if declared, _ := s.item().structField(key); v == nil {
			v = declared.Default
		}
		if isScalar(v) {
			fields = append(fields, value.Field{Name: key, Value: value.NewValueInterface(v)})
		} else if v != nil {
			return fieldpath.IndexElement(index)
		}
	}
	if len(fields) == 0 {
		return fieldpath.IndexElement(index)
	}
	fields.Sort()
	return fieldpath.PathElement{Key: &fields}
}

func isScalar(v any) bool {
	switch v.(type) {
	case string, bool, int64, float64:
		return true
	}
	return false
}

// WithoutNulls returns obj without the nulls that mean "absent", which are those whose type in the schema is not
// nullable. In free-form data a null is a value, and is kept.
func (s Shape) WithoutNulls(obj doc.Object) doc.Object {
	cleaned, _ := s.withoutNulls(obj).(doc.Object)
	return cleaned
}

func (s Shape) withoutNulls(v any) any {
	switch v := v.(type) {
	case doc.Object:
		out := make(doc.Object, len(v))
		for key, child := range v {
			if shape := s.child(key); child != nil || shape.keepsNull() {
				out[key] = shape.withoutNulls(child)
			}
		}
		return out
	case []any:
		out := make([]any, 0, len(v))
		for _, item := range v {
			if item != nil || s.item().keepsNull() {
				out = append(out, s.item().withoutNulls(item))
			}
		}
		return out
	}
	return v
}

func (s Shape) keepsNull() bool {
	return s.ref.Nullable || s.types == nil || strings.HasPrefix(s.name(), "__untyped_")
}

// UnknownFields returns the path of each key in obj that the schema does not allow, such as a misspelt field.
func (s Shape) UnknownFields(obj doc.Object) []doc.Path { return s.unknownFields(obj, nil) }

func (s Shape) unknownFields(v any, at doc.Path) []doc.Path {
	var found []doc.Path
	for i, item := range doc.List(v) {
		found = append(found, s.item().unknownFields(item, at.Index(i))...)
	}
	m := s.atom().Map
	for _, key := range slices.Sorted(maps.Keys(doc.Map(v))) {
		if _, declared := s.structField(key); !declared && m != nil && len(m.Fields) > 0 && m.ElementType == (schema.TypeRef{}) {
			found = append(found, at.Key(key))
		} else {
			found = append(found, s.child(key).unknownFields(doc.Map(v)[key], at.Key(key))...)
		}
	}
	return found
}
