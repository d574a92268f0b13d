package drift

import (
	"fmt"
	"io"
	"strings"

	"tenon/internal/doc"
	"tenon/internal/kube/finding"
)

// The terminal's codes for the colours.
const bold, red, green, yellow, cyan, faint = "1", "31", "32", "33", "36", "2"

var (
	fateColours = map[finding.Fate]string{finding.Restored: yellow, finding.Conflicting: red, finding.Left: cyan, finding.Yielded: green}
	lineColours = map[byte]string{'-': red, '+': green, ' ': faint}
)

// WriteText writes the report for a terminal or a log.
func (r Report) WriteText(out io.Writer, coloured bool) error {
	var b strings.Builder
	paint := func(colour, text string) string {
		if !coloured {
			return text
		}
		return "\x1b[" + colour + "m" + text + "\x1b[0m"
	}
	row := func(colour string, word finding.Fate, text string) {
		fmt.Fprintf(&b, "  %s  %s\n", paint(colour, fmt.Sprintf("%-8s", word)), text)
	}
	const indent = "            "
	for _, o := range r.Objects {
		fmt.Fprintln(&b, paint(bold, r.title(o, doc.Printable)))
		if o.Event != nil {
			row(fateColours[o.Event.Action], o.Event.Action, doc.Printable(o.Event.Summary))
		}
		for _, f := range o.Fields {
			row(fateColours[f.Action], f.Action, f.line(doc.Printable))
			for _, line := range f.Diff {
				fmt.Fprintln(&b, indent+paint(lineColours[line[0]], line))
			}
		}
	}
	failures, omitted := r.failures()
	for _, f := range failures {
		fmt.Fprintln(&b, paint(bold, f.title(doc.Printable)))
		lines := strings.Split(f.reason, "\n")
		row(red, "not read", doc.Printable(lines[0]))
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
	fmt.Fprintln(&b, r.summary(func(text string) string { return paint(bold, text) }))
	_, err := io.WriteString(out, b.String())
	return err
}
