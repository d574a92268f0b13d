package cloud

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"k8s.io/apimachinery/pkg/util/json"

	"tenon/internal/aws/table"
	"tenon/internal/doc"
)

type resourceType struct {
	schema    doc.Object
	validator *jsonschema.Schema
}

func (s *Server) typeOf(name string) (*resourceType, error) {
	if t := s.types[name]; t != nil {
		return t, nil
	}
	var schema doc.Object
	if data, err := table.Schema(name); err != nil || json.Unmarshal(data, &schema) != nil {
		return nil, refuse("TypeNotFoundException", "The type '%s' cannot be found.", name)
	}
	t, err := newType(schema)
	s.types[name] = t
	return t, err
}

func newType(schema doc.Object) (*resourceType, error) {
	t := &resourceType{schema: schema}
	if schema["handlers"] == nil {
		// The table's source does not say. A type with nothing to update is taken to have no handler for it.
		schema["handlers"] = doc.Object{"create": doc.Object{}, "read": doc.Object{}, "delete": doc.Object{}, "list": doc.Object{}}
		for name := range doc.Map(schema, "properties") {
			if !t.lists("createOnlyProperties", name) && !t.lists("readOnlyProperties", name) {
				doc.Set(schema, doc.Object{}, "handlers", "update")
			}
		}
	}
	rules := doc.Overlay(schema, nil)
	rules["required"] = slices.DeleteFunc(append([]any{}, doc.List(schema, "required")...), func(name any) bool {
		return t.lists("readOnlyProperties", doc.String(name))
	})
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(jsonschema.Draft7)
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // a schema refers to no file or host
	compiler.UseRegexpEngine(compilePattern)
	const name = "stand-in:///schema"
	if err := compiler.AddResource(name, rules); err != nil {
		return nil, err
	}
	var err error
	if t.validator, err = compiler.Compile(name); err != nil {
		return nil, err
	}
	return t, nil
}

// compilePattern lets anything pass a pattern in a syntax that only Java has.
func compilePattern(pattern string) (jsonschema.Regexp, error) {
	if compiled, err := regexp.Compile(pattern); err == nil {
		return compiled, nil
	}
	return regexp.MustCompile(""), nil
}

// paths returns one of the schema's lists of properties, each as its steps.
func (t *resourceType) paths(keyword string) [][]string {
	var paths [][]string
	for _, pointer := range doc.List(t.schema, keyword) {
		paths = append(paths, steps(doc.String(pointer)))
	}
	return paths
}

func steps(pointer string) []string {
	return strings.Split(strings.TrimPrefix(pointer, "/properties/"), "/")
}

func (t *resourceType) lists(keyword, name string) bool {
	return slices.Contains(doc.List(t.schema, keyword), any("/properties/"+name))
}

// resolve follows a node's reference.
func (t *resourceType) resolve(node doc.Object) doc.Object {
	for range 16 {
		if ref := doc.String(node, "$ref"); ref != "" {
			node = doc.Map(t.schema, strings.Split(ref, "/")[1:]...)
		}
	}
	return node
}

func (t *resourceType) validate(desired doc.Object) error {
	invalid, failed := errors.AsType[*jsonschema.ValidationError](t.validator.Validate(desired))
	if !failed {
		return nil
	}
	var reasons []string
	for _, cause := range invalid.Causes {
		reasons = append(reasons, strings.Join(strings.Fields(cause.Error()), " "))
	}
	return refuse("ValidationException", "Model validation failed (%s)", strings.Join(reasons, "; "))
}

// visit calls do for each object that holds, or would hold, the last step of a path.
func visit(v any, path []string, do func(parent doc.Object, name string)) {
	switch {
	case path[0] == "*" && len(path) > 1:
		for _, item := range doc.List(v) {
			visit(item, path[1:], do)
		}
	case doc.Map(v) == nil:
	case len(path) == 1 || len(path) == 2 && path[1] == "*":
		do(doc.Map(v), path[0])
	default:
		visit(doc.At(v, path[0]), path[1:], do)
	}
}

func valuesAt(model doc.Object, path []string) []any {
	var values []any
	visit(model, path, func(parent doc.Object, name string) {
		if parent[name] != nil {
			values = append(values, parent[name])
		}
	})
	return values
}
