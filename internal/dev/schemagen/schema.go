package main

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"tenon/internal/kube/kinds"
	"tenon/internal/kube/state"
	"tenon/internal/provider/schema"
)

type (
	property   = schema.Property
	properties = schema.Properties
	objectType = schema.ObjectType
)

var (
	text    = property{Type: "string"}
	flag    = property{Type: "boolean"}
	integer = property{Type: "integer"}
	number  = property{Type: "number"}
	anyJSON = property{Ref: "pulumi.json#/Json"}
)

func (m *model) token(suffix string) string {
	return state.Token{GroupVersionKind: m.GroupVersionKind}.String() + suffix
}

// packageSchema marks no input as required: the Go types do not say reliably which are, and the server checks them.
func packageSchema(a api) ([]byte, error) {
	types, resources := maps.Clone(ownTypes), ownResources()
	for _, m := range a.sorted() {
		for _, suffix := range []string{"", "Patch"} {
			if m.isList && suffix != "" {
				continue
			}
			outputs := a.properties(m, suffix)
			types[m.token(suffix)] = objectType{Type: "object", Properties: outputs}
			if m.isObject || m.isList {
				inputs := maps.Clone(outputs)
				delete(inputs, "status")
				var query *objectType
				if m.isObject && m.Kind != "Binding" { // a Binding can only be created
					query = schema.ListQuery(!kinds.Of(m.GroupKind()).ClusterScoped)
				}
				resources[m.token(suffix)] = objectType{
					Type: "object", Properties: outputs, InputProperties: inputs, Aliases: a.aliases(m, suffix),
					Required: []string{"apiVersion", "kind"}, ListInputs: query,
				}
			}
		}
	}

	return schema.Package{Name: "kubernetes", DisplayName: "Kubernetes (Tenon)", Settings: settings, Types: types, Resources: resources}.Encode()
}

// aliases names the same kind in every other version and group, as the SDKs do.
func (a api) aliases(m *model, suffix string) []schema.Alias {
	var aliases []schema.Alias
	for _, other := range a.sorted() {
		if other != m && other.Kind == m.Kind && other.isObject {
			aliases = append(aliases, schema.Alias{Type: other.token(suffix)})
		}
	}
	return aliases
}

func (a api) properties(m *model, suffix string) properties {
	props := properties{}
	for _, f := range m.fields {
		name, p := f.name, a.property(f.goType, suffix)
		if strings.HasPrefix(name, "x-kubernetes-") {
			name = strings.ReplaceAll(name, "-", "_")
		}
		p.Secret = m.Kind == "Secret" && (name == "data" || name == "stringData")
		props[name] = p
	}
	if m.isObject || m.isList {
		// The YAML host fills these in only if they are constants among the outputs.
		props["apiVersion"] = property{Type: "string", Const: m.GroupVersion().String()}
		props["kind"] = property{Type: "string", Const: m.Kind}
	}
	return props
}

func (a api) property(t reflect.Type, suffix string) property {
	switch t.Kind() {
	case reflect.Pointer:
		return a.property(t.Elem(), suffix)
	case reflect.String:
		return text
	case reflect.Bool:
		return flag
	case reflect.Float64:
		return number
	case reflect.Map:
		element := a.property(t.Elem(), suffix)
		return property{Type: "object", AdditionalProperties: &element}
	case reflect.Slice:
		if t.Elem().Kind() == reflect.Uint8 {
			return text
		}
		element := a.property(t.Elem(), suffix)
		return property{Type: "array", Items: &element}
	case reflect.Struct:
	default:
		return integer
	}
	switch {
	case isModel(t):
		return property{Ref: "#/types/" + a.models[t].token(suffix)}
	case t.Name() == "IntOrString":
		return property{OneOf: []property{integer, text}}
	case t.Name() == "Quantity": // people write cpu: 1 in YAML
		return property{OneOf: []property{text, number}}
	case slices.Contains([]string{"Time", "MicroTime", "Duration"}, t.Name()):
		return text
	}
	return anyJSON
}
