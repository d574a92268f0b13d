// Package summary puts plans into lines of text. It gives equal changes once, and fits them
// into a number of lines by showing less of the largest. It does no I/O.
package summary

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"tenon/internal/change"
	"tenon/internal/doc"
)

// A Writer makes the lines of one page.
type Writer struct {
	// Full has nothing left out.
	Full bool
	// Shortened is set once something has been left out. The page must then say so.
	Shortened bool
}

// An entry is one or more objects with the same changes.
type entry struct {
	mark  string
	names []string
	// short is its one line, and long its lines with all values.
	short string
	long  []string
	// isCut says that even long leaves out a part of some value.
	isCut bool
}

var marks = map[change.Action]string{change.Delete: "-", change.Replace: "±", change.Create: "+"}

// Changes has lines for the objects that come or go, and for the changed fields. It stays within about the given number of lines.
func (w *Writer) Changes(plans []change.Plan, room int) []string {
	var entries []*entry
	for _, action := range []change.Action{change.Delete, change.Replace, change.Create, change.Update} {
		for _, p := range plans {
			if p.Action == action && (action != change.Update || p.Fields == nil) {
				entries = append(entries, w.whole(p))
			}
		}
	}
	entries = append(entries, w.updates(plans)...)
	if !w.Full {
		entries = w.fold(entries, room*2/3)
	}
	expanded := w.expand(entries, room-len(entries))
	var lines []string
	for _, e := range entries {
		if expanded[e] {
			lines = append(lines, e.long...)
		} else {
			lines = append(lines, e.short)
		}
		w.Shortened = w.Shortened || e.isCut || !expanded[e]
	}
	return lines
}

// whole returns the entry of an object that comes or goes, or whose update names no field.
func (w *Writer) whole(p change.Plan) *entry {
	e := &entry{mark: cmp.Or(marks[p.Action], "~"), names: []string{p.Object}}
	e.short = e.mark + " " + doc.Printable(p.Object)
	e.long = []string{e.short}
	for _, f := range p.Fields {
		lines, isCut := w.field(f, p.Action == change.Create)
		e.long, e.isCut = append(e.long, indent(lines)...), e.isCut || isCut
	}
	if p.Action == change.Replace && len(p.Fields) > 0 {
		e.short += " " + pathsOf(p.Fields)
	}
	return e
}

// updates returns an entry for each set of objects that have changed fields in common.
func (w *Writer) updates(plans []change.Plan) (entries []*entry) {
	type shared struct {
		change.Field
		names []string
	}
	var all []*shared
	byText := map[string]*shared{}
	for _, p := range plans {
		for _, f := range p.Fields {
			if marks[p.Action] != "" {
				break
			}
			key := fmt.Sprintf("%#v", f)
			if byText[key] == nil {
				byText[key] = &shared{Field: f}
				all = append(all, byText[key])
			}
			if s := byText[key]; !slices.Contains(s.names, p.Object) {
				s.names = append(s.names, p.Object)
			}
		}
	}
	fields, byNames := map[*entry][]change.Field{}, map[string]*entry{}
	for _, s := range all {
		key := strings.Join(s.names, "\n")
		if byNames[key] == nil {
			byNames[key] = &entry{mark: "~", names: s.names}
			entries = append(entries, byNames[key])
		}
		fields[byNames[key]] = append(fields[byNames[key]], s.Field)
	}
	for _, e := range entries {
		w.fill(e, fields[e])
	}
	slices.SortStableFunc(entries, func(a, b *entry) int { return cmp.Compare(len(b.names), len(a.names)) })
	return entries
}

func (w *Writer) fill(e *entry, fields []change.Field) {
	title := "~ " + doc.Printable(e.names[0])
	if len(e.names) == 2 {
		title += " and " + doc.Printable(e.names[1])
	} else if len(e.names) > 2 {
		title, w.Shortened = fmt.Sprintf("%s and %d other objects", title, len(e.names)-1), !w.Full
	}
	e.short = title + " " + pathsOf(fields)
	for _, f := range fields {
		lines, isCut := w.field(f, false)
		lines[0] = title + " " + lines[0]
		e.long, e.isCut = append(e.long, lines...), e.isCut || isCut
	}
	if w.Full && len(e.names) > 2 {
		e.long = append(e.long, "    the other objects: "+w.Names(e.names[1:], 0))
	}
}

// fold gives the entries of the most numerous kinds one line a kind, until there are few enough.
func (w *Writer) fold(entries []*entry, most int) []*entry {
	groupOf := func(e *entry) string {
		if kind := kindOf(e.names[0]); !slices.ContainsFunc(e.names, func(name string) bool { return kindOf(name) != kind }) {
			return e.mark + " " + kind
		}
		return e.mark
	}
	groups := map[string][]*entry{}
	for _, e := range entries {
		groups[groupOf(e)] = append(groups[groupOf(e)], e)
	}
	largest := slices.SortedFunc(maps.Keys(groups), func(a, b string) int { return cmp.Or(cmp.Compare(len(groups[b]), len(groups[a])), cmp.Compare(a, b)) })
	for _, key := range largest {
		group := groups[key]
		if len(entries) <= most || len(group) == 1 {
			break
		}
		var names []string
		for _, e := range group {
			names = append(names, e.names...)
		}
		names = slices.Compact(slices.Sorted(slices.Values(names)))
		first := group[0]
		first.short, first.long = fmt.Sprintf("%s %s: %s", first.mark, Count(len(names), "object"), w.Names(names, 3)), nil
		entries = slices.DeleteFunc(entries, func(e *entry) bool { return slices.Contains(group[1:], e) })
	}
	return entries
}

// expand chooses the entries that are shown with their values. Those whose values fit whole come first, the
// shortest of them first. A new object is shown last, and only if it is small and there are few.
func (w *Writer) expand(entries []*entry, spare int) map[*entry]bool {
	const mostNew, mostCut = 3, 5
	const fits, cut, fresh = 0, 1, 2
	rank := func(e *entry) int {
		switch {
		case e.mark == marks[change.Create] && len(e.long) > 1:
			return fresh
		case e.isCut:
			return cut
		}
		return fits
	}
	size := func(e *entry) int { return len(strings.Join(e.long, "")) }
	total, shown, expanded := map[int]int{}, map[int]int{}, map[*entry]bool{}
	for _, e := range entries {
		total[rank(e)]++
	}
	for _, e := range slices.SortedStableFunc(slices.Values(entries), func(a, b *entry) int { return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(size(a), size(b))) }) {
		more := len(e.long) - 1
		isWanted := rank(e) == fits || rank(e) == cut && shown[cut] < mostCut || rank(e) == fresh && total[fresh] <= mostNew && !e.isCut
		if e.long != nil && (w.Full || isWanted && more <= max(spare, 0)) {
			expanded[e], spare = true, spare-more
			shown[rank(e)]++
		}
	}
	return expanded
}

func kindOf(name string) string {
	kind, _, _ := strings.Cut(name, " ")
	return kind
}

func indent(lines []string) []string {
	for i, line := range lines {
		lines[i] = "    " + line
	}
	return lines
}
