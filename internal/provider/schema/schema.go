// Package schema builds Pulumi package schemas, which YAML programs, `pulumi import` and
// SDK generators read. Each provider describes its types with these and calls Text.
package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A Property is a value's type.
type Property struct {
	Type                 string     `json:"type,omitempty"`
	Ref                  string     `json:"$ref,omitempty"`
	Items                *Property  `json:"items,omitempty"`
	AdditionalProperties *Property  `json:"additionalProperties,omitempty"`
	OneOf                []Property `json:"oneOf,omitempty"`
	Const                string     `json:"const,omitempty"`
	Secret               bool       `json:"secret,omitempty"`
	Description          string     `json:"description,omitempty"`
	DefaultInfo          *Default   `json:"defaultInfo,omitempty"`
	Language             Language   `json:"language,omitempty"`
}

// A Default names the environment variables from which an SDK fills in a property.
type Default struct {
	Environment []string `json:"environment"`
}

// Language holds each SDK generator's options, by the language's name.
type Language = map[string]json.RawMessage

// Properties are an object's properties, by name.
type Properties map[string]Property

// An ObjectType describes a nested type or a resource.
type ObjectType struct {
	Type            string     `json:"type"`
	Description     string     `json:"description,omitempty"`
	Properties      Properties `json:"properties,omitempty"`
	Required        []string   `json:"required,omitempty"`
	InputProperties Properties `json:"inputProperties,omitempty"`
	RequiredInputs  []string   `json:"requiredInputs,omitempty"`
	Language        Language   `json:"language,omitempty"`
	IsComponent     bool       `json:"isComponent,omitempty"`
	Aliases         []Alias    `json:"aliases,omitempty"`
	// ListInputs describes the query of the List call. It is nil for a resource that cannot be listed.
	ListInputs *ObjectType `json:"listInputs,omitempty"`
}

// An Alias is another type that a resource may have had.
type Alias struct {
	Type string `json:"type"`
}

// A Function describes the arguments and the result of an invoke.
type Function struct {
	Inputs  ObjectType `json:"inputs"`
	Outputs ObjectType `json:"outputs"`
}

// An Extension says that a package adds types to another package's provider.
type Extension struct {
	// Version is the extension's own.
	Version string  `json:"-"`
	Base    Release `json:"baseProvider"`
	// Parameter is what a generated SDK hands back to the provider.
	Parameter []byte `json:"parameter"`
}

// BaseParameter is the parameter with which an extension asks for the schema of its base package.
const BaseParameter = "tenon-base-package"

// dependency names the base package as a parameterization of itself. The engine can generate an extension only from a base schema
// that has a version. It tells a provider which version it wants only in a parameterization, and caches each of those apart.
func (x Extension) dependency() map[string]any {
	return map[string]any{
		"name": x.Base.Name, "version": x.Base.Version,
		"parameterization": map[string]any{"name": x.Base.Name, "version": x.Base.Version, "value": []byte(BaseParameter)},
	}
}

// A Release is one version of a package.
type Release struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

// A Package is a whole schema. A provider's own has no version, so that Pulumi's
// loader fills in the one that the program asked for.
type Package struct {
	Name, DisplayName, Description string
	// Extension is set for a package that has no provider, and so no Settings, of its own.
	Extension *Extension
	// Settings are both the stack's configuration keys and the inputs of an explicit provider.
	Settings Properties
	Language Language
	// Types, Resources and Functions are keyed by token.
	Types, Resources map[string]ObjectType
	Functions        map[string]Function

	// compacted holds the entries that Compact has encoded, by section and token.
	compacted map[string]map[string]json.RawMessage
}

// Compact encodes the types, resources and functions that have been added so far, and empties their
// maps. They stay in the schema. A large schema takes far less memory if this is called as it grows.
func (p *Package) Compact() error {
	if p.compacted == nil {
		p.compacted = map[string]map[string]json.RawMessage{"types": {}, "resources": {}, "functions": {}}
	}
	return errors.Join(move(p.Types, p.compacted["types"]), move(p.Resources, p.compacted["resources"]), move(p.Functions, p.compacted["functions"]))
}

func move[T any](from map[string]T, to map[string]json.RawMessage) (err error) {
	for token, entry := range from {
		if to[token], err = json.Marshal(entry); err != nil {
			return err
		}
	}
	clear(from)
	return nil
}

// Text returns the schema as JSON. Each entry has a line of its own.
func (p Package) Text() (string, error) {
	p.Types, p.Resources, p.Functions = maps.Clone(p.Types), maps.Clone(p.Resources), maps.Clone(p.Functions)
	e := encoder{err: p.Compact()}
	size := 1 << 16
	for _, section := range p.compacted {
		for token, entry := range section {
			size += len(token) + len(entry) + len("\"\":,\n")
		}
	}
	e.out.Grow(size)
	e.write(`{"name":%s,"displayName":%s,`+"\n", p.Name, p.DisplayName)
	if p.Description != "" {
		e.write(`"description":%s,`+"\n", p.Description)
	}
	if x := p.Extension; x != nil {
		e.write(`"version":%s,"extensionParameterization":%s,"dependencies":[%s]`, x.Version, x, x.dependency())
	} else {
		e.write(`"config":{"variables":%s},`+"\n", p.Settings)
		e.write(`"provider":{"type":"object","inputProperties":%s}`, p.Settings)
	}
	e.writeSection("language", p.Language)
	for _, section := range []string{"types", "resources", "functions"} {
		e.writeSection(section, p.compacted[section])
	}
	e.write("}\n")
	return e.out.String(), e.err
}

// An encoder collects output, and keeps the error of any value that could not be encoded.
type encoder struct {
	out strings.Builder
	err error
}

// write fills the format with the JSON form of each value.
func (e *encoder) write(format string, values ...any) {
	encoded := make([]any, len(values))
	for i, v := range values {
		var err error
		if encoded[i], err = json.Marshal(v); err != nil {
			e.err = err
		}
	}
	fmt.Fprintf(&e.out, format, encoded...)
}

func (e *encoder) writeSection(name string, entries map[string]json.RawMessage) {
	if len(entries) == 0 {
		return
	}
	e.write(",\n%s:{", name)
	for i, key := range slices.Sorted(maps.Keys(entries)) {
		if i > 0 {
			e.write(",")
		}
		e.write("\n%s:", key)
		e.out.Write(entries[key])
	}
	e.write("\n}")
}
