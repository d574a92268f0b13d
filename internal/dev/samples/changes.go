package samples

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/json"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/object"
)

// A Change is an object before and after an edit to one field.
type Change struct {
	// Verb is set, alter or remove.
	Verb          string
	At            doc.Path
	Before, After doc.Object
}

// IsIn reports whether one of the patterns names the changed field, a field above it, or one that is removed with it.
func (c Change) IsIn(patterns []field.Pattern) bool {
	isChanged := func(n *field.Node) bool { return c.At.HasPrefix(n.At) || c.Verb == "remove" && n.At.HasPrefix(c.At) }
	for _, pattern := range patterns {
		for _, obj := range []doc.Object{c.Before, c.After} {
			if slices.ContainsFunc(pattern.Select(field.Shape{}.Tree(obj)), isChanged) {
				return true
			}
		}
	}
	return false
}

// SchemaPath is where the server has the OpenAPI document for an object's kind.
func SchemaPath(obj doc.Object) string {
	if object.GVK(obj).Group == "" {
		return "/openapi/v3/api/v1"
	}
	return "/openapi/v3/apis/" + doc.String(obj, "apiVersion")
}

// Changes returns the edits to try on an object, given the document at its SchemaPath. Each field that the object has is altered and
// removed, and each that it lacks is set. Inside a struct that it lacks, the same is done to the given depth.
func Changes(document []byte, obj doc.Object, depth int) ([]Change, error) {
	var parsed doc.Object
	if err := json.Unmarshal(document, &parsed); err != nil {
		return nil, err
	}
	all, kind := models(doc.Map(parsed, "components", "schemas")), object.GVK(obj)
	for name, model := range all {
		if strings.HasSuffix(name, "."+kind.Version+"."+kind.Kind) {
			return all.changes(doc.Map(model), obj, depth), nil
		}
	}
	return nil, fmt.Errorf("the server has no schema for %s", kind)
}

// models holds the OpenAPI schemas of one API group, by name.
type models doc.Object

// resolve follows a reference to a model.
func (m models) resolve(schema doc.Object) doc.Object {
	if all := doc.List(schema, "allOf"); len(all) == 1 {
		schema = doc.Map(all[0])
	}
	if ref := doc.String(schema, "$ref"); ref != "" {
		return doc.Map(m[path.Base(ref)])
	}
	return schema
}

func (m models) changes(schema, obj doc.Object, depth int) (all []Change) {
	add := func(verb string, obj doc.Object, at doc.Path, value any) doc.Object {
		after := doc.Clone(obj)
		if value == nil {
			delete(doc.Map(at[:len(at)-1].Get(after)), at[len(at)-1].Key)
		} else {
			at.Replace(after, value)
		}
		all = append(all, Change{verb, at, obj, after})
		return after
	}
	var visit func(schema, obj doc.Object, at doc.Path, depth int)
	visit = func(schema, obj doc.Object, at doc.Path, depth int) {
		schema, value := m.resolve(schema), at.Get(obj)
		if value == nil {
			if obj, depth = add("set", obj, at, m.invent(schema, nil)), depth-1; depth < 0 {
				return
			}
			value = at.Get(obj)
		} else if !at[len(at)-1].IsIndex && (len(at) > 1 || at[0].Key != "spec") {
			add("remove", obj, at, nil)
		}
		switch properties := doc.Map(schema, "properties"); {
		case properties != nil:
			for _, name := range slices.Sorted(maps.Keys(properties)) {
				visit(doc.Map(properties[name]), obj, at.Key(name), depth)
			}
		case len(doc.List(value)) > 0:
			visit(doc.Map(schema, "items"), obj, at.Index(0), depth)
		case schema["enum"] != nil:
			for _, other := range doc.List(schema, "enum") {
				if other != value && other != "" {
					add("alter", obj, at, other)
				}
			}
		default:
			add("alter", obj, at, m.invent(schema, value))
		}
	}
	properties := doc.Map(schema, "properties")
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		if !slices.Contains([]string{"apiVersion", "kind", "metadata", "status"}, name) {
			visit(doc.Map(properties[name]), obj, doc.Keys(name), depth)
		}
	}
	return all
}

// invent returns a small value that fits the schema and differs from old.
func (m models) invent(schema doc.Object, old any) any {
	schema = m.resolve(schema)
	for _, value := range doc.List(schema, "enum") {
		if value != old && value != "" {
			return value
		}
	}
	switch doc.String(schema, "type") {
	case "boolean":
		return old != true
	case "integer", "number":
		return doc.Int(old) + 1
	case "array":
		return []any{m.invent(doc.Map(schema, "items"), nil)}
	case "object":
		value := doc.Overlay(doc.Map(old), nil)
		if entries := doc.Map(schema, "additionalProperties"); entries != nil {
			value["x"] = m.invent(entries, nil)
		} else if schema["properties"] == nil {
			value["x"] = "x"
		}
		for _, name := range doc.List(schema, "required") {
			value[doc.String(name)] = m.invent(doc.Map(schema, "properties", doc.String(name)), nil)
		}
		return value
	case "string":
		if value, special := map[string]string{"byte": "eHl6", "date-time": "2030-01-02T03:04:05.000000Z"}[doc.String(schema, "format")]; special {
			return value
		}
		return doc.String(old) + "x"
	}
	return int64(7) // a quantity, or a port that may be a number or a name
}
