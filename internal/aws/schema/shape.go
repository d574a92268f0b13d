package schema

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// A node is the part of JSON Schema that Tenon reads.
type node struct {
	Ref               string           `json:"$ref"`
	Types             oneOrMore        `json:"type"`
	Properties        map[string]*node `json:"properties"`
	PatternProperties map[string]*node `json:"patternProperties"`
	Additional        optionalNode     `json:"additionalProperties"`
	Items             optionalNode     `json:"items"`
	OneOf             []*node          `json:"oneOf"`
	AnyOf             []*node          `json:"anyOf"`
	AllOf             []*node          `json:"allOf"`
	InsertionOrder    *bool            `json:"insertionOrder"`
	Default           any              `json:"default"`

	Required      []string `json:"required"`
	Enum          []any    `json:"enum"`
	Const         any      `json:"const"`
	Pattern       string   `json:"pattern"`
	MinLength     float64  `json:"minLength"`
	MaxLength     float64  `json:"maxLength"`
	MinItems      float64  `json:"minItems"`
	MaxItems      float64  `json:"maxItems"`
	MinProperties float64  `json:"minProperties"`
	Minimum       *float64 `json:"minimum"`
	Maximum       *float64 `json:"maximum"`
}

type oneOrMore []string

func (o *oneOrMore) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	return json.Unmarshal(data, (*[]string)(o))
}

// An optionalNode has no node where the schema has a boolean or a list.
type optionalNode struct {
	*node
	forbidden bool // the schema says false
}

func (o *optionalNode) UnmarshalJSON(data []byte) error {
	o.forbidden = string(data) == "false"
	if data[0] != '{' {
		return nil
	}
	return json.Unmarshal(data, &o.node)
}

// deepest bounds the walks through references and unions, which can form a circle.
const deepest = 16

// target returns the node that n refers to, or nil if the reference leads nowhere.
func (t *Type) target(n *node) *node {
	ref := n.Ref[strings.Index(n.Ref, "#")+1:]
	if name, found := strings.CutPrefix(ref, "/definitions/"); found {
		return t.Definitions[name]
	}
	return t.Properties[strings.TrimPrefix(ref, "/properties/")]
}

// alternatives follows references and unions, and returns the nodes that say anything about a value's kind.
func (t *Type) alternatives(n *node, depth int) []*node {
	if n == nil || depth > deepest {
		return nil
	}
	if n.Ref != "" {
		return t.alternatives(t.target(n), depth+1)
	}
	if len(n.Types) > 1 && slices.Contains(n.Types, "object") {
		return nil // such as a policy: free-form, whatever else the schema says
	}
	var nodes []*node
	if len(n.Types) > 0 || n.Properties != nil || n.Items.node != nil || mapValues(n) != nil {
		nodes = append(nodes, n)
	}
	for _, branch := range slices.Concat(n.OneOf, n.AnyOf) {
		nodes = append(nodes, t.alternatives(branch, depth+1)...)
	}
	return nodes
}

// A Shape is all that a schema allows in one place. With no nodes it is free-form JSON.
type Shape struct {
	t *Type
	// written holds the nodes as the schema has them here, and nodes their alternatives.
	written, nodes []*node
	top            bool
}

func (s Shape) has(test func(*node) bool) bool { return slices.ContainsFunc(s.nodes, test) }

func (s Shape) below(pick func(*node) *node) Shape {
	inner := Shape{t: s.t}
	for _, n := range s.nodes {
		if picked := pick(n); picked != nil {
			inner.written, inner.nodes = append(inner.written, picked), append(inner.nodes, s.t.alternatives(picked, 0)...)
		}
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
			kind == "object" && (n.Properties != nil || len(n.Types) == 0 && mapValues(n) != nil) || kind == "array" && n.Items.node != nil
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

// Step returns the shape that one step of a pointer leads to.
func (s Shape) Step(step string) Shape {
	if step == "*" {
		return s.Item()
	}
	return s.Field(step)
}

// Unordered reports whether a list's order has no meaning. That of tags never has.
func (s Shape) Unordered() bool {
	return s.has(func(n *node) bool { return n.InsertionOrder != nil && !*n.InsertionOrder }) ||
		slices.Equal(s.Item().Fields(), []string{"Key", "Value"})
}

// IsEnum reports whether the schema lists the values that may stand here.
func (s Shape) IsEnum() bool { return s.has(func(n *node) bool { return len(n.Enum) > 0 }) }

// IsClosed reports whether an object here may have only the properties that the schema lists.
func (s Shape) IsClosed() bool { return !s.has(func(n *node) bool { return !n.Additional.forbidden }) }

// IsChoice reports whether a value here must match exactly one of several forms.
func (s Shape) IsChoice() bool {
	return slices.ContainsFunc(slices.Concat(s.written, s.nodes), func(n *node) bool {
		return n.OneOf != nil || n.Ref != "" && s.t.target(n) != nil && s.t.target(n).OneOf != nil
	})
}

// Requires reports whether an object here must have the property.
func (s Shape) Requires(name string) bool {
	return len(s.nodes) > 0 && slices.Contains(s.nodes[0].Required, name)
}

// ItemKey returns the property that tells a list's items apart, such as a tag's Key, or "".
func (s Shape) ItemKey() string {
	fields := s.Item().Fields()
	for _, stem := range []string{"", "Tag", "Parameter", "Attribute"} {
		for _, key := range []string{stem + "Key", stem + "Name"} {
			if slices.Contains(fields, key) && slices.Contains(fields, stem+"Value") && (len(fields) == 2 || key == "Key") {
				return key
			}
		}
	}
	return ""
}

// Definition returns the name under which the schema defines this shape, or "" if it is written in place.
func (s Shape) Definition() string {
	if len(s.written) == 0 || !strings.Contains(s.written[0].Ref, "/definitions/") {
		return ""
	}
	return s.written[0].Ref[strings.LastIndex(s.written[0].Ref, "/")+1:]
}

// Identity is equal for two shapes that stem from the same place in a schema.
func (s Shape) Identity() any {
	var first [4]*node
	copy(first[:], s.nodes)
	return first
}
