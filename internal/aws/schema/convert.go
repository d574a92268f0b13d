package schema

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"tenon/internal/doc"
)

// SDKName returns the SDKs' name for a key of an object of this shape.
func (s Shape) SDKName(key string) string {
	switch {
	case !s.IsStruct():
		return key
	case s.top:
		return TopName(key)
	}
	return PropertyName(key)
}

// ToSDK returns a model with the SDKs' names and without nulls.
func (s Shape) ToSDK(v any) any {
	switch v := v.(type) {
	case doc.Object:
		out := make(doc.Object, len(v))
		for key, child := range v {
			known := s.has(func(n *node) bool { return n.Properties[key] != nil })
			switch {
			case child == nil:
			case s.IsStruct() && !known:
				out[s.SDKName(key)] = renameAll(child)
			default:
				out[s.SDKName(key)] = s.Field(key).ToSDK(child)
			}
		}
		return out
	case []any:
		return mapItems(v, s.Item().ToSDK)
	}
	return v
}

// renameAll is the best guess for what a newer schema has added.
func renameAll(v any) any {
	switch v := v.(type) {
	case doc.Object:
		out := make(doc.Object, len(v))
		for key, child := range v {
			if child != nil {
				out[PropertyName(key)] = renameAll(child)
			}
		}
		return out
	case []any:
		return mapItems(v, renameAll)
	}
	return v
}

func mapItems(list []any, convert func(any) any) []any {
	out := make([]any, 0, len(list))
	for _, item := range list {
		if item != nil {
			out = append(out, convert(item))
		}
	}
	return out
}

// Known returns a model as it would be after a trip through the state: without nulls, or properties that the schema lacks.
func (s Shape) Known(model doc.Object) doc.Object {
	known, _ := s.FromSDK(doc.Map(s.ToSDK(model)))
	return known
}

// A Misfit is a value in the SDKs' names that the schema has no place for.
type Misfit struct {
	At     doc.Path
	Reason string
}

// FromSDK returns a document with CloudFormation's names and without nulls. It
// leaves out the properties that the schema lacks, and reports those and wrong types.
func (s Shape) FromSDK(obj doc.Object) (doc.Object, []Misfit) {
	var misfits []Misfit
	return doc.Map(s.fromSDK(obj, nil, &misfits)), misfits
}

func (s Shape) fromSDK(v any, at doc.Path, misfits *[]Misfit) any {
	if kind := kindOf(v); kind != "" && !s.Allows(kind) {
		*misfits = append(*misfits, Misfit{at, fmt.Sprintf("the schema does not allow a value of type %s here", kind)})
	}
	switch v := v.(type) {
	case doc.Object:
		out := make(doc.Object, len(v))
		for _, key := range slices.Sorted(maps.Keys(v)) {
			name, known := s.modelName(key, v)
			switch kind := kindOf(v[key]); {
			case v[key] == nil:
			case !known:
				*misfits = append(*misfits, Misfit{at.Key(key), "there is no such property"})
			case !s.IsStruct() && slices.Contains([]string{"integer", "number", "boolean"}, kind) && !s.Field(name).Allows(kind) && s.Field(name).Allows("string"):
				out[name] = fmt.Sprint(v[key]) // a YAML program may put a number in a map of strings
			default:
				out[name] = s.Field(name).fromSDK(v[key], at.Key(key), misfits)
			}
		}
		return out
	case []any:
		i := -1
		return mapItems(v, func(item any) any {
			i++
			return s.Item().fromSDK(item, at.Index(i), misfits)
		})
	}
	return v
}

// modelName is the reverse of SDKName, for a key of an object.
//
// A nested property may also have CloudFormation's name. Programs have that wherever an SDK takes
// the place for free-form JSON, and stored resources wherever the schema of their day did.
func (s Shape) modelName(key string, obj doc.Object) (name string, known bool) {
	if !s.IsStruct() {
		return key, true
	}
	for _, n := range s.nodes {
		for candidate := range n.Properties {
			mayFit := candidate == "Id" || len(candidate) == len(key) && strings.EqualFold(candidate, key)
			if mayFit && s.SDKName(candidate) == key && candidate > name { // two names can differ only in case
				name = candidate
			}
		}
	}
	if name == "" && !s.top && obj[s.SDKName(key)] == nil && s.has(func(n *node) bool { return n.Properties[key] != nil }) {
		name = key
	}
	return name, name != ""
}

func kindOf(v any) string {
	switch v.(type) {
	case doc.Object:
		return "object"
	case []any:
		return "array"
	case string:
		return "string"
	case bool:
		return "boolean"
	case int64:
		return "integer"
	case float64:
		return "number"
	}
	return ""
}

// SDKText spells a pointer in the SDKs' names, such as rules[*].port.
func (s Shape) SDKText(p Pointer) string {
	text := ""
	for _, step := range p {
		if step == "*" {
			text += "[*]"
		} else {
			text += "." + s.SDKName(step)
		}
		s = s.Step(step)
	}
	return strings.TrimPrefix(text, ".")
}

// SDKPath returns the path in the SDKs' names, as far as the first list.
func (s Shape) SDKPath(p Pointer) doc.Path {
	var path doc.Path
	for _, step := range p {
		if step == "*" {
			break
		}
		path, s = path.Key(s.SDKName(step)), s.Field(step)
	}
	return path
}
