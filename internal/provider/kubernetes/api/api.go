// Package api describes Kubernetes types to Pulumi. It makes the provider's schema, the schemas of typed CRD
// packages and the Terraform mappings from one model. Nothing here is loaded until the engine asks for one of them.
package api

import (
	"bytes"
	"compress/gzip"
	_ "embed"
	"encoding/json"
	"strings"
)

// Types holds the object types of an API.
type Types map[Name]Type

// A Name is a type's token without its package, such as apps/v1:Deployment or core/v1:PodSpec.
type Name string

// NameOf returns the name of a type in an API group, which may be "" for the core group.
func NameOf(group, version, name string) Name {
	if group == "" {
		group = "core"
	}
	return Name(group + "/" + version + ":" + name)
}

// Parts is the reverse of NameOf, but spells the core group as core.
func (n Name) Parts() (group, version, name string) {
	module, name, _ := strings.Cut(string(n), ":")
	group, version, _ = strings.Cut(module, "/")
	return group, version, name
}

// A Type is an object with named fields.
type Type struct {
	Description string           `json:"description,omitempty"`
	Fields      map[string]Value `json:"fields,omitempty"`
	// Required names the fields that a program must set.
	Required []string `json:"required,omitempty"`
	// Kind is set for a type that is a resource.
	Kind *Kind `json:"kind,omitempty"`
}

// A Kind says what kind of resource a type is.
type Kind struct {
	ClusterScoped bool `json:"clusterScoped,omitempty"`
	// Unlisted is set if the server cannot list the kind's objects.
	Unlisted bool `json:"unlisted,omitempty"`
	// Unserved names versions of a custom kind that have no types, but that a stack's state may still have.
	Unserved []string `json:"unserved,omitempty"`
}

// A Value is the type of a field or an item.
type Value struct {
	Form Form `json:"form"`
	// Name is that of an Object's type.
	Name Name `json:"name,omitempty"`
	// Of is the type of a List's or a Map's items.
	Of          *Value `json:"of,omitempty"`
	Description string `json:"description,omitempty"`
}

// A Form is the sort of a Value.
type Form string

// The forms. The first six are spelled as in JSON Schema.
const (
	String      Form = "string"
	Boolean     Form = "boolean"
	Integer     Form = "integer"
	Number      Form = "number"
	List        Form = "array"
	Object      Form = "object"
	Map         Form = "map"
	IntOrString Form = "intOrString"
	Any         Form = "any"
)

// The types of the metadata of every object and every list.
const (
	ObjectMeta Name = "meta/v1:ObjectMeta"
	ListMeta   Name = "meta/v1:ListMeta"
)

//go:generate go run ../../../dev/schemagen ../../../..

//go:embed builtin.json.gz
var builtIn []byte

// BuiltIn returns Kubernetes' own types, with the versions that it has removed.
func BuiltIn() (Types, error) {
	text, err := gzip.NewReader(bytes.NewReader(builtIn))
	if err != nil {
		return nil, err
	}
	var types Types
	err = json.NewDecoder(text).Decode(&types)
	return types, err
}
