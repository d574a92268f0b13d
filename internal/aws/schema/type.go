// Package schema reads CloudFormation resource schemas, and converts between
// their names and the SDKs'. It does no I/O.
package schema

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"tenon/internal/aws/facts"
	"tenon/internal/doc"
)

// A Pointer is a path through a model, in CloudFormation's names. A "*" stands for each item of a list.
type Pointer []string

// UnmarshalText reads the form /properties/A/*/B.
func (p *Pointer) UnmarshalText(text []byte) error {
	*p = strings.Split(strings.TrimPrefix(strings.TrimPrefix(string(text), "#"), "/properties/"), "/")
	return nil
}

// Text spells the pointer as A/*/B.
func (p Pointer) Text() string { return strings.Join(p, "/") }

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
	// OtherIdentifiers lists more groups of properties whose values are unique.
	OtherIdentifiers []Pointers `json:"additionalIdentifiers"`
	// Handlers is nil if the table's source for the type does not list them.
	Handlers map[string]handler `json:"handlers"`

	Notes Notes       `json:"tenon"`
	Facts facts.Facts `json:"-"`

	node
	Definitions map[string]*node `json:"definitions"`
}

type handler struct {
	// Input describes what a list handler must be told, such as the parent's name.
	Input *node `json:"handlerSchema"`
}

// Notes are what the table's generator learned about a type outside its schema.
type Notes struct {
	// HoldsData is set if AWS's tools list the type among those whose replacement loses data.
	HoldsData bool `json:"holdsData,omitempty"`
	// NameLength is the linter's limit for the type's name.
	NameLength int `json:"nameLength,omitempty"`
	// Defaults maps a create-only property's path to the default that AWS's description of it states.
	Defaults map[string]string `json:"defaults,omitempty"`
	// MaybeWriteOnly lists the paths that come from a source which does not tell what is write-only.
	MaybeWriteOnly []string `json:"maybeWriteOnly,omitempty"`
}

// Parse reads a schema.
func Parse(data []byte) (*Type, error) {
	t := &Type{}
	if err := json.Unmarshal(data, t); err != nil {
		return nil, fmt.Errorf("its CloudFormation schema cannot be read: %w", err)
	}
	t.Facts = facts.About(t.Name)
	// A property that is both read-only and create-only can be set by the program.
	t.ReadOnly = slices.DeleteFunc(t.ReadOnly, func(p Pointer) bool {
		return slices.ContainsFunc(t.CreateOnly, func(other Pointer) bool { return slices.Equal(p, other) })
	})
	return t, nil
}

// Lacks reports whether the type is known to have no handler for an operation, such as "update".
func (t *Type) Lacks(operation string) bool {
	_, has := t.Handlers[operation]
	return len(t.Handlers) > 0 && !has
}

// Shape returns the shape of the whole model.
func (t *Type) Shape() Shape {
	return Shape{t: t, written: []*node{&t.node}, nodes: t.alternatives(&t.node, 0), top: true}
}

// ListQuery returns the shape of what the list handler can be told.
func (t *Type) ListQuery() Shape {
	return Shape{t: t, nodes: t.alternatives(t.Handlers["list"].Input, 0), top: true}
}

// WithNotesOf returns a schema from AWS with the notes that the table has about the same type.
func (t *Type) WithNotesOf(other *Type) *Type {
	noted := *t
	noted.Notes = other.Notes
	noted.Notes.MaybeWriteOnly = nil // AWS's schema tells
	return &noted
}

// Defaults returns the values that are known or said to be a property's default, as text.
func (t *Type) Defaults(p Pointer) []string {
	shape := t.Shape()
	for _, step := range p {
		shape = shape.Step(step)
	}
	known := []string{cmp.Or(t.Facts.Defaults[p.Text()], t.Notes.Defaults[p.Text()])}
	for _, n := range slices.Concat(shape.written, shape.nodes) {
		if n.Default != nil {
			known = append(known, fmt.Sprint(doc.Whole(n.Default)))
		}
	}
	return slices.DeleteFunc(known, func(text string) bool { return text == "" })
}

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
