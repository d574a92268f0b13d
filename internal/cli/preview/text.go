package preview

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"tenon/internal/change"
	"tenon/internal/change/summary"
	"tenon/internal/doc"
)

// A section is a heading with its lines.
type section struct {
	title string
	// isGrave says that it makes the update dangerous.
	isGrave bool
	lines   []string
}

// The bounds of a page that is not full.
const (
	// room is the lines that the page aims at. Each list of changes may take leastRoom, whatever the rest needs.
	room, leastRoom = 120, 60
	// mostNames is how many objects a line names, and mostGraveNames is that for a loss or a restart.
	mostNames, mostGraveNames = 3, 20
)

// sections returns those that have lines, worst first, and the sentences that sum them up.
func (p Page) sections(full bool) ([]section, string) {
	w := &summary.Writer{Full: full}
	var replaced, overwritten, rest []change.Plan
	for _, c := range p.Changes {
		if c.Action == change.Replace {
			replaced = append(replaced, c)
			continue
		}
		theirs := change.Plan{Object: c.Object, Fields: slices.DeleteFunc(slices.Clone(c.Fields), func(f change.Field) bool { return !f.Overwrites })}
		c.Fields = slices.DeleteFunc(slices.Clone(c.Fields), overwrites)
		overwritten, rest = append(overwritten, theirs), append(rest, c)
	}
	warnings := slices.Concat(linesOf(p.Warnings), w.Notes(p.Changes, change.Warning, mostNames))
	if more := len(warnings) - leastRoom; more > 0 && !full {
		warnings, w.Shortened = append(warnings[:leastRoom], "... and "+summary.Count(more, "more line")), true
	}
	all := []section{
		{"Data that will be lost", true, w.Notes(p.Changes, change.DataLoss, mostGraveNames)},
		{"Refusals", true, w.Notes(p.Changes, change.Refusal, mostNames)},
		{"Errors", true, linesOf(p.Errors)},
		{"Replacements", true, slices.Concat(w.Changes(replaced, leastRoom), w.Notes(replaced, change.Info, mostNames))},
		{"Pods that will restart", false, w.Notes(p.Changes, change.Restart, mostGraveNames)},
		{"Others' changes that will be overwritten", true, w.Changes(overwritten, leastRoom)},
		{"Warnings", false, warnings},
	}
	unwritten, notes := p.unwritten(w), w.Notes(rest, change.Info, mostNames)
	spare := room - len(unwritten) - len(notes)
	for _, s := range all {
		spare -= len(s.lines)
	}
	all = append(all, section{"Changes", false, slices.Concat(unwritten, w.Changes(rest, max(spare, leastRoom)), notes)})
	verdict := p.verdict()
	if w.Shortened {
		verdict += " Some names and values are left out: `tenon preview --full` shows all."
	}
	return slices.DeleteFunc(all, func(s section) bool { return len(s.lines) == 0 }), verdict
}

func linesOf(texts []string) (lines []string) {
	for _, text := range texts {
		lines = append(lines, strings.Split(doc.PrintableLines(text), "\n")...)
	}
	return lines
}

// unwritten has a line for each of the actions that need not change an object.
func (p Page) unwritten(w *summary.Writer) (lines []string) {
	if adopted := p.with(change.Adopt); adopted != nil {
		fields := 0
		for _, c := range adopted {
			fields += len(c.Fields)
		}
		lines = append(lines, fmt.Sprintf("= %s adopted, with %s changed: %s", summary.Count(len(adopted), "object"), summary.Count(fields, "field"), w.Names(names(adopted), mostNames)))
	}
	if left := p.with(change.Forget); left != nil {
		lines = append(lines, fmt.Sprintf("= %s out of the stack, but not deleted: %s", summary.Count(len(left), "object"), w.Names(names(left), mostGraveNames)))
	}
	if recorded := p.with(change.None); recorded != nil {
		lines = append(lines, fmt.Sprintf("= %s changed only in Pulumi's state: %s", summary.Count(len(recorded), "resource"), w.Names(slices.Compact(names(recorded)), mostNames)))
	}
	return lines
}

func (p Page) with(action change.Action) (plans []change.Plan) {
	for _, c := range p.Changes {
		if c.Action == action {
			plans = append(plans, c)
		}
	}
	return plans
}

func names(plans []change.Plan) (all []string) {
	for _, p := range plans {
		all = append(all, p.Object)
	}
	return all
}

// verdict is the page in a sentence or two.
func (p Page) verdict() string {
	var counts []string
	for _, action := range []change.Action{change.Create, change.Adopt, change.Update, change.Replace, change.Delete, change.Forget} {
		if n := len(p.with(action)); n > 0 {
			counts = append(counts, fmt.Sprintf("%d to %s", n, action))
		}
	}
	totals := strings.Join(counts, ", ") + "."
	switch {
	case p.Verdict == Failed:
		return "The preview failed, so this page may not have all the changes."
	case p.Verdict == Unchanged:
		return "No change."
	case p.Incomplete:
		return "Refused: the preview stopped at a refusal, so this page may not have all the changes."
	case p.Verdict == Refused:
		return "Refused: " + totals + " The run would fail at a refusal, after making some of the other changes."
	case p.Verdict == Dangerous:
		return "Danger: " + totals
	case counts == nil:
		return "No object changes, but Pulumi's state does."
	}
	return "Changes: " + totals
}

var lineColours = map[string]summary.Colour{"-": summary.Red, "+": summary.Green, "±": summary.Yellow}

// WriteText writes the page for a terminal or a log.
func (p Page) WriteText(out io.Writer, full, coloured bool) error {
	var b strings.Builder
	sections, verdict := p.sections(full)
	for _, s := range sections {
		colour := summary.Bold
		if s.isGrave {
			colour += ";" + summary.Red
		}
		fmt.Fprintln(&b, colour.Paint(coloured, s.title))
		for _, line := range s.lines {
			mark, _, _ := strings.Cut(strings.TrimSpace(line), " ")
			fmt.Fprintln(&b, "  "+lineColours[mark].Paint(coloured, line))
		}
		b.WriteString("\n")
	}
	fmt.Fprintln(&b, summary.Bold.Paint(coloured, verdict))
	_, err := io.WriteString(out, b.String())
	return err
}

// WriteMarkdown writes the page for a pull request's comment. All text from a cluster or a program is set as code. A full page may not fit.
func (p Page) WriteMarkdown(out io.Writer, full bool) error {
	var b strings.Builder
	sections, verdict := p.sections(full)
	fmt.Fprintf(&b, "**%s**\n", verdict)
	for i, s := range sections {
		// Each section leaves the later ones some room, so that none goes unmentioned.
		const least = 1000
		lines, spare := s.lines, summary.LongestComment-b.Len()-least*(len(sections)-i)
		for j, line := range lines {
			if spare -= len(line) + 1; spare < 0 && !full {
				lines = append(lines[:j:j], fmt.Sprintf("... %s do not fit a comment: `tenon preview` prints them", summary.Count(len(lines)-j, "more line")))
				break
			}
		}
		text := strings.Join(lines, "\n")
		fence := summary.Fence(text, 3)
		fmt.Fprintf(&b, "\n#### %s\n%sdiff\n%s\n%s\n", s.title, fence, text, fence)
	}
	_, err := io.WriteString(out, b.String())
	return err
}
