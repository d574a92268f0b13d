package packing

import (
	"cmp"
	"slices"
	"strings"

	"tenon/internal/doc"
)

// Summary says in a few lines how one schema differs from another, by the fields of the custom resource.
func Summary(old, now any) string {
	var added, removed, changed []string
	for _, d := range doc.Compare(old, now) {
		switch name, isWhole := fieldAt(d.At); {
		case isWhole && d.Added:
			added = append(added, name)
		case isWhole && d.Removed:
			removed = append(removed, name)
		case isWhole || d.At[len(d.At)-1].Key != "description":
			changed = append(changed, name)
		}
	}
	var lines []string
	for _, part := range []struct {
		verb  string
		names []string
	}{{"loses", removed}, {"gains", added}, {"has other rules for", changed}} {
		slices.Sort(part.names)
		if names := doc.FirstFew(slices.Compact(part.names), 10); len(names) > 0 {
			lines = append(lines, part.verb+" "+strings.Join(names, ", "))
		}
	}
	return cmp.Or(strings.Join(lines, "\n  "), "has other descriptions")
}

// fieldAt names the field that a position in a schema describes, and reports whether the position is that field's whole schema.
func fieldAt(at doc.Path) (name string, isWhole bool) {
	for len(at) > 0 {
		switch {
		case at[0].Key == "properties" && len(at) > 1:
			name, at = name+"."+at[1].Key, at[2:]
		case at[0].Key == "items" && len(at) > 1:
			name, at = name+"[]", at[1:]
		default:
			return cmp.Or(strings.TrimPrefix(name, "."), "the object"), false
		}
	}
	return strings.TrimPrefix(name, "."), true
}
