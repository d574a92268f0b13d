package api

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"tenon/internal/provider/schema"
)

// base is the name of the provider's own package.
const base = "kubernetes"

// Schema returns the provider's own schema.
func Schema() (string, error) {
	types, err := BuiltIn()
	if err != nil {
		return "", err
	}
	return builder{types, schema.Package{
		Name: base, DisplayName: "Kubernetes", Description: "Manages the objects of a Kubernetes cluster, and Helm charts.",
		Settings: settings(), Types: ownTypes(), Resources: ownResources(), Language: baseLanguages(types),
	}}.text()
}

// ExtensionSchema returns the schema of a typed CRD package.
func ExtensionSchema(name string, extension schema.Extension, types Types) (string, error) {
	return builder{types, schema.Package{
		Name: name, DisplayName: name, Description: "Typed custom resources for the kubernetes provider.", Extension: &extension,
		Types: map[string]schema.ObjectType{}, Resources: map[string]schema.ObjectType{},
		Language: extensionLanguages(name, extension.Base.Version, types),
	}}.text()
}

// A variant is the ending of a type's name. Every type has a Patch, and every kind a List too.
type variant string

const (
	whole variant = ""
	patch variant = "Patch"
	list  variant = "List"
)

// A builder adds an API's types to a package.
type builder struct {
	types Types
	pkg   schema.Package
}

func (b builder) text() (string, error) {
	versions := map[string][]Name{}
	for _, name := range slices.Sorted(maps.Keys(b.types)) {
		if b.types[name].Kind != nil {
			versions[b.identity(name)] = append(versions[b.identity(name)], name)
		}
	}
	for name, t := range b.types {
		b.add(name, t, whole, versions[b.identity(name)])
		b.add(name, t, patch, versions[b.identity(name)])
		if t.Kind != nil && !t.Kind.Unlisted {
			b.add(name, listType(name), list, versions[b.identity(name)])
		}
	}
	return b.pkg.Text()
}

// identity is the same for all the versions of a kind. Only a built-in kind can have moved between groups.
func (b builder) identity(name Name) string {
	group, _, kind := name.Parts()
	if b.pkg.Extension == nil {
		return kind
	}
	return group + "/" + kind
}

func listType(item Name) Type {
	_, _, kind := item.Parts()
	return Type{
		Description: fmt.Sprintf("%sList is a set of %[1]s objects, each of which is managed as if it were a resource of its own.", kind),
		Kind:        &Kind{Unlisted: true},
		Fields: map[string]Value{
			"items":    {Form: List, Of: &Value{Form: Object, Name: item}, Description: "The objects. Each needs a name."},
			"metadata": {Form: Object, Name: ListMeta, Description: "The list's own metadata, which no cluster stores."},
		},
	}
}

const aboutPatches = "A Patch owns only the fields that it names, on an object that exists already. It never creates or deletes the object."

// add describes one variant of a type and, if it is a kind, its resource. versions names the kind in all its versions.
func (b builder) add(name Name, t Type, v variant, versions []Name) {
	if _, taken := b.types[name+Name(v)]; taken && v != whole {
		return // one kind's name is another's with Patch or List after it
	}
	token, properties := b.token(name, v), b.properties(name, t, v)
	all := slices.Sorted(maps.Keys(properties))
	object := schema.ObjectType{Type: "object", Description: t.Description, Properties: properties}
	if v == patch && t.Kind != nil {
		object.Description = strings.TrimSpace(aboutPatches + "\n\n" + t.Description)
	}
	if v != patch {
		object.Required = t.Required
	}
	// The TypeScript SDK lets a program read any output without a check for undefined.
	object.Language = languages(options{"nodejs": options{"requiredOutputs": all}})
	b.pkg.Types[token] = object
	if t.Kind == nil {
		return
	}

	resource := schema.ObjectType{
		Type: "object", Description: object.Description, Aliases: b.aliases(name, v, versions),
		Properties: maps.Clone(properties), InputProperties: maps.Clone(properties),
	}
	delete(resource.InputProperties, "status")
	delete(resource.Properties, "id") // Pulumi's own outputs have these names
	delete(resource.Properties, "urn")
	if v != patch {
		resource.Required = slices.DeleteFunc(all, func(field string) bool { return slices.Contains([]string{"status", "id", "urn"}, field) })
		resource.RequiredInputs = slices.DeleteFunc(slices.Clone(t.Required), func(field string) bool { return field == "status" })
	}
	if !t.Kind.Unlisted {
		resource.ListInputs = listQuery(*t.Kind)
	}
	b.pkg.Resources[token] = resource
}

func (b builder) token(name Name, v variant) string {
	return b.pkg.Name + ":" + string(name) + string(v)
}

// aliases names the other types that a stack's state may have for the same object: its kind's other
// versions and, for a typed CRD package, the types that CustomResource and crd2pulumi use.
func (b builder) aliases(name Name, v variant, versions []Name) []schema.Alias {
	group, _, kind := name.Parts()
	versions = slices.Clone(versions)
	for _, version := range b.types[name].Kind.Unserved {
		versions = append(versions, NameOf(group, version, kind))
	}
	if short, _, _ := strings.Cut(group, "."); group == "apiregistration.k8s.io" { // as the first SDKs called the group
		versions = append(versions, NameOf(short, "v1beta1", kind), NameOf(short, "v1", kind))
	}
	var aliases []schema.Alias
	for _, other := range versions {
		if other != name {
			aliases = append(aliases, schema.Alias{Type: b.token(other, v)})
		}
		if b.pkg.Extension != nil {
			aliases = append(aliases, schema.Alias{Type: base + ":" + string(other) + string(v)})
		}
	}
	return aliases
}

func listQuery(kind Kind) *schema.ObjectType {
	query := schema.Properties{
		"name":          text("Lists only the objects with this name."),
		"labelSelector": text("Lists only the objects whose labels match, as in app=web,tier!=cache."),
		"fieldSelector": text("Lists only the objects whose fields match, as in status.phase=Running."),
	}
	if !kind.ClusterScoped {
		query["namespace"] = text("Lists only this namespace's objects. The default is all namespaces.")
	}
	return &schema.ObjectType{Type: "object", Properties: query}
}

func (b builder) properties(name Name, t Type, v variant) schema.Properties {
	group, version, kind := name.Parts()
	properties := schema.Properties{}
	for field, value := range t.Fields {
		p := b.property(value, v)
		p.Description, p.Language = value.Description, propertyLanguages(kind, field)
		p.Secret = name == "core/v1:Secret" && (field == "data" || field == "stringData")
		properties[field] = p
	}
	if t.Kind != nil {
		apiVersion := group + "/" + version
		if group == "core" || group == "meta" {
			apiVersion = version
		}
		if v == list {
			kind += string(list)
		}
		// The YAML host fills these in only if they are constants among the outputs.
		properties["apiVersion"] = schema.Property{Type: "string", Const: apiVersion, Description: "The API group and version."}
		properties["kind"] = schema.Property{Type: "string", Const: kind, Description: "The kind."}
	}
	return properties
}

func (b builder) property(value Value, v variant) schema.Property {
	switch value.Form {
	case List:
		return listOf(b.property(*value.Of, v))
	case Map:
		return mapOf(b.property(*value.Of, v))
	case IntOrString:
		return schema.Property{OneOf: []schema.Property{{Type: "integer"}, {Type: "string"}}}
	case Any:
		return anything("")
	case Object:
		return b.reference(value.Name, v)
	}
	return schema.Property{Type: string(value.Form)}
}

// reference refers to an object type. A typed CRD package takes the metadata's types from the base package.
func (b builder) reference(name Name, v variant) schema.Property {
	if v != patch {
		v = whole
	}
	if _, own := b.types[name]; own {
		return schema.Property{Ref: "#/types/" + b.token(name, v)}
	}
	return schema.Property{Ref: fmt.Sprintf("/%s/v%s/schema.json#/types/%[1]s:%[3]s%s", base, b.pkg.Extension.Base.Version, url.PathEscape(string(name)), v)}
}
