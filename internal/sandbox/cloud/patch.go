package cloud

import (
	"reflect"
	"slices"
	"strings"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"k8s.io/apimachinery/pkg/util/json"

	"tenon/internal/doc"
)

// patched applies a patch to what a read returns, so to a model with no
// write-only values, and makes the checks that AWS makes before its handler runs.
func (t *resourceType) patched(r *resource, document string) (doc.Object, error) {
	patch, err := jsonpatch.DecodePatch([]byte(document))
	if err != nil {
		return nil, refuse("ValidationException", "Invalid patch document: %v", err)
	}
	state, err := json.Marshal(r.model)
	if err != nil {
		return nil, err
	}
	for _, operation := range patch {
		path, _ := operation.Path()
		kind := operation.Kind()
		if kind != "add" && slices.ContainsFunc(t.paths("writeOnlyProperties"), func(p []string) bool { return leadsInto(path, p) }) {
			return nil, refuse("ValidationException", "Invalid patch update: writeOnlyProperties [%s] can only be updated using 'add' operation", path)
		}
		if kind == "replace" { // the library would add what is absent
			probe, _ := json.Marshal([]doc.Object{{"op": "remove", "path": path}})
			removal, _ := jsonpatch.DecodePatch(probe)
			_, err = removal.Apply(state)
		}
		if err == nil {
			state, err = jsonpatch.Patch{operation}.Apply(state)
		}
		if err != nil {
			return nil, refuse("ValidationException", "[%s Operation] noSuchPath in source, path provided : /%s", strings.ToUpper(kind), path)
		}
	}
	var desired doc.Object
	if err := json.Unmarshal(state, &desired); err != nil {
		return nil, refuse("ValidationException", "the patched model is not an object")
	}

	for _, rule := range [][2]string{{"createOnlyProperties", "NotUpdatableException"}, {"readOnlyProperties", "ValidationException"}} {
		for _, path := range t.paths(rule[0]) {
			if !sameValues(valuesAt(r.model, path), valuesAt(desired, path)) {
				return nil, refuse(rule[1], "Invalid patch update: %s [/properties/%s] cannot be updated", rule[0], strings.Join(path, "/"))
			}
		}
	}
	given := t.asGiven(r, desired)
	if err = t.validate(given); err == nil {
		return desired, nil
	}
	// The schema may need the identifier that the stand-in made up, as one of several ways to name the resource.
	for _, path := range t.paths("primaryIdentifier") {
		doc.Set(given, doc.At(desired, path...), path...)
	}
	if t.validate(given) == nil {
		return desired, nil
	}
	return desired, err
}

func leadsInto(pointer string, path []string) bool {
	given := strings.Split(pointer, "/")[1:]
	return len(given) >= len(path) && slices.EqualFunc(path, given[:len(path)], func(want, have string) bool { return want == have || want == "*" })
}

func sameValues(a, b []any) bool {
	return len(a) == len(b) && !slices.ContainsFunc(a, func(v any) bool {
		return !slices.ContainsFunc(b, func(w any) bool { return reflect.DeepEqual(v, w) })
	})
}

// asGiven takes out of a desired state what the stand-in itself made up: the read-only values, the
// identifier, the schema's defaults and its own spellings. The real service's fit its schema, and ours may not.
func (t *resourceType) asGiven(r *resource, desired doc.Object) doc.Object {
	given := doc.Clone(desired)
	for _, path := range t.paths("readOnlyProperties") {
		if !t.lists("createOnlyProperties", strings.Join(path, "/")) {
			visit(given, path, func(parent doc.Object, name string) { delete(parent, name) })
		}
	}
	for name, v := range given {
		if r.recorded || doc.Map(v) != nil || doc.List(v) != nil || v != r.model[name] {
			continue
		}
		isDefault := v == t.resolve(doc.Map(t.schema, "properties", name))["default"]
		if r.desired[name] != nil && (t.lists("createOnlyProperties", name) || strings.EqualFold(doc.String(v), doc.String(r.desired, name)) && doc.String(v) != "") {
			given[name] = r.desired[name]
		} else if r.desired[name] == nil && (isDefault || t.lists("primaryIdentifier", name) || t.lists("readOnlyProperties", name)) {
			delete(given, name)
		}
	}
	return given
}
