package drift

import (
	"fmt"
	"io"
	"strings"

	"tenon/internal/kube/plan"
	"tenon/internal/textdiff"
)

// The terminal's codes for the colours.
const bold, red, green, yellow, cyan, faint = "1", "31", "32", "33", "36", "2"

var (
	fateColours = map[plan.Fate]string{plan.Restored: yellow, plan.Conflicting: red, plan.Left: cyan, plan.Yielded: green}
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
	row := func(colour string, word plan.Fate, text string) {
		fmt.Fprintf(&b, "  %s  %s\n", paint(colour, fmt.Sprintf("%-8s", word)), text)
	}
	const indent = "            "
	for _, o := range r.Objects {
		fmt.Fprintln(&b, paint(bold, o.title(textdiff.Printable)))
		if o.Event != nil {
			row(fateColours[o.Event.Action], o.Event.Action, textdiff.Printable(o.Event.Summary))
		}
		for _, f := range o.Fields {
			row(fateColours[f.Action], f.Action, f.line(textdiff.Printable))
			for _, line := range f.Diff {
				fmt.Fprintln(&b, indent+paint(lineColours[line[0]], line))
			}
		}
	}
	failures, omitted := r.failures()
	for _, f := range failures {
		fmt.Fprintln(&b, paint(bold, f.title(textdiff.Printable)))
		lines := strings.Split(f.reason, "\n")
		row(red, "not read", textdiff.Printable(lines[0]))
		for _, line := range lines[1:] {
			fmt.Fprintln(&b, indent+textdiff.Printable(line))
		}
	}
	if omitted > 0 {
		fmt.Fprintf(&b, "%d more could not be read; -o json lists all.\n", omitted)
	}
	if b.Len() > 0 {
		b.WriteString("\n")
	}
	fmt.Fprintln(&b, strings.Join(append([]string{paint(bold, r.verdict())}, r.outlook()...), " "))
	_, err := io.WriteString(out, b.String())
	return err
}
