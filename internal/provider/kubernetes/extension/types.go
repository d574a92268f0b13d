package extension

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"tenon/internal/doc"
	"tenon/internal/provider/kubernetes/api"
)

// typesOf turns OpenAPI schemas into named types. definitions holds the schemas that others refer to.
// The result does not depend on the order of the roots.
func typesOf(roots []root, definitions doc.Object) api.Types {
	c := converter{types: api.Types{}, taken: map[string]bool{}, definitions: definitions, referred: map[api.Name]api.Value{}}
	for _, r := range slices.SortedFunc(slices.Values(roots), func(a, b root) int { return cmp.Compare(a.name, b.name) }) {
		c.reserve(r.name, kindEndings)
		c.queue = append(c.queue, pending{r.name, withUsualFields(r.schema), &r.kind})
	}
	// Going level by level gives the plainer name to the type that is nearer to its kind.
	for len(c.queue) > 0 {
		next := c.queue[0]
		c.queue = c.queue[1:]
		c.types[next.name] = c.object(next)
	}
	return c.types
}

type converter struct {
	types api.Types
	queue []pending
	// taken holds the names that the SDKs will have, in lower case, since some are names of files.
	taken       map[string]bool
	definitions doc.Object
	// referred holds what each definition has become, by its name in the module that refers to it.
	referred map[api.Name]api.Value
}

// A pending type has its name, but no fields yet.
type pending struct {
	name   api.Name
	schema doc.Object
	kind   *api.Kind
}

// withUsualFields gives a kind that takes any field a spec and a status, since a resource cannot be left untyped.
func withUsualFields(schema doc.Object) doc.Object {
	properties := doc.Object{}
	if schema["properties"] == nil || doc.Bool(schema, preserveUnknown) {
		properties = doc.Object{"spec": doc.Object{"type": "object"}, "status": doc.Object{"type": "object"}}
	}
	maps.Copy(properties, doc.Map(schema, "properties"))
	for _, implied := range []string{"apiVersion", "kind", "metadata"} {
		delete(properties, implied)
	}
	return doc.Object{"description": schema["description"], "required": schema["required"], "properties": properties}
}

func (c *converter) object(p pending) api.Type {
	t := api.Type{Description: doc.String(p.schema, "description"), Fields: map[string]api.Value{}, Kind: p.kind}
	properties := doc.Map(p.schema, "properties")
	for _, field := range spellable(properties) {
		value := c.value(doc.Map(properties, field), p.name+api.Name(api.Capitalize(field)), typeEndings)
		value.Description = doc.String(properties, field, "description")
		t.Fields[field] = value
		if slices.Contains(doc.List(p.schema, "required"), any(field)) && doc.At(properties, field, "default") == nil {
			t.Required = append(t.Required, field)
		}
	}
	if p.kind != nil {
		t.Fields["metadata"] = api.Value{Form: api.Object, Name: api.ObjectMeta, Description: "The object's name, namespace, labels and other metadata."}
	}
	return t
}

const (
	preserveUnknown = "x-kubernetes-preserve-unknown-fields"
	intOrString     = "x-kubernetes-int-or-string"
)

// value converts the schema of a field or an item. An object gets the given name, or one like it that is free with these endings.
func (c *converter) value(schema doc.Object, name api.Name, endings []string) api.Value {
	form, properties := api.Form(doc.String(schema, "type")), doc.Map(schema, "properties")
	open := doc.Bool(schema, preserveUnknown) || doc.Bool(schema, "x-kubernetes-embedded-resource") || doc.Bool(schema, "additionalProperties")
	switch {
	case schema["$ref"] != nil:
		return c.reference(doc.String(schema, "$ref"), name)
	case doc.Bool(schema, intOrString), schema["format"] == "int-or-string":
		return api.Value{Form: api.IntOrString}
	case slices.Contains([]api.Form{api.String, api.Boolean, api.Integer, api.Number}, form):
		return api.Value{Form: form}
	case form == api.List:
		return api.Value{Form: api.List, Of: new(c.value(doc.Map(schema, "items"), name, endings))}
	case form != api.Object && (open || len(properties) == 0):
		return api.Value{Form: api.Any}
	case len(properties) == 0:
		return api.Value{Form: api.Map, Of: new(c.value(doc.Map(schema, "additionalProperties"), name, mapItemEndings))}
	case open, len(spellable(properties)) < len(properties):
		// A type would keep a program from setting some of the fields.
		return api.Value{Form: api.Map, Of: &api.Value{Form: api.Any}}
	}
	name = c.claim(name, endings)
	c.queue = append(c.queue, pending{name: name, schema: schema})
	return api.Value{Form: api.Object, Name: name}
}

// reference converts a definition. It keeps its name if it can, since an SDK has been generated with that.
func (c *converter) reference(ref string, from api.Name) api.Value {
	key := strings.TrimPrefix(ref, definitionsPath)
	if key == objectMetaKey {
		return api.Value{Form: api.Object, Name: api.ObjectMeta}
	}
	group, version, _ := from.Parts()
	name := api.NameOf(group, version, api.Capitalize(key[strings.LastIndex(key, ".")+1:]))
	if _, seen := c.referred[name]; !seen {
		c.referred[name] = api.Value{Form: api.Any} // for a list or a map that holds itself
		c.referred[name] = c.value(doc.Map(c.definitions, key), name, []string{""})
	}
	return c.referred[name]
}

// fieldName matches the names that every language's generator can spell.
var fieldName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\$?[A-Za-z][-\w]*$`) })

// spellable returns, sorted, the fields that an SDK can have. Of two that differ only in case or punctuation, it can have one.
func spellable(properties doc.Object) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(properties)), func(field string) bool {
		plain := strings.ToLower(strings.ReplaceAll(api.Capitalize(field), "_", ""))
		repeated := seen[plain]
		seen[plain] = true
		return repeated || field == "pulumi" || !fieldName().MatchString(field)
	})
}
