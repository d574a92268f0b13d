// Package schema builds Pulumi package schemas, which YAML programs, `pulumi import` and
// SDK generators read. Each provider describes its types with these and calls Encode.
package schema

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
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
}

// Properties are an object's properties, by name.
type Properties map[string]Property

// An ObjectType describes a nested type or a resource.
type ObjectType struct {
	Type            string     `json:"type"`
	Properties      Properties `json:"properties,omitempty"`
	Required        []string   `json:"required,omitempty"`
	InputProperties Properties `json:"inputProperties,omitempty"`
	IsComponent     bool       `json:"isComponent,omitempty"`
	Aliases         []Alias    `json:"aliases,omitempty"`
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

// A Package is a provider's whole schema. It has no version, so that Pulumi's
// loader fills in the one that the program asked for.
type Package struct {
	Name, DisplayName string
	// Settings are both the stack's configuration keys and the inputs of an explicit provider.
	Settings Properties
	// Language holds each SDK generator's options, by the language's name.
	Language map[string]json.RawMessage
	// Types, Resources and Functions are keyed by token.
	Types, Resources map[string]ObjectType
	Functions        map[string]Function
}

// Encode returns the schema as JSON. Each entry has a line of its own, so that
// changes to a generated file are easy to review.
func (p Package) Encode() ([]byte, error) {
	var e encoder
	e.write(`{"name":%s,"displayName":%s,`+"\n", p.Name, p.DisplayName)
	e.write(`"config":{"variables":%s},`+"\n", p.Settings)
	e.write(`"provider":{"type":"object","inputProperties":%s}`, p.Settings)
	writeSection(&e, "language", p.Language)
	writeSection(&e, "types", p.Types)
	writeSection(&e, "resources", p.Resources)
	writeSection(&e, "functions", p.Functions)
	e.write("}\n")
	return e.out.Bytes(), e.err
}

// An encoder collects output, and keeps the error of any value that could not be encoded.
type encoder struct {
	out bytes.Buffer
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

func writeSection[T any](e *encoder, name string, entries map[string]T) {
	if len(entries) == 0 {
		return
	}
	e.write(",\n%s:{", name)
	for i, key := range slices.Sorted(maps.Keys(entries)) {
		if i > 0 {
			e.write(",")
		}
		e.write("\n%s:%s", key, entries[key])
	}
	e.write("\n}")
}
