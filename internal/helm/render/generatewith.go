package render

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	chart "helm.sh/helm/v4/pkg/chart/v2"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
)

// With is Render with the generating functions answered by a source. The lookup function does not find the hidden objects.
func With(ctx context.Context, c fetch.Chart, t Template, source Source, hidden []manifest.Document) (Rendered, error) {
	set := setOf(hidden)
	t.Generate, t.disguise = source, func(_ object.Ref, found doc.Object) doc.Object {
		if set.has(found) {
			return doc.Object{}
		} else if items := doc.List(found, "items"); items != nil {
			found["items"] = slices.DeleteFunc(items, func(item any) bool { return set.has(doc.Map(item)) })
		}
		return found
	}
	return Render(ctx, c, t)
}

// has reports whether the set has a live object. A template may leave the namespace out.
func (s objectSet) has(live doc.Object) bool {
	ref := object.RefOf(live)
	return s[ref] != nil || s[object.Ref{GroupKind: ref.GroupKind, Name: ref.Name}] != nil
}

// markFiles has each template that makes output say when it begins and ends.
func markFiles(c *chart.Chart) {
	c.Templates = slices.Clone(c.Templates)
	for i, file := range c.Templates {
		if file != nil && !strings.HasPrefix(path.Base(file.Name), "_") {
			c.Templates[i] = &common.File{Name: file.Name, Data: slices.Concat([]byte(enterAction), file.Data, []byte(leaveAction))}
		}
	}
	for _, dependency := range c.Dependencies() {
		markFiles(dependency)
	}
}

var templateAction = regexp.MustCompile(`(?s)\{\{.*?\}\}`)

// HasAnyWord reports whether a template action has one of the words, in the chart or in the values. If none has,
// then no render uses a function or a field of that name.
func HasAnyWord(c fetch.Chart, t Template, words ...string) bool {
	mentions := func(text string) bool {
		if !slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) }) {
			return false
		}
		found := vocabulary{}
		found.add(templateAction.FindAllString(text, -1)...)
		return slices.ContainsFunc(words, found.covers)
	}
	inFile := func(file *common.File) bool { return file != nil && mentions(string(file.Data)) }
	var inChart func(*chart.Chart) bool
	inChart = func(c *chart.Chart) bool {
		return slices.ContainsFunc(c.Templates, inFile) || slices.ContainsFunc(c.Files, inFile) ||
			slices.ContainsFunc(textsIn(c.Values, false), mentions) || slices.ContainsFunc(c.Dependencies(), inChart)
	}
	return inChart(c.Loaded) || slices.ContainsFunc(textsIn(t.Values, false), mentions)
}

// All returns the objects and the hooks, without any List around them.
func (r Rendered) All() []manifest.Document { return manifest.Items(slices.Concat(r.Objects, r.Hooks)) }
