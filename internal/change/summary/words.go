package summary

import (
	"fmt"
	"slices"
	"strings"

	"tenon/internal/change"
	"tenon/internal/doc"
	"tenon/internal/kube/finding"
	"tenon/internal/textdiff"
)

// field returns a line with a field's path, and its values on that line or under it. isNew says that it is a field of a new object.
func (w *Writer) field(f change.Field, isNew bool) (lines []string, isCut bool) {
	title, remark := doc.Printable(f.Path), ""
	switch {
	case f.Replaces:
		remark = " (this needs the replacement)"
	case f.SetBy != "":
		remark = " (was set by " + doc.Printable(f.SetBy) + ")"
	}
	if !finding.IsLong(f.Old) && !finding.IsLong(f.New) {
		if isNew {
			return []string{title + ": " + spell(f.New)}, false
		}
		return []string{title + ": " + spell(f.Old) + " => " + spell(f.New) + remark}, false
	}
	before, after := finding.AsText(f.Old), finding.AsText(f.New)
	diff := textdiff.All(before, after)
	if !w.Full {
		short := textdiff.Lines(before, after)
		diff, isCut = short, !slices.Equal(short, diff)
	}
	return append([]string{title + ":" + remark}, indent(diff)...), isCut
}

func spell(v any) string {
	if text := doc.String(v); text == change.Secret || text == change.Unknown {
		return text
	}
	return doc.Printable(finding.Quote(v))
}

// pathsOf names the fields of a change whose values are left out.
func pathsOf(fields []change.Field) string {
	const most, longest = 2, 70
	var paths []string
	for _, f := range fields[:min(len(fields), most)] {
		path := []rune(doc.Printable(f.Path))
		if len(path) > longest {
			path = slices.Concat(path[:longest/2], []rune("..."), path[len(path)-longest/2:])
		}
		paths = append(paths, string(path))
	}
	if len(fields) > most {
		return "changes in " + strings.Join(paths, ", ") + " and " + Count(len(fields)-most, "more field")
	}
	return "changes in " + strings.Join(paths, ", ")
}

// Names lists the first few names and counts the rest. A full page has all.
func (w *Writer) Names(names []string, most int) string {
	if w.Full || len(names) <= most {
		return doc.Printable(strings.Join(names, ", "))
	}
	w.Shortened = true
	return doc.Printable(fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most))
}

// Notes has the plans' notes on a topic. Objects with the same note share a line, which names at most the given number.
func (w *Writer) Notes(plans []change.Plan, topic change.Topic, most int) (lines []string) {
	var notes []change.Note
	names := map[string][]string{}
	key := func(n change.Note) string { return fmt.Sprintf("%q %q", n.Text, n.Items) }
	for _, p := range plans {
		for _, n := range p.Notes {
			if n.Topic != topic || slices.Contains(names[key(n)], p.Object) {
				continue
			} else if names[key(n)] == nil {
				notes = append(notes, n)
			}
			names[key(n)] = append(names[key(n)], p.Object)
		}
	}
	for _, n := range notes {
		text := strings.Split(doc.PrintableLines(n.Text), "\n")
		if len(n.Items) > 0 {
			text[len(text)-1] += ": " + w.Names(n.Items, most)
		}
		lines = slices.Concat(lines, []string{w.Names(names[key(n)], most) + ": " + text[0]}, indent(text[1:]))
	}
	return lines
}

// Count gives a number with its noun.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
