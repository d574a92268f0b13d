package schema

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// A node is the part of JSON Schema that says what kind of value stands somewhere.
type node struct {
	Ref               string           `json:"$ref"`
	Types             oneOrMore        `json:"type"`
	Properties        map[string]*node `json:"properties"`
	PatternProperties map[string]*node `json:"patternProperties"`
	Additional        optionalNode     `json:"additionalProperties"`
	Items             optionalNode     `json:"items"`
	OneOf             []*node          `json:"oneOf"`
	AnyOf             []*node          `json:"anyOf"`
	Required          []string         `json:"required"`
	InsertionOrder    *bool            `json:"insertionOrder"`
	MinItems          float64          `json:"minItems"`
	MinLength         float64          `json:"minLength"`
	MaxLength         float64          `json:"maxLength"`
}

type oneOrMore []string

func (o *oneOrMore) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	return json.Unmarshal(data, (*[]string)(o))
}

// An optionalNode is nil where the schema has a boolean or a list.
type optionalNode struct{ *node }

func (o *optionalNode) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return nil
	}
	return json.Unmarshal(data, &o.node)
}

// alternatives follows references and unions, and returns the nodes that say anything about a value's kind.
func (t *Type) alternatives(n *node, depth int) []*node {
	const deepest = 16 // references can form a circle
	if n == nil || depth > deepest {
		return nil
	}
	if name, found := strings.CutPrefix(n.Ref, "#/definitions/"); found {
		return t.alternatives(t.Definitions[name], depth+1)
	} else if name, found := strings.CutPrefix(n.Ref, "#/properties/"); found {
		return t.alternatives(t.Properties[name], depth+1)
	}
	if len(n.Types) > 1 && slices.Contains(n.Types, "object") {
		return nil // such as a policy: free-form, whatever else the schema says
	}
	var nodes []*node
	if len(n.Types) > 0 || n.Properties != nil || n.Items.node != nil {
		nodes = append(nodes, n)
	}
	for _, branch := range slices.Concat(n.OneOf, n.AnyOf) {
		nodes = append(nodes, t.alternatives(branch, depth+1)...)
	}
	return nodes
}

// A Shape is all that a schema allows in one place. With no nodes it is free-form JSON.
type Shape struct {
	t     *Type
	nodes []*node
	top   bool
}

func (s Shape) has(test func(*node) bool) bool { return slices.ContainsFunc(s.nodes, test) }

func (s Shape) below(pick func(*node) *node) Shape {
	inner := Shape{t: s.t}
	for _, n := range s.nodes {
		inner.nodes = append(inner.nodes, s.t.alternatives(pick(n), 0)...)
	}
	return inner
}

// IsStruct reports whether an object here has declared properties. Only their names differ in the SDKs.
func (s Shape) IsStruct() bool { return s.has(func(n *node) bool { return len(n.Properties) > 0 }) }

// IsFree reports whether any JSON may stand here, as far as the schema tells.
func (s Shape) IsFree() bool {
	return !s.has(func(n *node) bool {
		return !slices.Equal(n.Types, oneOrMore{"object"}) || len(n.Properties) > 0 || mapValues(n) != nil
	})
}

// Allows reports whether a value may have the JSON Schema type.
func (s Shape) Allows(kind string) bool {
	return s.IsFree() || s.has(func(n *node) bool {
		return slices.Contains(n.Types, kind) || kind == "integer" && slices.Contains(n.Types, "number") ||
			kind == "object" && n.Properties != nil || kind == "array" && n.Items.node != nil
	})
}

// Fields lists a struct's properties, sorted.
func (s Shape) Fields() []string {
	var names []string
	for _, n := range s.nodes {
		names = slices.AppendSeq(names, maps.Keys(n.Properties))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Field returns the shape of a struct's property, or of a map's values.
func (s Shape) Field(name string) Shape {
	if s.IsStruct() {
		return s.below(func(n *node) *node { return n.Properties[name] })
	}
	return s.below(mapValues)
}

func mapValues(n *node) *node {
	if len(n.PatternProperties) == 1 {
		for _, values := range n.PatternProperties {
			return values
		}
	}
	return n.Additional.node
}

// Item returns the shape of a list's items.
func (s Shape) Item() Shape { return s.below(func(n *node) *node { return n.Items.node }) }

// Unordered reports whether a list's order has no meaning. That of tags never has.
func (s Shape) Unordered() bool {
	return s.has(func(n *node) bool { return n.InsertionOrder != nil && !*n.InsertionOrder }) ||
		slices.Equal(s.Item().Fields(), []string{"Key", "Value"})
}

// NeedsItems reports whether an empty list is invalid.
func (s Shape) NeedsItems() bool { return s.has(func(n *node) bool { return n.MinItems > 0 }) }

// Identity is equal for two shapes that stem from the same place in a schema.
func (s Shape) Identity() any {
	var first [4]*node
	copy(first[:], s.nodes)
	return first
}
