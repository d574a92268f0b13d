package release

import (
	"slices"
	"strings"

	"tenon/internal/helm/render"
)

// showNotes shows the chart's NOTES.txt after an install, and after an upgrade that changes it.
func (w *writer) showNotes() {
	d, subcharts := w.draft, w.Options.SubchartNotes
	notes := d.rendered.Notes(subcharts)
	wasShown := w.last.Exists() && w.last.IsDeployed() && slices.Equal(sortedWords(notes), sortedWords(w.last.record.Info.Notes))
	if notes != "" && !wasShown {
		w.Report.Info(render.NotesTitle + render.MaskedNotes(w.ctx, d.chart, d.template, d.rendered, subcharts))
	}
}

// sortedWords lets notes be compared though Helm joins those of subcharts in no fixed order.
func sortedWords(text string) []string { return slices.Sorted(strings.FieldsSeq(text)) }
