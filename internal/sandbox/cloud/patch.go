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
	return desired, t.validate(t.asGiven(r, desired))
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

// asGiven takes out of a desired state what the stand-in itself made up. The real
// service's values fit its schema's patterns, and ours do not.
func (t *resourceType) asGiven(r *resource, desired doc.Object) doc.Object {
	given := doc.Clone(desired)
	for _, path := range t.paths("readOnlyProperties") {
		if !t.lists("createOnlyProperties", strings.Join(path, "/")) {
			visit(given, path, func(parent doc.Object, name string) { delete(parent, name) })
		}
	}
	for name, v := range given {
		if doc.Map(v) != nil || doc.List(v) != nil || v != r.model[name] {
			continue
		}
		if given[name] = r.desired[name]; given[name] == nil {
			delete(given, name)
		}
	}
	return given
}
