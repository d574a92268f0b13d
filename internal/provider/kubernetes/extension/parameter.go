package extension

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"tenon/internal/doc"
	"tenon/internal/provider/kubernetes/api"
)

// A parameter is an OpenAPI v2 document with a definition for each type, like those that the
// official provider puts into its SDKs. Tenon adds the keys that start with x-tenon.
const (
	definitionsPath = "#/definitions/"
	objectMetaKey   = "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta"
	kindsKey        = "x-kubernetes-group-version-kind"
	factsKey        = "x-tenon-kind"
	baseVersionKey  = "x-tenon-base-version"
)

func encodeParameter(pkg Package, baseVersion string) ([]byte, error) {
	definitions := doc.Object{}
	for name, t := range pkg.described {
		properties := doc.Object{}
		for field, value := range t.Fields {
			properties[field] = schemaOf(value)
		}
		definition := doc.Object{"type": "object", "properties": properties}
		if len(t.Required) > 0 {
			definition["required"] = t.Required
		}
		if group, version, kind := name.Parts(); t.Kind != nil {
			properties["apiVersion"], properties["kind"] = doc.Object{"type": "string"}, doc.Object{"type": "string"}
			definition[kindsKey], definition[factsKey] = []any{doc.Object{"group": group, "version": version, "kind": kind}}, t.Kind
		}
		definitions[definitionKey(name)] = definition
	}
	info := doc.Object{"title": pkg.Name, "version": pkg.Version}
	if baseVersion != "" {
		info[baseVersionKey] = baseVersion
	}
	return json.Marshal(doc.Object{"swagger": "2.0", "info": info, "paths": doc.Object{}, "definitions": definitions})
}

// definitionKey spells a name as an API server does: example.com/v1:Widget is com.example.v1.Widget.
func definitionKey(name api.Name) string {
	if name == api.ObjectMeta {
		return objectMetaKey
	}
	group, version, kind := name.Parts()
	labels := strings.Split(group, ".")
	slices.Reverse(labels)
	return strings.Join(append(labels, version, kind), ".")
}

func schemaOf(value api.Value) doc.Object {
	switch value.Form {
	case api.Object:
		return doc.Object{"$ref": definitionsPath + definitionKey(value.Name)}
	case api.List:
		return doc.Object{"type": "array", "items": schemaOf(*value.Of)}
	case api.Map:
		return doc.Object{"type": "object", "additionalProperties": schemaOf(*value.Of)}
	case api.IntOrString:
		return doc.Object{intOrString: true}
	case api.Any:
		return doc.Object{preserveUnknown: true}
	}
	return doc.Object{"type": string(value.Form)}
}

// decodeParameter returns a parameter's types, and the version of the base SDK if the user chose one.
func decodeParameter(parameter []byte) (api.Types, string, error) {
	var document doc.Object
	if err := json.Unmarshal(parameter, &document); err != nil {
		return nil, "", errors.New("its parameter is not JSON")
	}
	definitions := doc.Map(document, "definitions")
	var roots []root
	for key, definition := range definitions {
		for _, gvk := range doc.List(definition, kindsKey) {
			group, kind := doc.String(gvk, "group"), doc.String(gvk, "kind")
			// The document may also have each kind's List, and built-in kinds such as Status and Scale.
			if strings.HasPrefix(key, "io.k8s.apimachinery.") || !strings.Contains(group, ".") || isListOfKind(doc.Map(definition), definitions) {
				continue
			}
			r := root{name: api.NameOf(group, doc.String(gvk, "version"), kind), schema: doc.Map(definition)}
			if err := doc.Into(doc.Map(definition, factsKey), &r.kind); err != nil {
				return nil, "", err
			}
			roots = append(roots, r)
		}
	}
	if len(roots) == 0 {
		return nil, "", errors.New("its parameter describes no custom resource")
	}
	return typesOf(roots, definitions), doc.String(document, "info", baseVersionKey), nil
}

func isListOfKind(definition, definitions doc.Object) bool {
	item := strings.TrimPrefix(doc.String(definition, "properties", "items", "items", "$ref"), definitionsPath)
	return doc.At(definitions, item, kindsKey) != nil
}
