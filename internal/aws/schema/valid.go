package schema

import (
	"fmt"
	"regexp"
	"slices"
	"unicode/utf8"

	"tenon/internal/doc"
	"tenon/internal/memo"
)

// Accepts reports whether a value would pass AWS's validation here. Where it cannot tell, it says yes.
//
// The usual JSON Schema library compiles its meta-schemas when the program starts,
// which would about double the provider's start-up time.
func (s Shape) Accepts(v any) bool {
	return len(s.written) == 0 || slices.ContainsFunc(s.written, func(n *node) bool { return s.t.accepts(n, v, 0) })
}

// accepts counts in depth the references and unions that it has followed for this one value.
func (t *Type) accepts(n *node, v any, depth int) bool {
	switch {
	case n == nil || depth > deepest || doc.IsUnknown(v):
		return true
	case n.Ref != "":
		return t.accepts(t.target(n), v, depth+1)
	case !n.acceptsKind(v) || !n.acceptsScalar(v) || !t.acceptsList(n, v) || !t.acceptsObject(n, v):
		return false
	}
	passing := func(branches []*node) (count int) {
		for _, branch := range branches {
			if t.accepts(branch, v, depth+1) {
				count++
			}
		}
		return count
	}
	return passing(n.AllOf) == len(n.AllOf) && (n.AnyOf == nil || passing(n.AnyOf) > 0) && (n.OneOf == nil || passing(n.OneOf) == 1)
}

func (n *node) acceptsKind(v any) bool {
	kind := kindOf(v)
	return len(n.Types) == 0 || slices.Contains(n.Types, kind) || kind == "integer" && slices.Contains(n.Types, "number")
}

func (n *node) acceptsScalar(v any) bool {
	if whole, isWhole := v.(int64); isWhole {
		v = float64(whole) // as the schema's numbers are
	}
	equals := func(allowed any) bool { return fmt.Sprint(allowed) == fmt.Sprint(v) }
	if n.Enum != nil && !slices.ContainsFunc(n.Enum, equals) || n.Const != nil && !equals(n.Const) {
		return false
	}
	switch v := v.(type) {
	case string:
		return within(utf8.RuneCountInString(v), n.MinLength, n.MaxLength) && matches(n.Pattern, v)
	case float64:
		return (n.Minimum == nil || v >= *n.Minimum) && (n.Maximum == nil || v <= *n.Maximum)
	}
	return true
}

func (t *Type) acceptsList(n *node, v any) bool {
	items, isList := v.([]any)
	return !isList || within(len(items), n.MinItems, n.MaxItems) &&
		!slices.ContainsFunc(items, func(item any) bool { return !t.accepts(n.Items.node, item, 0) })
}

func (t *Type) acceptsObject(n *node, v any) bool {
	obj, isObject := v.(doc.Object)
	if !isObject {
		return true
	}
	for key, child := range obj {
		rule := n.Properties[key]
		for pattern, values := range n.PatternProperties {
			if rule == nil && matches(pattern, key) {
				rule = values
			}
		}
		if rule == nil && n.Additional.forbidden {
			return false
		} else if rule == nil {
			rule = n.Additional.node
		}
		if !t.accepts(rule, child, 0) {
			return false
		}
	}
	return within(len(obj), n.MinProperties, 0) && !slices.ContainsFunc(n.Required, func(name string) bool { return obj[name] == nil })
}

// within takes a most of 0 for no limit.
func within(n int, least, most float64) bool {
	return float64(n) >= least && (most == 0 || float64(n) <= most)
}

var patterns memo.Memo[string, *regexp.Regexp]

// matches lets any text pass a pattern that uses syntax which Java has and Go lacks.
func matches(pattern, text string) bool {
	compiled, _ := patterns.Get(pattern, func() (*regexp.Regexp, error) {
		compiled, _ := regexp.Compile(pattern)
		return compiled, nil
	})
	return compiled == nil || compiled.MatchString(text)
}
