package drift

import (
	"fmt"
	"io"
	"strings"

	"tenon/internal/change/summary"
	"tenon/internal/doc"
	"tenon/internal/kube/finding"
)

var (
	fateColours = map[finding.Fate]summary.Colour{finding.Restored: summary.Yellow, finding.Conflicting: summary.Red, finding.Left: summary.Cyan, finding.Yielded: summary.Green}
	lineColours = map[byte]summary.Colour{'-': summary.Red, '+': summary.Green, ' ': summary.Faint}
)

// WriteText writes the report for a terminal or a log.
func (r Report) WriteText(out io.Writer, coloured bool) error {
	var b strings.Builder
	bold := func(text string) string { return summary.Bold.Paint(coloured, text) }
	row := func(colour summary.Colour, word finding.Fate, text string) {
		fmt.Fprintf(&b, "  %s  %s\n", colour.Paint(coloured, fmt.Sprintf("%-8s", word)), text)
	}
	const indent = "            "
	for _, o := range r.Objects {
		fmt.Fprintln(&b, bold(r.title(o, doc.Printable)))
		if o.Event != nil {
			row(fateColours[o.Event.Action], o.Event.Action, doc.Printable(o.Event.Summary))
		}
		for _, f := range o.Fields {
			row(fateColours[f.Action], f.Action, f.line(doc.Printable))
			for _, line := range f.Diff {
				fmt.Fprintln(&b, indent+lineColours[line[0]].Paint(coloured, line))
			}
		}
	}
	failures, omitted := r.failures()
	for _, f := range failures {
		fmt.Fprintln(&b, bold(f.title(doc.Printable)))
		lines := strings.Split(f.reason, "\n")
		row(summary.Red, "not read", doc.Printable(lines[0]))
		for _, line := range lines[1:] {
			fmt.Fprintln(&b, indent+doc.Printable(line))
		}
	}
	if omitted > 0 {
		fmt.Fprintf(&b, "%d more could not be read; -o json lists all.\n", omitted)
	}
	if b.Len() > 0 {
		b.WriteString("\n")
	}
	for _, line := range r.stackLines(doc.Printable) {
		fmt.Fprintln(&b, line)
	}
	fmt.Fprintln(&b, r.summary(bold))
	_, err := io.WriteString(out, b.String())
	return err
}
