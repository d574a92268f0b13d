package field

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"tenon/internal/doc"
)

// ModelsFromV2 returns the models in the definitions of an OpenAPI v2 document.
//
// Version 2 has no defaults, but a list item that leaves out a key is identified by the key's default. So the protocol
// of a port, which programs commonly leave out, gets its default back.
func ModelsFromV2(definitions map[string]json.RawMessage) (Models, error) {
	var m Models
	m.Components.Schemas = make(map[string]json.RawMessage, len(definitions))
	for name, raw := range definitions {
		m.Components.Schemas[name] = bytes.ReplaceAll(raw, []byte(`"#/definitions/`), []byte(`"#/components/schemas/`))
		if !bytes.Contains(raw, []byte(`"protocol"`)) {
			continue
		}
		var model doc.Object
		if err := json.Unmarshal(m.Components.Schemas[name], &model); err != nil {
			return m, err
		}
		eachSchema(model, func(s doc.Object) {
			if has := doc.Map(s, "properties"); has["protocol"] != nil && (has["containerPort"] != nil || has["targetPort"] != nil) {
				doc.Set(has, "TCP", "protocol", "default")
			}
		})
		if err := m.put(name, model); err != nil {
			return m, err
		}
	}
	return m, nil
}

// WithCRD returns models in which a custom kind has the schema that its CRD gives it. Version 2 of OpenAPI leaves
// out of that schema the defaults, and all that is nullable or free-form.
func (m Models) WithCRD(gvk schema.GroupVersionKind, declared doc.Object) (Models, error) {
	model := doc.Clone(declared)
	model["x-kubernetes-embedded-resource"], model["x-kubernetes-group-version-kind"] = true, []any{gvk}
	eachSchema(model, func(s doc.Object) {
		if doc.Bool(s, "x-kubernetes-embedded-resource") {
			doc.Set(s, doc.Object{"type": "string"}, "properties", "apiVersion")
			doc.Set(s, doc.Object{"type": "string"}, "properties", "kind")
			doc.Set(s, doc.Object{"$ref": "#/components/schemas/io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta"}, "properties", "metadata")
		}
	})
	name := cmp.Or(m.nameOf(gvk), "custom")
	m.Components.Schemas = maps.Clone(m.Components.Schemas)
	return m, m.put(name, model)
}

func (m Models) put(name string, model doc.Object) (err error) {
	m.Components.Schemas[name], err = json.Marshal(model)
	return err
}

// eachSchema visits a schema, and then those of its parts.
func eachSchema(s doc.Object, visit func(doc.Object)) {
	if s == nil {
		return
	}
	visit(s)
	eachSchema(doc.Map(s, "items"), visit)
	eachSchema(doc.Map(s, "additionalProperties"), visit)
	for _, property := range doc.Map(s, "properties") {
		eachSchema(doc.Map(property), visit)
	}
}
