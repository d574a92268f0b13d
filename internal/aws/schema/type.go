// Package schema reads CloudFormation resource schemas, and converts between
// their names and the SDKs'. It does no I/O.
package schema

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"tenon/internal/doc"
)

// A Pointer is a path through a model, in CloudFormation's names. A "*" stands for each item of a list.
type Pointer []string

// UnmarshalText reads the form /properties/A/*/B.
func (p *Pointer) UnmarshalText(text []byte) error {
	*p = strings.Split(strings.TrimPrefix(strings.TrimPrefix(string(text), "#"), "/properties/"), "/")
	return nil
}

// Child returns a new pointer, one step longer.
func (p Pointer) Child(step string) Pointer { return append(slices.Clip(p), step) }

// Within reports whether p is the other pointer or lies inside it.
func (p Pointer) Within(other Pointer) bool {
	return len(p) >= len(other) && slices.Equal(p[:len(other)], other)
}

// Select returns the values that the pointer finds in a model.
func (p Pointer) Select(v any) []any {
	switch {
	case v == nil:
		return nil
	case len(p) == 0:
		return []any{v}
	case p[0] != "*":
		return p[1:].Select(doc.Map(v)[p[0]])
	}
	var found []any
	for _, item := range doc.List(v) {
		found = append(found, p[1:].Select(item)...)
	}
	return found
}

// Pointers is one of a schema's lists of properties.
type Pointers []Pointer

// Cover reports whether the path is one of them, or lies inside one.
func (ps Pointers) Cover(path Pointer) bool { return slices.ContainsFunc(ps, path.Within) }

// Inside reports whether the value at the path holds something that one of them names.
func (ps Pointers) Inside(path Pointer, v any) bool {
	return slices.ContainsFunc(ps, func(p Pointer) bool { return p.Within(path) && len(p[len(path):].Select(v)) > 0 })
}

// A Type is one resource type's schema.
type Type struct {
	Name       string   `json:"typeName"`
	Identifier Pointers `json:"primaryIdentifier"`
	ReadOnly   Pointers `json:"readOnlyProperties"`
	WriteOnly  Pointers `json:"writeOnlyProperties"`
	CreateOnly Pointers `json:"createOnlyProperties"`
	// Transforms maps a pointer's text to a JSONata expression for how the service respells it.
	Transforms          map[string]string `json:"propertyTransform"`
	ReplacementStrategy string            `json:"replacementStrategy"`
	Tagging             struct {
		Property Pointer `json:"tagProperty"`
	} `json:"tagging"`
	// Handlers is nil in the table's schemas, which do not say.
	Handlers map[string]struct{} `json:"handlers"`

	node
	Definitions map[string]*node `json:"definitions"`
}

// Parse reads a schema.
func Parse(data []byte) (*Type, error) {
	t := &Type{}
	if err := json.Unmarshal(data, t); err != nil {
		return nil, fmt.Errorf("its CloudFormation schema cannot be read: %w", err)
	}
	// What is read-only and create-only too is the user's to choose.
	t.ReadOnly = slices.DeleteFunc(t.ReadOnly, func(p Pointer) bool {
		return slices.ContainsFunc(t.CreateOnly, func(other Pointer) bool { return slices.Equal(p, other) })
	})
	return t, nil
}

// CannotUpdate reports whether the type is known to have no update handler.
func (t *Type) CannotUpdate() bool {
	_, can := t.Handlers["update"]
	return t.Handlers != nil && !can
}

// Shape returns the shape of the whole model.
func (t *Type) Shape() Shape { return Shape{t: t, nodes: t.alternatives(&t.node, 0), top: true} }

// IsInput reports whether a program may set the top-level property.
func (t *Type) IsInput(name string) bool {
	return t.Properties[name] != nil && !t.ReadOnly.Cover(Pointer{name})
}

// A TagStyle is how a type spells its tags.
type TagStyle int

// The styles. Tags in any other form are left as the program wrote them.
const (
	NoTags TagStyle = iota
	TagList
	TagMap
)

// Tags returns the top-level property that holds the tags, and its style.
func (t *Type) Tags() (string, TagStyle) {
	name := "Tags"
	if len(t.Tagging.Property) > 0 {
		name = strings.Join(t.Tagging.Property, "/")
	}
	shape := t.Shape().Field(name)
	switch fields := shape.Item().Fields(); {
	case !t.IsInput(name):
	case slices.Contains(fields, "Key") && slices.Contains(fields, "Value"):
		return name, TagList
	case !shape.IsStruct() && shape.Field("").Allows("string") && !shape.Field("").IsFree():
		return name, TagMap
	}
	return name, NoTags
}

// A NameRule says which property takes an automatic name, and how long that may be.
type NameRule struct {
	Property             string
	MinLength, MaxLength int
}

// NameRule returns the type's rule. Its Property is "" if it has none.
func (t *Type) NameRule() NameRule {
	short := strings.ToLower(t.Name[strings.LastIndex(t.Name, ":")+1:])
	var suffixed []string
	chosen := ""
	for _, name := range t.Shape().Fields() {
		stem, isName := strings.CutSuffix(strings.ToLower(name), "name")
		shape := t.Shape().Field(name)
		switch {
		case !isName || !t.IsInput(name) || shape.IsFree() || !shape.Allows("string"):
		case stem == "", stem == short && chosen == "":
			chosen = name
		case strings.HasSuffix(short, stem):
			suffixed = append(suffixed, name)
		}
	}
	if chosen == "" && len(suffixed) == 1 {
		chosen = suffixed[0]
	}
	if chosen == "" {
		return NameRule{}
	}
	return NameRule{chosen, int(t.Properties[chosen].MinLength), int(t.Properties[chosen].MaxLength)}
}
