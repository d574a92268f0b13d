package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	yamlv3 "go.yaml.in/yaml/v3"

	"tenon/internal/doc"
)

// The limits on one file. A few bytes of YAML can describe a great many values, and each costs
// memory here, in Pulumi's engine and in the state. An alias counts as a copy of what it names.
const (
	// MaxSize is in bytes.
	MaxSize = 64 << 20
	// MaxValues counts maps, lists and scalars, but not keys.
	MaxValues = 1_000_000
	// MaxAliased counts those of the values that aliases add.
	MaxAliased = 100_000
	// MaxDepth counts the maps and lists around a value.
	MaxDepth = 200
)

// A LimitError says which limit a file is past, and what to do about it.
type LimitError string

func (e LimitError) Error() string { return string(e) }

// The error for each limit.
const (
	ErrTooLarge      LimitError = "it is larger than the limit of 64 MiB, counting each alias as a copy: split it, or use fewer aliases"
	ErrTooManyValues LimitError = "it has more than the limit of 1,000,000 values: split it"
	ErrTooDeep       LimitError = "it is nested deeper than the limit of 200 levels: flatten it, or pass that part as a string"
	ErrTooAliased    LimitError = "it has excessive aliasing: aliases may add up to the limit of 100,000 values, within the limit of 64 MiB, " +
		"and may make up 99% of a document at most. Use fewer aliases"
)

// IsPastLimit reports whether an error is, or wraps, a LimitError.
func IsPastLimit(err error) bool {
	_, is := errors.AsType[LimitError](err)
	return is
}

// Check refuses YAML or JSON that is past a limit, before a library that has no limits reads it.
// It leaves all other faults for that library to report, so the data may be any file.
func Check(name string, data []byte) error {
	if len(data) > MaxSize {
		return fmt.Errorf("%s: %w", name, ErrTooLarge)
	}
	text, err := toUTF8(data)
	if err != nil {
		text = data
	}
	var total tally
	for line, piece := range pieces(1, text) {
		if err := total.check(piece); err != nil {
			return fmt.Errorf("%s:%d: %w", name, line, err)
		}
	}
	return nil
}

// A tally is how much of each limit a file has used so far.
type tally struct{ size, values, aliased int }

func (t *tally) check(piece []byte) error {
	if hasTooManyMarks(piece) {
		return ErrTooManyValues
	}
	values, isJSON := parseJSON(piece)
	if !isJSON {
		return t.addYAML(piece)
	}
	return t.addValues(values)
}

// hasTooManyMarks counts the punctuation that can start a value. The parsers build a whole document
// in memory before anything can count it, so this rough count must come first. It also counts the
// punctuation inside strings, of which no object that Kubernetes can store has that much.
func hasTooManyMarks(text []byte) bool {
	marks := 0
	for i, c := range text {
		switch c {
		case ',', '[', '{':
			marks++
		case '-', ':', '?':
			if i+1 == len(text) || text[i+1] <= ' ' || text[i+1] > '~' { // a space or a line break, which may be one of Unicode's
				marks++
			}
		}
	}
	return marks > MaxValues
}

var anchor, alias = regexp.MustCompile(`&[\w-]+`), regexp.MustCompile(`\*[\w-]+`)

// mayHaveAliases reports whether some name stands after both & and *. Only then is a text worth parsing twice.
func mayHaveAliases(text []byte) bool {
	anchors := map[string]bool{}
	for _, name := range anchor.FindAll(text, -1) {
		anchors[string(name[1:])] = true
	}
	isUTF16 := bytes.IndexByte(text, 0) >= 0 // the parser reads that too
	return isUTF16 || len(anchors) > 0 && slices.ContainsFunc(alias.FindAll(text, -1), func(name []byte) bool { return anchors[string(name[1:])] })
}

// add counts one value that has the given text and lies inside depth maps and lists.
func (t *tally) add(text string, depth int) error {
	t.size, t.values = t.size+len(text), t.values+1
	switch {
	case depth > MaxDepth:
		return ErrTooDeep
	case t.size > MaxSize:
		return ErrTooLarge
	case t.values > MaxValues:
		return ErrTooManyValues
	}
	return nil
}

func (t *tally) addValues(documents []any) error {
	for _, v := range documents {
		if err := t.addValue(v, 0); err != nil {
			return err
		}
	}
	return nil
}

func (t *tally) addValue(v any, depth int) error {
	if err := t.add(doc.String(v), depth); err != nil {
		return err
	}
	for key, child := range doc.Map(v) {
		t.size += len(key)
		if err := t.addValue(child, depth+1); err != nil {
			return err
		}
	}
	for _, item := range doc.List(v) {
		if err := t.addValue(item, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// addYAML counts the parser's nodes, in which aliases are not yet expanded. It stops at a syntax error.
func (t *tally) addYAML(text []byte) error {
	for decoder := yamlv3.NewDecoder(bytes.NewReader(text)); ; {
		var root yamlv3.Node
		if err := decoder.Decode(&root); err != nil {
			return parsersLimit(err)
		}
		for _, node := range root.Content {
			if err := t.addNode(node, 0, false); err != nil {
				return err
			}
		}
	}
}

func (t *tally) addNode(node *yamlv3.Node, depth int, aliased bool) error {
	if node.Kind == yamlv3.AliasNode {
		node, aliased = node.Alias, true
	}
	if aliased {
		if t.aliased++; t.aliased > MaxAliased {
			return ErrTooAliased
		}
	}
	if err := t.add(node.Value, depth); err != nil {
		return err
	}
	for i, child := range node.Content {
		if isKey := node.Kind == yamlv3.MappingNode && i%2 == 0; isKey && child.Kind == yamlv3.ScalarNode {
			t.size += len(child.Value)
		} else if err := t.addNode(child, depth+1, aliased); err != nil {
			return err
		}
	}
	return nil
}

// parsersLimit returns our error for a limit of the YAML parsers' own, and nil for their other errors.
func parsersLimit(err error) error {
	switch {
	case strings.Contains(err.Error(), "exceeded max depth"):
		return ErrTooDeep
	case strings.Contains(err.Error(), "excessive aliasing"):
		return ErrTooAliased
	}
	return nil
}
