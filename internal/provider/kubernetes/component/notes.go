package component

import (
	"context"
	"strings"

	"tenon/internal/doc"
	"tenon/internal/helm/render"
	"tenon/internal/provider/kubernetes/chartinput"
)

// notesKey is where a Chart's note to its next construction says which NOTES.txt has been shown: a digest of the
// chart and its public values, followed by one of the masked text.
const notesKey = "notes"

// chartNotes is a Chart's NOTES.txt in one construction.
type chartNotes struct {
	// text is empty unless the notes are to be shown.
	text string
	// record goes under notesKey. It is nil if the chart has no notes, and unknown in the preview of a change.
	record any
}

// findNotes decides whether to show the notes: after an install, and after an upgrade that changes them.
func (c *construction) findNotes(ctx context.Context, r *rendering) error {
	if r.rendered.Notes(false) == "" || c.run.Settings.RenderTo != "" {
		return nil
	} else if err := c.loadHistory(ctx); err != nil {
		return err
	}
	source, shown := digestOf(r.chart.Checksum(), r.template.PublicValues(), r.template.Name, r.template.Namespace), doc.String(c.history.Note, notesKey)
	switch {
	case strings.HasPrefix(shown, source):
		c.notes.record = shown
	case c.preview:
		c.notes.record = doc.Unknown{}
	default:
		text := render.MaskedNotes(ctx, r.chart, r.template, r.rendered, false)
		text = c.redactor.Redact(chartinput.Redactor(render.SecretData(r.rendered.All()))(text))
		if c.notes.record = source + digestOf(text); !strings.HasSuffix(shown, digestOf(text)) {
			c.notes.text = text
		}
	}
	return nil
}
