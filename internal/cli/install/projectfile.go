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
	// unended says that the file's last line has no line ending. It has one in lines.
	unended bool
	content doc.Object
	// Each of these nodes is nil if the file does not have it.
	pluginsKey, plugins, providersKey, providers *yaml.Node
}

func parseProject(text []byte) (projectFile, error) {
	f := projectFile{lines: slices.Collect(strings.Lines(string(text))), newline: "\n"}
	if bytes.Contains(text, []byte("\r\n")) {
		f.newline = "\r\n"
	}
	if f.unended = len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")); f.unended {
		f.lines[len(f.lines)-1] += f.newline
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

// folderOf returns the folder of Tenon's that the provider's entry names, or "" if it has no such entry.
func (f projectFile) folderOf(provider string) string {
	if i := f.indexOf(provider); i >= 0 {
		if folder := path.Clean(doc.String(f.entries()[i], "path")); folder == pluginPath || folder == LauncherFolder {
			return folder
		}
	}
	return ""
}

// using returns the providers whose entries name the folder.
func (f projectFile) using(folder string) Providers {
	return slices.DeleteFunc(slices.Clone(All), func(provider string) bool { return f.folderOf(provider) != folder })
}

// When an entry's folder is missing, Pulumi stops with an error that has the entry's name and its path, and nothing
// else. So the first entry for pluginPath has a name that is no provider's, and that says what to do.
const hint = "run-tenon-install-to-make-this-folder"

func entryLine(provider, folder string) string {
	comment := "`tenon install` makes this folder"
	switch {
	case provider == hint:
		comment = "Pulumi's error shows this name if the folder is missing"
	case folder == LauncherFolder:
		comment = "starts the Tenon that " + lockName + " pins"
	}
	return fmt.Sprintf("- {name: %s, path: %s} # %s", provider, folder, comment)
}

// addProvider makes the provider's entry name one of Tenon's folders.
func addProvider(text []byte, provider, folder string) ([]byte, error) {
	f, err := parseProject(text)
	if err != nil {
		return nil, err
	}
	switch current := f.folderOf(provider); {
	case current == folder:
		return text, nil
	case current != "":
		return f.redirect(provider, current, folder)
	case f.indexOf(provider) >= 0:
		return nil, fmt.Errorf("plugins.providers already has an entry for %s: remove it first", provider)
	}

	indent := func(n *yaml.Node) string { return strings.Repeat(" ", n.Column-1) }
	entry := entryLine(provider, folder)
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
	want := slices.Insert(f.entries(), 0, any(doc.Object{"name": provider, "path": folder}))
	if edited, ok := f.verified(want); ok {
		return edited, nil
	}
	return nil, fmt.Errorf("it is written in a style that Tenon cannot edit safely. Add this to plugins.providers "+
		"yourself, then run the command again:\n  {\"name\": %q, \"path\": %q}", provider, folder)
}

// redirect changes the path of an entry where it stands.
func (f projectFile) redirect(provider, from, to string) ([]byte, error) {
	i, want := f.indexOf(provider), doc.List(doc.Clone(f.content), "plugins", "providers")
	if entry, isMap := want[i].(doc.Object); isMap && f.providers != nil && i < len(f.providers.Content) {
		entry["path"] = to
		if _, value := child(f.providers.Content[i], "path"); value != nil && value.Line <= len(f.lines) {
			line := []rune(strings.Replace(f.lines[value.Line-1], entryLine(provider, from), entryLine(provider, to), 1))
			column := min(value.Column-1, len(line))
			if string(line) == f.lines[value.Line-1] {
				line = append(line[:column], []rune(strings.Replace(string(line[column:]), value.Value, to, 1))...)
			}
			f.lines[value.Line-1] = string(line)
		}
	}
	if edited, ok := f.verified(want); ok && !reflect.DeepEqual(want, f.entries()) {
		return edited, nil
	}
	return nil, fmt.Errorf("it is written in a style that Tenon cannot edit safely. Change the path of %s in "+
		"plugins.providers to %s yourself, then run the command again", provider, to)
}

func removeProvider(text []byte, provider string) ([]byte, error) {
	f, err := parseProject(text)
	if err != nil {
		return nil, err
	}
	i := f.indexOf(provider)
	if f.folderOf(provider) == "" {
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
	f.lines = slices.Insert(f.lines, after, strings.Join(lines, f.newline)+f.newline)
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
	if f.unended {
		text = bytes.TrimSuffix(text, []byte(f.newline))
	}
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

// placeHint puts the hint before the other entries if any of them names pluginPath, and otherwise removes it.
func placeHint(text []byte) ([]byte, error) {
	f, err := parseProject(text)
	if err != nil {
		return nil, err
	}
	if text, err = removeProvider(text, hint); err != nil || len(f.using(pluginPath)) == 0 {
		return text, err
	}
	if hinted, err := addProvider(text, hint, pluginPath); err == nil {
		return hinted, nil
	}
	return text, nil // a file in JSON or flow style does without
}
