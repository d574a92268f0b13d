package field

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/kube-openapi/pkg/schemaconv"
	"k8s.io/kube-openapi/pkg/validation/spec"
)

// Models holds the schemas of one group version's OpenAPI v3 document. They
// stay undecoded: a run needs few of them, and decoding all of core/v1 is slow.
type Models struct {
	Components struct {
		Schemas map[string]json.RawMessage `json:"schemas"`
	} `json:"components"`
}

var modelReference = regexp.MustCompile(`"#/components/schemas/([^"]+)"`)

// Shape returns a kind's shape, and whether the document has the kind.
func (m Models) Shape(gvk schema.GroupVersionKind) (Shape, bool, error) {
	root := m.nameOf(gvk)
	if root == "" {
		return Shape{}, false, nil
	}
	needed := map[string]*spec.Schema{}
	for queue := []string{root}; len(queue) > 0; queue = queue[1:] {
		name := queue[0]
		raw, exists := m.Components.Schemas[name]
		if !exists || needed[name] != nil {
			continue
		}
		needed[name] = &spec.Schema{}
		if err := json.Unmarshal(raw, needed[name]); err != nil {
			return Shape{}, false, fmt.Errorf("schema %s: %w", name, err)
		}
		for _, match := range modelReference.FindAllSubmatch(raw, -1) {
			queue = append(queue, string(match[1]))
		}
	}
	types, err := schemaconv.ToSchemaFromOpenAPI(needed, false)
	if err != nil {
		return Shape{}, false, fmt.Errorf("schema %s: %w", root, err)
	}
	shape := Shape{types: types}
	shape.ref.NamedType = &root
	return shape, true, nil
}

func (m Models) nameOf(gvk schema.GroupVersionKind) string {
	for name, raw := range m.Components.Schemas {
		if !bytes.Contains(raw, []byte(`"`+gvk.Kind+`"`)) {
			continue
		}
		var model struct {
			Kinds []schema.GroupVersionKind `json:"x-kubernetes-group-version-kind"`
		}
		if json.Unmarshal(raw, &model) == nil && slices.Contains(model.Kinds, gvk) {
			return name
		}
	}
	return ""
}
