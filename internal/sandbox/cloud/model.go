package cloud

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/json"

	"tenon/internal/doc"
)

type key struct{ typeName, id string }

type resource struct {
	// desired is what the handler was given, and model what a read returns.
	desired, model doc.Object
	// recorded is set if the model is a reply of AWS itself. The stand-in then adds nothing of its own.
	recorded bool
}

var lowercasing = regexp.MustCompile(`^\$lowercase\([\w.]+\)$`)

// readBack returns what a handler makes of a desired state. As real ones do, it
// fills in defaults and generated values, drops write-only values and empty
// lists, reorders unordered lists, and respells what the schema says it may.
func (s *Server) readBack(t *resourceType, desired doc.Object) doc.Object {
	model := doc.Map(t.respell(t.schema, desired))
	for name, node := range doc.Map(t.schema, "properties") {
		if fallback := t.resolve(doc.Map(node))["default"]; model[name] == nil && desired[name] == nil && fallback != nil {
			model[name] = doc.Clone(fallback)
		}
	}
	for pointer, expression := range doc.Map(t.schema, "propertyTransform") {
		visit(model, steps(pointer), func(parent doc.Object, name string) {
			if text, isText := parent[name].(string); isText && lowercasing.MatchString(doc.String(expression)) {
				parent[name] = strings.ToLower(text)
			}
		})
	}
	t.hideWriteOnly(model)
	for _, path := range slices.Concat(t.paths("readOnlyProperties"), t.paths("primaryIdentifier")) {
		visit(model, path, func(parent doc.Object, name string) {
			if parent[name] == nil {
				parent[name] = s.generate(t, path)
			}
		})
	}
	if habit := readHabits[doc.String(t.schema, "typeName")]; habit != nil {
		habit(model)
	}
	return model
}

// hideWriteOnly removes the write-only values from a model, and each object that held nothing else.
func (t *resourceType) hideWriteOnly(model doc.Object) {
	for _, path := range t.paths("writeOnlyProperties") {
		if !slices.Contains(path, "*") && doc.At(model, path...) != nil {
			doc.Delete(model, path...)
		}
		visit(model, path, func(parent doc.Object, name string) { delete(parent, name) })
	}
}

func (t *resourceType) respell(node doc.Object, v any) any {
	node = t.resolve(node)
	switch v := v.(type) {
	case doc.Object:
		out := doc.Object{}
		for name, child := range v {
			inner := doc.Map(node, "properties", name)
			if list, isList := child.([]any); !isList || len(list) > 0 || inner == nil {
				out[name] = t.respell(inner, child)
			}
		}
		return out
	case []any:
		out := make([]any, len(v))
		for i, item := range v {
			out[i] = t.respell(doc.Map(node, "items"), item)
		}
		if node["insertionOrder"] == false {
			slices.Reverse(out)
		}
		return out
	case string:
		var document doc.Object
		if slices.Contains(doc.List(node, "type"), "object") && json.Unmarshal([]byte(v), &document) == nil && document != nil {
			return document
		}
	}
	return v
}

// generate makes up a value that the service would choose.
func (s *Server) generate(t *resourceType, path []string) any {
	node := t.schema
	for _, step := range path {
		if node = t.resolve(node); step == "*" {
			node = doc.Map(node, "items")
		} else {
			node = doc.Map(node, "properties", step)
		}
	}
	s.serial++
	switch t.resolve(node)["type"] {
	case "integer", "number":
		return int64(s.serial)
	case "boolean":
		return false
	case "array":
		return []any{}
	case "object":
		return doc.Object{}
	}
	return fmt.Sprintf("%s-%d", strings.ToLower(path[len(path)-1]), s.serial)
}

func (t *resourceType) identify(model doc.Object) string {
	var parts []string
	for _, path := range t.paths("primaryIdentifier") {
		for _, v := range valuesAt(model, path) {
			parts = append(parts, fmt.Sprint(v))
		}
	}
	return strings.Join(parts, "|")
}
