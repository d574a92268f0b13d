// Package textdiff shows how two texts differ, in few and short lines. It does no I/O.
package textdiff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"tenon/internal/doc"
)

// The bounds of a diff.
const (
	// maxLines bounds the whole diff, and maxRun the removed or added lines that stand together.
	maxLines, maxRun = 24, 8
	// maxWidth is how many characters of a line are shown, and lead how many of them come before its first difference.
	maxWidth, lead = 100, 30
)

const gap = "  ..."

// Lines returns the lines that were removed from before, each after "- ", and those that were added, each after "+ ".
// One unchanged line on either side, and any note of what is left out, comes after two spaces. A long line is cut
// around its difference, and every line is Printable. Equal texts give no lines.
func Lines(before, after string) []string {
	if before == after {
		return nil
	}
	var lines []string
	all := edits(before, after)
	for i, e := range all {
		shown := e.lines(i > 0 && len(all[i-1].kept) == 1, run)
		if len(lines)+len(shown) >= maxLines {
			rest := 0
			for _, e := range all[i:] {
				rest += len(e.removed) + len(e.added)
			}
			return append(lines, more(rest, "changed"))
		}
		lines = append(lines, shown...)
	}
	return lines
}

// All is Lines with every changed line, and none cut.
func All(before, after string) (lines []string) {
	if before == after {
		return nil
	}
	all := edits(before, after)
	for i, e := range all {
		lines = append(lines, e.lines(i > 0 && len(all[i-1].kept) == 1, whole)...)
	}
	return lines
}

func isEnded(text string) bool { return text == "" || strings.HasSuffix(text, "\n") }

func ended(text string) string {
	if text == "" {
		return ""
	}
	return text + "\n"
}

// An edit is some lines that were replaced, with the unchanged ones around them.
type edit struct {
	previous, removed, added, kept []string
	// afterGap is set if unchanged lines are left out between the last edit and this one.
	afterGap bool
}

// edits reads the library's unified diff.
func edits(before, after string) []edit {
	const header = 3
	// The library wants each line ended. If only one text ends its last line, that shows as an empty line.
	if !isEnded(before) || !isEnded(after) {
		before, after = ended(before), ended(after)
	}
	unified := strings.Split(string(diff.Diff("before", []byte(before), "after", []byte(after))), "\n")
	var all []edit
	var context []string
	for _, line := range unified[header : len(unified)-1] {
		if line[0] == ' ' {
			context = append(context, line[1:])
			if len(all) > 0 {
				all[len(all)-1].kept = context
			}
			continue
		}
		if line[0] == '@' {
			continue
		}
		if len(all) == 0 || len(context) > 0 {
			all = append(all, edit{previous: context[max(0, len(context)-1):], afterGap: len(all) > 0 && len(context) > 2})
			context = nil
		}
		if e := &all[len(all)-1]; line[0] == '-' {
			e.removed = append(e.removed, line[1:])
		} else {
			e.added = append(e.added, line[1:])
		}
	}
	return all
}

// lines spells the edit. previousShown says that the line before it already follows the last edit.
func (e edit) lines(previousShown bool, spell func(mark, verb string, side, other []string) []string) []string {
	var lines []string
	if e.afterGap {
		lines = append(lines, gap)
	}
	if len(e.previous) > 0 && !previousShown {
		lines = append(lines, "  "+cut(e.previous[0], e.previous[0]))
	}
	lines = slices.Concat(lines, spell("- ", "removed", e.removed, e.added), spell("+ ", "added", e.added, e.removed))
	if len(e.kept) > 0 {
		lines = append(lines, "  "+cut(e.kept[0], e.kept[0]))
	}
	return lines
}

// whole spells one side of an edit as it is.
func whole(mark, _ string, side, _ []string) (lines []string) {
	for _, line := range side {
		lines = append(lines, mark+doc.Printable(line))
	}
	return lines
}

// run spells one side of an edit. Each line is compared with the one in its place on the other side.
func run(mark, verb string, side, other []string) []string {
	var lines []string
	for i, line := range side {
		if i == maxRun {
			return append(lines, more(len(side)-i, verb))
		}
		peer := line
		if i < len(other) {
			peer = other[i]
		}
		lines = append(lines, mark+cut(line, peer))
	}
	return lines
}

func more(n int, verb string) string {
	if n == 1 {
		return gap + " 1 more line " + verb
	}
	return fmt.Sprintf("%s %d more lines %s", gap, n, verb)
}

// cut shortens a long line to the part in which it first differs from its peer, and the words that change after that.
func cut(line, peer string) string {
	text, other := []rune(doc.Printable(line)), []rune(doc.Printable(peer))
	same := 0
	for line != peer && same < min(len(text), len(other)) && text[same] == other[same] {
		same++
	}
	prefix, suffix := "", ""
	if max(len(text), len(other)) > maxWidth && same > maxWidth-lead {
		prefix, text = "...", text[same-lead:]
	}
	if len(text) > maxWidth {
		text, suffix = text[:maxWidth], "..."+laterChanges(string(text[maxWidth:]), string(other))
	}
	return prefix + string(text) + suffix
}

// laterChanges names what differs from the peer in the part of a line that is cut off.
func laterChanges(rest, peer string) string {
	if strings.HasSuffix(peer, rest) {
		return ""
	}
	split := func(text string) []string {
		return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" ,;", r) })
	}
	known := map[string]bool{}
	for _, word := range split(peer) {
		known[word] = true
	}
	words := split(rest)
	words = slices.DeleteFunc(words[min(1, len(words)):], func(word string) bool { return known[word] }) // the cut has split the first
	if changed := []rune(strings.Join(words, " ... ")); len(changed) > maxWidth {
		return " " + string(changed[:maxWidth]) + "... (more changes follow)"
	} else if len(changed) > 0 {
		return " " + string(changed) + " ..."
	}
	return " (more changes follow)"
}
