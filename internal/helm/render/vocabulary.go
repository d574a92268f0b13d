package render

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	chart "helm.sh/helm/v4/pkg/chart/v2"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
)

// A vocabulary holds the words that are known to be public: those in a chart's files, in the
// release's name, and in the values that are not secret. A word is a run of letters and digits.
type vocabulary map[string]bool

func vocabularyOf(c fetch.Chart, t Template) vocabulary {
	v := vocabulary{}
	v.addChart(c.Loaded)
	v.add(t.Name, t.Namespace, "default")
	v.add(textsIn(editAt(t.Values, t.SecretValues, func(any) any { return nil }), true)...)
	return v
}

// IsChartsOwn returns a test of whether all the words of a text are in the chart's files or among the given names.
func IsChartsOwn(c fetch.Chart, names ...string) func(text string) bool {
	v := vocabulary{}
	v.addChart(c.Loaded)
	v.add(names...)
	return v.covers
}

func (v vocabulary) addChart(c *chart.Chart) {
	v.add(c.Name(), c.Metadata.Version, c.Metadata.AppVersion, string(c.Schema))
	v.add(textsIn(c.Values, true)...)
	for _, file := range c.Templates {
		v.add(string(file.Data))
	}
	for _, dependency := range c.Metadata.Dependencies {
		v.add(dependency.Alias)
	}
	for _, dependency := range c.Dependencies() {
		v.addChart(dependency)
	}
}

func (v vocabulary) add(texts ...string) {
	for _, text := range texts {
		for word := range strings.FieldsFuncSeq(text, separatesWords) {
			v[word] = true
		}
	}
}

// covers reports whether a text has words, and all of them are public.
func (v vocabulary) covers(text string) bool {
	covered := false
	for word := range strings.FieldsFuncSeq(text, separatesWords) {
		if covered = v[word]; !covered {
			break
		}
	}
	return covered
}

func separatesWords(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// textsIn returns the strings and numbers in a document, and its keys if asked.
func textsIn(v any, withKeys bool) []string {
	var texts []string
	switch v := v.(type) {
	case doc.Object:
		for key, child := range v {
			if texts = append(texts, textsIn(child, withKeys)...); withKeys {
				texts = append(texts, key)
			}
		}
	case []any:
		for _, item := range v {
			texts = append(texts, textsIn(item, withKeys)...)
		}
	case float64:
		texts = append(texts, strconv.FormatFloat(v, 'f', -1, 64))
	case string, int64:
		texts = append(texts, fmt.Sprint(v))
	}
	return texts
}
