package schema

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"tenon/internal/doc"
)

// A Fault is a part of a value that its schema refuses.
type Fault struct {
	At     Pointer
	Reason string
	// Certain is not set if AWS may judge otherwise, as it can with a pattern, which it reads in Java's syntax.
	Certain bool
}

// Faults returns the innermost parts of the value at a path that the schema refuses.
func (s Shape) Faults(at Pointer, v any) []Fault {
	if s.Accepts(v) {
		return nil
	}
	var faults []Fault
	for _, name := range slices.Sorted(maps.Keys(doc.Map(v))) {
		faults = append(faults, s.Field(name).Faults(at.Child(name), doc.Map(v)[name])...)
	}
	for _, item := range doc.List(v) {
		faults = append(faults, s.Item().Faults(at.Child("*"), item)...)
	}
	if len(faults) > 0 || doc.HasUnknown(v) {
		return faults
	}
	if len(s.nodes) == 1 {
		if demand := s.nodes[0].unmet(v); demand != "" {
			return []Fault{{at, demand, true}}
		}
	}
	return []Fault{{at, "it does not have the form that the schema gives", false}}
}

// unmet returns the plain demand of a node that a value fails, or "".
func (n *node) unmet(v any) string {
	text, isText := v.(string)
	length := utf8.RuneCountInString(text)
	items, isList := v.([]any)
	missing := slices.IndexFunc(n.Required, func(name string) bool { return doc.At(v, name) == nil })
	switch kind := kindOf(v); {
	case kind == "object" && missing >= 0:
		return "it requires " + PropertyName(n.Required[missing])
	case isList && !within(len(items), n.MinItems, n.MaxItems):
		return "its items must number " + between(n.MinItems, n.MaxItems)
	case isText && !within(length, n.MinLength, n.MaxLength):
		return "its length must be " + between(n.MinLength, n.MaxLength)
	case n.Enum != nil && !(&node{Enum: n.Enum}).acceptsScalar(v):
		choices, _ := json.Marshal(n.Enum) // they were read from JSON
		return "it must be one of " + strings.ReplaceAll(strings.Trim(string(choices), "[]"), ",", ", ")
	case !(&node{Minimum: n.Minimum}).acceptsScalar(v):
		return fmt.Sprint("it must be at least ", doc.Whole(*n.Minimum))
	case !(&node{Maximum: n.Maximum}).acceptsScalar(v):
		return fmt.Sprint("it must be at most ", doc.Whole(*n.Maximum))
	}
	return ""
}

func between(least, most float64) string {
	if most == 0 {
		return fmt.Sprint("at least ", doc.Whole(least))
	}
	return fmt.Sprint("at least ", doc.Whole(least), " and at most ", doc.Whole(most))
}
