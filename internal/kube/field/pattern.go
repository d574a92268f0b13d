package field

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/doc"
)

// A Pattern selects nodes. Its syntax is Pulumi's for property paths, with
// list items also chosen by their fields:
//
//	spec.replicas
//	containers[0].image            by position
//	containers[name=web].image     by key; several are joined with commas
//	containers[*].image            every item, or every key of a map
//	labels[app.kubernetes.io/name] a key with dots; it may be in double quotes
//	finalizers[=example.com/keep]  a member of a set
type Pattern struct {
	steps []patternStep
}

// A patternStep with no field set matches every child.
type patternStep struct {
	key    *string
	index  *int
	fields map[string]string // the fields that a list item must have; the name "" means the item itself
}

const (
	quoted = `"(?:[^"\\]|\\.)*"`
	pair   = `([^\]\[=,"]*)=(` + quoted + `|[^\]\[,"]*)`
)

var (
	bareStep    = regexp.MustCompile(`^[^.\[\]"]+`)
	bracketStep = regexp.MustCompile(`^\[(` + quoted + `|[^\]\[="]+)\]`)
	itemStep    = regexp.MustCompile(`^\[` + pair + `(?:,` + pair + `)*\]`)
	itemPair    = regexp.MustCompile(pair)
)

// ParsePattern reads a pattern. A leading dot, as the server prints, is allowed.
func ParsePattern(text string) (Pattern, error) {
	var p Pattern
	for rest := text; rest != ""; {
		afterDot, dotted := strings.CutPrefix(rest, ".")
		step, length := parseStep(afterDot, dotted || rest == text)
		if length == 0 {
			return Pattern{}, fmt.Errorf("path %q cannot be read from %q on; an example is spec.containers[name=web].image", text, rest)
		}
		p.steps, rest = append(p.steps, step), afterDot[length:]
	}
	if len(p.steps) == 0 {
		return Pattern{}, errors.New("a path cannot be empty")
	}
	return p, nil
}

// ParsePatterns reads several patterns, and stops at the first that it cannot.
func ParsePatterns(texts ...string) ([]Pattern, error) {
	patterns := make([]Pattern, len(texts))
	for i, text := range texts {
		var err error
		if patterns[i], err = ParsePattern(text); err != nil {
			return nil, err
		}
	}
	return patterns, nil
}

// MustParsePatterns is ParsePatterns for the tables in Tenon's own source.
func MustParsePatterns(texts ...string) []Pattern {
	patterns, err := ParsePatterns(texts...)
	if err != nil {
		panic(err)
	}
	return patterns
}

// parseStep returns the step that text starts with and its length, or length 0.
func parseStep(text string, allowBare bool) (patternStep, int) {
	named := func(key string) patternStep {
		if key == "*" {
			return patternStep{}
		}
		key = unquote(key)
		return patternStep{key: &key}
	}
	if match := bareStep.FindString(text); match != "" && allowBare {
		return named(match), len(match)
	}
	if match := bracketStep.FindStringSubmatch(text); match != nil {
		if index, err := strconv.Atoi(match[1]); err == nil {
			return patternStep{index: &index}, len(match[0])
		}
		return named(match[1]), len(match[0])
	}
	match := itemStep.FindString(text)
	step := patternStep{fields: map[string]string{}}
	for _, field := range itemPair.FindAllStringSubmatch(match, -1) {
		step.fields[field[1]] = unquote(field[2])
	}
	return step, len(match)
}

// unquote reads the escapes of a Go string. With any other, a backslash stands for itself.
func unquote(text string) string {
	if !strings.HasPrefix(text, `"`) {
		return text
	}
	if plain, err := strconv.Unquote(text); err == nil {
		return plain
	}
	return strings.NewReplacer(`\\`, `\`, `\"`, `"`).Replace(text[1 : len(text)-1])
}

// HasIndex reports whether the pattern picks some item by position.
func (p Pattern) HasIndex() bool {
	return slices.ContainsFunc(p.steps, func(s patternStep) bool { return s.index != nil })
}

// Select returns the nodes of a tree that the pattern names.
func (p Pattern) Select(root *Node) []*Node {
	nodes := []*Node{root}
	for _, step := range p.steps {
		var next []*Node
		for _, node := range nodes {
			for _, child := range node.Children() {
				if step.matches(child) {
					next = append(next, child)
				}
			}
		}
		nodes = next
	}
	return nodes
}

// Covers reports whether the pattern names the node or one of its ancestors.
func (p Pattern) Covers(n *Node) bool {
	if len(n.Path) < len(p.steps) {
		return false
	}
	for ; n.Parent != nil; n = n.Parent {
		if depth := len(n.Path); depth <= len(p.steps) && !p.steps[depth-1].matches(n) {
			return false
		}
	}
	return true
}

func (s patternStep) matches(n *Node) bool {
	step := n.At[len(n.At)-1]
	switch {
	case s.key != nil:
		return !step.IsIndex && step.Key == *s.key
	case s.index != nil:
		return step.IsIndex && step.Index == *s.index
	}
	for name, want := range s.fields {
		if have := n.itemField(name); !step.IsIndex || !isScalar(have) || fmt.Sprint(have) != want {
			return false
		}
	}
	return true
}

// itemField returns a list item's field. If the item lacks it, the result is the schema's default, which the
// server also uses in the item's key.
func (n *Node) itemField(name string) any {
	if name == "" {
		return n.Value
	}
	if v := doc.At(n.Value, name); v != nil {
		return v
	}
	declared, _ := n.shape.structField(name)
	return declared.Default
}

var (
	plainName    = regexp.MustCompile(`^[\w$-]+$`)
	plainBracket = regexp.MustCompile(`^[\w$./:@-]+$`)
)

// Spell writes a path as a pattern that selects just that path. It avoids
// quotes where it can, since users paste the result into strings.
func Spell(path fieldpath.Path) string {
	word := func(v any) string {
		text := fmt.Sprint(doc.Whole(v))
		if !plainBracket.MatchString(text) {
			return strconv.Quote(text)
		}
		return text
	}
	var b strings.Builder
	for _, element := range path {
		switch element, _ := unnumbered(element); {
		case element.FieldName != nil && plainName.MatchString(*element.FieldName):
			b.WriteString("." + *element.FieldName)
		case element.FieldName != nil:
			b.WriteString("[" + word(*element.FieldName) + "]")
		case element.Key != nil:
			pairs := make([]string, len(*element.Key))
			for i, key := range *element.Key {
				pairs[i] = key.Name + "=" + word(key.Value.Unstructured())
			}
			b.WriteString("[" + strings.Join(pairs, ",") + "]")
		case element.Value != nil:
			b.WriteString("[=" + word((*element.Value).Unstructured()) + "]")
		default:
			b.WriteString(element.String())
		}
	}
	return strings.TrimPrefix(b.String(), ".")
}
