package drift

import (
	"fmt"
	"io"
	"strings"

	"tenon/internal/change/summary"
	"tenon/internal/doc"
)

// WriteMarkdown writes the report for a pull request's comment. All text from a cluster or a program is set as code.
func (r Report) WriteMarkdown(out io.Writer) error {
	var lines []string
	for _, line := range r.stackLines(code) {
		lines = append(lines, "- "+line)
	}
	failures, omitted := r.failures()
	for _, f := range failures {
		lines = append(lines, "- **not read** "+f.title(code)+": "+code(strings.Join(strings.Fields(f.reason), " ")))
	}
	if omitted > 0 {
		lines = append(lines, fmt.Sprintf("- **not read** %d more", omitted))
	}
	for _, o := range r.Objects {
		lines = append(lines, "- "+r.title(o, code))
		if o.Event != nil {
			lines = append(lines, fmt.Sprintf("  - **%s** %s", o.Event.Action, code(o.Event.Summary)))
		}
		for _, f := range o.Fields {
			lines = append(lines, fmt.Sprintf("  - **%s** %s%s", f.Action, f.line(code), diffBlock(f.Diff)))
		}
	}
	var b strings.Builder
	fmt.Fprintf(&b, "%s\n\n", r.summary(func(text string) string { return "**" + text + "**" }))
	for _, line := range lines {
		if b.Len()+len(line) > summary.LongestComment {
			b.WriteString("\nThe rest is too long for a comment; `tenon drift` prints all of it.\n")
			break
		}
		b.WriteString(line + "\n")
	}
	_, err := io.WriteString(out, b.String())
	return err
}

// code returns a code span, in which Markdown obeys nothing.
func code(text string) string {
	text = doc.Printable(text)
	ticks := summary.Fence(text, 1)
	if len(ticks) > 1 || text == "" {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

// diffBlock returns the lines as a fenced block inside a field's list item.
func diffBlock(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	const newLine = "\n    "
	text := strings.Join(lines, newLine)
	ticks := summary.Fence(text, 3)
	return newLine + ticks + "diff" + newLine + text + newLine + ticks
}
