package owners

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"tenon/internal/change/summary"
	"tenon/internal/doc"
	"tenon/internal/kube/field"
)

// widest is the length of the longest line that counts when the comments are lined up in a column.
const widest = 60

// WriteYAML prints the object with each field's owners in a comment beside it.
func (v View) WriteYAML(out io.Writer, colour bool) error {
	// The YAML encoder writes the comments, and they are lined up afterwards. Each starts with a random mark, so
	// that a # inside a value is not mistaken for one.
	mark := "# " + rand.Text()
	root, err := v.node(v.tree, mark, colour)
	if err != nil {
		return err
	}
	var encoded strings.Builder
	for _, manager := range slices.Sorted(maps.Keys(v.resources)) {
		r := v.resources[manager]
		encoded.WriteString(doc.Printable(fmt.Sprintf("# %s is %s, whose manager is %s", r.Title, r.URN, manager)) + "\n")
	}
	encoder := yaml.NewEncoder(&encoded)
	encoder.SetIndent(2)
	if err := encoder.Encode(root); err != nil {
		return err
	}

	column := 0
	for line := range strings.Lines(encoded.String()) {
		if text, _, found := strings.Cut(line, mark); found && utf8.RuneCountInString(text) <= widest {
			column = max(column, utf8.RuneCountInString(text))
		}
	}
	for line := range strings.Lines(encoded.String()) {
		if text, comment, found := strings.Cut(line, mark); found {
			line = fmt.Sprintf("%-*s # %s", column, text, comment)
		}
		if _, err := io.WriteString(out, line); err != nil {
			return err
		}
	}
	return nil
}

func (v View) node(n *field.Node, mark string, colour bool) (*yaml.Node, error) {
	if n.IsLeaf() {
		leaf := &yaml.Node{}
		if err := leaf.Encode(n.Value); err != nil {
			return nil, err
		}
		if label := v.label(n, colour); label != "" {
			leaf.LineComment = mark + label
		}
		return leaf, nil
	}
	parent := &yaml.Node{Kind: yaml.SequenceNode}
	children := n.Children()
	if doc.Map(n.Value) != nil {
		parent.Kind = yaml.MappingNode
		children = slices.SortedStableFunc(slices.Values(children), func(a, b *field.Node) int { return rank(a) - rank(b) })
	}
	for _, child := range children {
		value, err := v.node(child, mark, colour)
		if err != nil {
			return nil, err
		}
		if parent.Kind == yaml.MappingNode {
			key := &yaml.Node{}
			key.SetString(child.At[len(child.At)-1].Key)
			if len(value.Content) > 0 { // a list or map that is owned whole starts on the next line
				key.LineComment, value.LineComment = value.LineComment, ""
			}
			parent.Content = append(parent.Content, key)
		}
		parent.Content = append(parent.Content, value)
	}
	return parent, nil
}

// rank sorts first the fields that identify an object or a list item.
func rank(n *field.Node) int {
	if n.IsKey() || len(n.At) == 1 && slices.Contains([]string{"apiVersion", "kind", "metadata"}, n.At[0].Key) {
		return 0
	}
	return 1
}

// palette holds the ANSI colours that are readable on both dark and light backgrounds.
var palette = []summary.Colour{"36", "32", "35", "33", "34", "31"}

func (v View) label(n *field.Node, colour bool) string {
	var names []string
	for _, m := range v.owners.Of(n.Path) {
		shown := m
		shown.Name = cmp.Or(v.resources[m.Name].Title, m.Name)
		i := slices.IndexFunc(v.owners, func(e field.Entry) bool { return e.Name == m.Name })
		names = append(names, palette[i%len(palette)].Paint(colour, shown.String()))
	}
	return strings.Join(names, ", ")
}
