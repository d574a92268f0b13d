package install

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"tenon/internal/doc"
)

// A project file may hold a whole YAML program, so it is edited by lines and
// never re-encoded. Each edit is then parsed to check that it did only what it should.

// A projectFile is the text of Pulumi.yaml, with the nodes that lead to plugins.providers.
type projectFile struct {
	lines   []string // each with its line ending
	newline string
	content doc.Object
	// Each of these nodes is nil if the file does not have it.
	pluginsKey, plugins, providersKey, providers *yaml.Node
}

func parseProject(text []byte) (projectFile, error) {
	f := projectFile{lines: slices.Collect(strings.Lines(string(text))), newline: "\n"}
	if bytes.Contains(text, []byte("\r\n")) {
		f.newline = "\r\n"
	}
	var root yaml.Node
	if err := yaml.Unmarshal(text, &root); err != nil {
		return f, err
	}
	if len(root.Content) == 0 || root.Decode(&f.content) != nil || f.content == nil {
		return f, errors.New("it is not a Pulumi project: it should be a map with a name and a runtime")
	}
	f.pluginsKey, f.plugins = child(root.Content[0], "plugins")
	f.providersKey, f.providers = child(f.plugins, "providers")
	return f, nil
}

func child(parent *yaml.Node, name string) (key, value *yaml.Node) {
	for i := 0; parent != nil && parent.Kind == yaml.MappingNode && i < len(parent.Content); i += 2 {
		if parent.Content[i].Value == name {
			return parent.Content[i], parent.Content[i+1]
		}
	}
	return nil, nil
}

func (f projectFile) entries() []any { return doc.List(f.content, "plugins", "providers") }

func (f projectFile) indexOf(provider string) int {
	return slices.IndexFunc(f.entries(), func(entry any) bool { return doc.String(entry, "name") == provider })
}

func (f projectFile) isOurs(i int) bool {
	return path.Clean(doc.String(f.entries()[i], "path")) == pluginPath
}

func entryLine(provider string) string {
	return fmt.Sprintf("- {name: %s, path: %s} # `tenon install` makes this folder", provider, pluginPath)
}

func addProvider(text []byte, provider string) ([]byte, error) {
	f, err := parseProject(text)
	if err != nil {
		return nil, err
	}
	if i := f.indexOf(provider); i >= 0 && f.isOurs(i) {
		return text, nil
	} else if i >= 0 {
		return nil, fmt.Errorf("plugins.providers already has an entry for %s: remove it first", provider)
	}

	indent := func(n *yaml.Node) string { return strings.Repeat(" ", n.Column-1) }
	entry := entryLine(provider)
	switch {
	case f.plugins == nil:
		f.insert(len(f.lines), "plugins:", "  providers:", "    "+entry)
	case f.providers == nil && len(f.plugins.Content) > 0:
		f.insert(f.pluginsKey.Line, indent(f.plugins)+"providers:", indent(f.plugins)+"  "+entry)
	case f.providers == nil:
		f.insert(f.pluginsKey.Line, "  providers:", "    "+entry)
	case len(f.providers.Content) > 0:
		f.insert(f.providersKey.Line, indent(f.providers)+entry)
	default:
		f.insert(f.providersKey.Line, indent(f.providersKey)+"  "+entry)
	}
	want := slices.Insert(f.entries(), 0, any(doc.Object{"name": provider, "path": pluginPath}))
	if edited, ok := f.verified(want); ok {
		return edited, nil
	}
	return nil, fmt.Errorf("it is written in a style that Tenon cannot edit safely. Add this to plugins.providers "+
		"yourself, then run `tenon install` again:\n  {\"name\": %q, \"path\": %q}", provider, pluginPath)
}

func removeProvider(text []byte, provider string) ([]byte, error) {
	f, err := parseProject(text)
	if err != nil {
		return nil, err
	}
	i := f.indexOf(provider)
	if i < 0 || !f.isOurs(i) {
		return text, nil
	}
	if f.providers != nil && i < len(f.providers.Content) {
		f.blank(f.providers.Content[i])
		if len(f.providers.Content) == 1 {
			f.blank(f.providersKey)
			if len(f.plugins.Content) == 2 {
				f.blank(f.pluginsKey)
			}
		}
	}
	if edited, ok := f.verified(slices.Delete(slices.Clone(f.entries()), i, i+1)); ok {
		return edited, nil
	}
	return nil, fmt.Errorf("it is written in a style that Tenon cannot edit safely. Remove the entry for %s from "+
		"plugins.providers yourself, then run `tenon uninstall` again", provider)
}

// insert adds lines after the line with the given number, counting from 1.
func (f *projectFile) insert(after int, lines ...string) {
	after = min(after, len(f.lines))
	added := strings.Join(lines, f.newline) + f.newline
	if !strings.HasSuffix(f.lines[after-1], "\n") {
		added = f.newline + added
	}
	f.lines = slices.Insert(f.lines, after, added)
}

// blank removes the lines that hold a node and its children. The other lines keep their numbers.
func (f *projectFile) blank(n *yaml.Node) {
	if n.Line <= len(f.lines) {
		f.lines[n.Line-1] = ""
	}
	for _, inner := range n.Content {
		f.blank(inner)
	}
}

// verified returns the edited text, and reports whether it parses to the original content with only
// plugins.providers changed, to the given list.
func (f projectFile) verified(providers []any) ([]byte, bool) {
	text := []byte(strings.Join(f.lines, ""))
	edited, err := parseProject(text)
	if err != nil {
		return nil, false
	}
	want := doc.Clone(f.content)
	if doc.Set(want, providers, "plugins", "providers"); len(providers) == 0 {
		doc.Delete(want, "plugins", "providers")
	}
	return text, reflect.DeepEqual(want, edited.content)
}
