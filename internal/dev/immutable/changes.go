package main

import (
	"maps"
	"path"
	"slices"

	"tenon/internal/doc"
)

// A change is an object before and after an edit to one field.
type change struct {
	// verb is set, alter or remove.
	verb          string
	at            doc.Path
	before, after doc.Object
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

// changes returns the edits to try on an object. Each field that the object has is altered and removed, and each
// that it lacks is set. A struct that it lacks is set as a whole, so the samples decide how deep the search goes.
func (m models) changes(schema, obj doc.Object) (all []change) {
	add := func(verb string, at doc.Path, value any) {
		after := doc.Clone(obj)
		parent, last := at[:len(at)-1].Get(after), at[len(at)-1]
		switch {
		case last.IsIndex:
			doc.List(parent)[last.Index] = value
		case value == nil:
			delete(doc.Map(parent), last.Key)
		default:
			doc.Map(parent)[last.Key] = value
		}
		all = append(all, change{verb, at, obj, after})
	}
	var visit func(schema doc.Object, at doc.Path)
	visit = func(schema doc.Object, at doc.Path) {
		schema, value := m.resolve(schema), at.Get(obj)
		if value == nil {
			add("set", at, m.invent(schema, nil))
			return
		}
		if !at[len(at)-1].IsIndex && (len(at) > 1 || at[0].Key != "spec") {
			add("remove", at, nil)
		}
		switch properties := doc.Map(schema, "properties"); {
		case properties != nil:
			for _, name := range slices.Sorted(maps.Keys(properties)) {
				visit(doc.Map(properties[name]), at.Key(name))
			}
		case len(doc.List(value)) > 0:
			visit(doc.Map(schema, "items"), at.Index(0))
		default:
			add("alter", at, m.invent(schema, value))
		}
	}
	properties := doc.Map(schema, "properties")
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		if !slices.Contains([]string{"apiVersion", "kind", "metadata", "status"}, name) {
			visit(doc.Map(properties[name]), doc.Keys(name))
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
