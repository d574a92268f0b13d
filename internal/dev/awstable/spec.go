package main

import (
	"compress/gzip"
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"

	"tenon/internal/doc"
)

// A serviceSpec is the database of @aws-cdk/aws-service-spec. It is newer than AWS's archive of
// schemas, but does not tell which properties are write-only, or which handlers exist.
type serviceSpec struct {
	resources   map[string]specStruct // by the type's name
	definitions map[string]specStruct // by their ID in the database
}

type specStruct struct {
	ID                     string `json:"$id"`
	Name                   string
	CloudFormationType     string
	PrimaryIdentifier      []string
	Properties, Attributes map[string]specProperty
	IsStateful             bool
	TagInformation         struct{ TagPropertyName string }
}

type specProperty struct {
	Type                             specType
	Required                         bool
	CausesReplacement, Documentation string
}

type specType struct {
	Type      string
	Element   *specType
	Types     []specType
	Reference struct {
		ID string `json:"$ref"`
	}
}

func readSpec(path string) (serviceSpec, error) {
	spec := serviceSpec{map[string]specStruct{}, map[string]specStruct{}}
	file, err := os.Open(path)
	if err != nil {
		return spec, err
	}
	defer file.Close()
	unpacked, err := gzip.NewReader(file)
	if err != nil {
		return spec, err
	}
	var db struct {
		Schema struct {
			Resource, TypeDefinition struct{ Entities []specStruct }
		}
	}
	err = json.NewDecoder(unpacked).Decode(&db)
	for _, r := range db.Schema.Resource.Entities {
		spec.resources[r.CloudFormationType] = r
	}
	for _, d := range db.Schema.TypeDefinition.Entities {
		spec.definitions[d.ID] = d
	}
	return spec, err
}

// An extender adds to one schema the properties that only the service spec has.
type extender struct {
	serviceSpec
	schema doc.Object
	// added lists the paths of the new inputs.
	added []string
	// names holds the name under which each of the spec's definitions was added to the schema.
	names map[string]string
	// visited holds the schema's definitions that have been extended, since they can form a circle.
	visited map[string]bool
}

// extend returns the paths of the inputs that it added.
func (s serviceSpec) extend(schema doc.Object, r specStruct) []string {
	e := &extender{serviceSpec: s, schema: schema, names: map[string]string{}, visited: map[string]bool{}}
	e.extendStruct(schema, r, "")
	for _, name := range slices.Sorted(maps.Keys(r.Attributes)) {
		// An attribute such as Endpoint.Address is a part of a property.
		if top, _, isPart := strings.Cut(name, "."); doc.At(schema, "properties", top) == nil {
			node := doc.Object{"type": "object"}
			if !isPart {
				node = e.node(r.Attributes[name].Type)
			}
			doc.Set(schema, node, "properties", top)
			e.list("readOnlyProperties", top)
		}
	}
	return e.added
}

func (e *extender) list(keyword, path string) {
	if pointer := "/properties/" + path; !slices.Contains(doc.List(e.schema, keyword), any(pointer)) {
		e.schema[keyword] = append(doc.List(e.schema, keyword), pointer)
	}
}

func (e *extender) extendStruct(node doc.Object, from specStruct, prefix string) {
	for _, name := range slices.Sorted(maps.Keys(from.Properties)) {
		p := from.Properties[name]
		if existing := doc.Map(node, "properties", name); existing != nil {
			e.extendNode(existing, p.Type, prefix+name)
			continue
		}
		// The spec keeps a property's older spellings too.
		if slices.ContainsFunc(slices.Collect(maps.Keys(doc.Map(node, "properties"))), func(other string) bool { return strings.EqualFold(other, name) }) {
			continue
		}
		doc.Set(node, e.node(p.Type), "properties", name)
		e.added = append(e.added, prefix+name)
		e.markCreateOnly(p, prefix+name, 0)
	}
}

// markCreateOnly lists a new property, or those inside it, if a change to it causes a replacement.
func (e *extender) markCreateOnly(p specProperty, path string, depth int) {
	const deepest = 4
	if p.CausesReplacement == "yes" {
		e.list("createOnlyProperties", path)
		return
	}
	inner := e.definitions[p.Type.Reference.ID].Properties
	for _, name := range slices.Sorted(maps.Keys(inner)) {
		if depth < deepest {
			e.markCreateOnly(inner[name], path+"/"+name, depth+1)
		}
	}
}

func (e *extender) extendNode(node doc.Object, t specType, path string) {
	if ref := doc.String(node, "$ref"); ref != "" {
		if !e.visited[ref] {
			e.visited[ref] = true
			e.extendNode(resolve(e.schema, node), t, path)
		}
		return
	}
	isStruct := len(doc.Map(node, "properties")) > 0 || node["additionalProperties"] == false && node["patternProperties"] == nil
	switch {
	case t.Type == "array" && doc.Map(node, "items") != nil:
		e.extendNode(doc.Map(node, "items"), *t.Element, path+"/*")
	case t.Type == "map":
		for _, values := range doc.Map(node, "patternProperties") {
			e.extendNode(doc.Map(values), *t.Element, path+"/*")
		}
	case t.Type == "ref" && isStruct && node["oneOf"] == nil && node["anyOf"] == nil:
		e.extendStruct(node, e.definitions[t.Reference.ID], path+"/")
	case t.Type == "ref":
		e.extendUnion(node, e.definitions[t.Reference.ID], path+"/")
	}
}

// extendUnion handles a choice between structs, which the spec merges into one. A new property becomes a new choice.
func (e *extender) extendUnion(node doc.Object, from specStruct, prefix string) {
	keyword := "oneOf"
	if node[keyword] == nil {
		keyword = "anyOf"
	}
	known := doc.Overlay(doc.Map(node, "properties"), nil)
	for _, branch := range doc.List(node, keyword) {
		maps.Copy(known, doc.Map(resolve(e.schema, doc.Map(branch)), "properties"))
	}
	if len(known) == 0 {
		return // free-form JSON stays so
	}
	merged := doc.Object{"properties": maps.Clone(known)}
	e.extendStruct(merged, from, prefix)
	for _, name := range slices.Sorted(maps.Keys(doc.Map(merged, "properties"))) {
		switch inner := doc.At(merged, "properties", name); {
		case known[name] != nil:
		case len(doc.Map(node, "properties")) > 0:
			doc.Set(node, inner, "properties", name)
		default:
			node[keyword] = append(doc.List(node, keyword), doc.Object{
				"type": "object", "properties": doc.Object{name: inner}, "required": []any{name}, "additionalProperties": false,
			})
		}
	}
}

// node translates a type of the spec to JSON Schema.
func (e *extender) node(t specType) doc.Object {
	switch t.Type {
	case "json":
		return doc.Object{}
	case "date-time":
		return doc.Object{"type": "string"}
	case "array":
		return doc.Object{"type": "array", "items": e.node(*t.Element)}
	case "map":
		return doc.Object{"type": "object", "additionalProperties": e.node(*t.Element)}
	case "tag":
		return doc.Object{"type": "object", "properties": doc.Object{"Key": doc.Object{"type": "string"}, "Value": doc.Object{"type": "string"}}}
	case "union":
		var branches []any
		for _, branch := range t.Types {
			if branch.Type == "json" {
				return doc.Object{}
			}
			branches = append(branches, e.node(branch))
		}
		return doc.Object{"anyOf": branches}
	case "ref":
		return doc.Object{"$ref": "#/definitions/" + e.define(e.definitions[t.Reference.ID])}
	}
	return doc.Object{"type": t.Type}
}

// define adds one of the spec's definitions to the schema, and returns its name there.
func (e *extender) define(d specStruct) string {
	if e.names[d.ID] != "" {
		return e.names[d.ID]
	}
	name := d.Name
	for doc.At(e.schema, "definitions", name) != nil {
		name += "Definition"
	}
	e.names[d.ID] = name
	node := doc.Object{"type": "object"}
	doc.Set(e.schema, node, "definitions", name)
	for _, property := range slices.Sorted(maps.Keys(d.Properties)) {
		doc.Set(node, e.node(d.Properties[property].Type), "properties", property)
		if d.Properties[property].Required {
			node["required"] = append(doc.List(node, "required"), property)
		}
	}
	return name
}

// skeleton returns a schema with all that the spec says of a type apart from its properties.
func (r specStruct) skeleton() doc.Object {
	schema := doc.Object{"typeName": r.CloudFormationType, "additionalProperties": false}
	for _, name := range r.PrimaryIdentifier {
		schema["primaryIdentifier"] = append(doc.List(schema, "primaryIdentifier"), "/properties/"+name)
	}
	for _, name := range slices.Sorted(maps.Keys(r.Properties)) {
		if r.Properties[name].Required {
			schema["required"] = append(doc.List(schema, "required"), name)
		}
	}
	if name := r.TagInformation.TagPropertyName; name != "" {
		schema["tagging"] = doc.Object{"tagProperty": "/properties/" + name}
	}
	return schema
}

// resolve follows a node's references.
func resolve(schema, node doc.Object) doc.Object {
	for range 16 {
		if ref := doc.String(node, "$ref"); ref != "" {
			node = doc.Map(schema, strings.Split(ref, "/")[1:]...)
		}
	}
	return node
}
