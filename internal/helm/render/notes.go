package render

import (
	"context"
	"maps"
	"slices"
	"strings"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
)

// Notes returns what a chart's NOTES.txt has rendered to, and with subcharts theirs too. It can hold secrets.
func (r Rendered) Notes(subcharts bool) string {
	var texts []string
	for _, file := range slices.Sorted(maps.Keys(r.Files)) {
		isCharts := strings.Count(file, "/") == 2 // CHART/templates/NOTES.txt
		if text := strings.TrimSpace(r.Files[file]); isNotes(file) && text != "" && (subcharts || isCharts) {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n\n")
}

// MaskedNotes is Notes with each word masked that depends on a secret value, a generated one or a Secret on the cluster.
// A word is kept if a trial has it too. If the trial fails, only the chart's own words are kept.
// The caller must still mask the data of the chart's Secrets.
func MaskedNotes(ctx context.Context, c fetch.Chart, t Template, rendered Rendered, subcharts bool) string {
	public := vocabularyOf(c, t)
	t.Generate, t.CRDs, t.PostRenderer = nil, false, PostRenderer{}
	trial, _ := Render(ctx, c, t.withSecretsChanged(sameShape, public, setOf(rendered.Objects))) // its error could quote a secret
	shared := strings.Fields(trial.Notes(subcharts))
	return nonSpace.ReplaceAllStringFunc(rendered.Notes(subcharts), func(word string) string {
		if slices.Contains(shared, word) || shared == nil && public.covers(word) {
			return word
		}
		return mask
	})
}

// NotesTitle comes before a chart's notes in a message.
const NotesTitle = "the chart's notes:\n"

// PublicValues returns the values with a null in place of each secret one.
func (t Template) PublicValues() doc.Object {
	return doc.Map(editAt(t.Values, t.SecretValues, func(any) any { return nil }))
}
