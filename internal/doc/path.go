package doc

import (
	"slices"
	"strconv"
	"strings"
)

// A Step is a map's key or a list's index.
type Step struct {
	Key     string
	Index   int
	IsIndex bool
}

// A Path leads to a value in a document. Like Pulumi's property paths, it names list items by their index.
type Path []Step

// Keys returns the path that follows the given map keys.
func Keys(keys ...string) Path {
	p := make(Path, len(keys))
	for i, key := range keys {
		p[i] = Step{Key: key}
	}
	return p
}

// Key returns a new path, one map key longer.
func (p Path) Key(key string) Path { return append(slices.Clip(p), Step{Key: key}) }

// Index returns a new path, one list index longer.
func (p Path) Index(i int) Path { return append(slices.Clip(p), Step{Index: i, IsIndex: true}) }

// HasPrefix reports whether p is prefix or lies inside it.
func (p Path) HasPrefix(prefix Path) bool {
	return len(p) >= len(prefix) && slices.Equal(p[:len(prefix)], prefix)
}

// UpToList returns the part of the path before its first list index.
func (p Path) UpToList() Path {
	if i := slices.IndexFunc(p, func(s Step) bool { return s.IsIndex }); i >= 0 {
		return slices.Clip(p[:i])
	}
	return p
}

// Get returns the value at the path in v, or nil.
func (p Path) Get(v any) any {
	for _, step := range p {
		list, _ := v.([]any)
		switch {
		case !step.IsIndex:
			v = At(v, step.Key)
		case step.Index < len(list):
			v = list[step.Index]
		default:
			return nil
		}
	}
	return v
}

// Replace stores a value at a path in v. It does nothing unless the map or the list item is there to hold it.
func (p Path) Replace(v, value any) {
	switch parent, last := p[:len(p)-1].Get(v), p[len(p)-1]; {
	case last.IsIndex && last.Index < len(List(parent)):
		List(parent)[last.Index] = value
	case !last.IsIndex && Map(parent) != nil:
		Map(parent)[last.Key] = value
	}
}

// String writes the path in the syntax of Pulumi's property paths.
func (p Path) String() string {
	var b strings.Builder
	for i, step := range p {
		switch {
		case step.IsIndex:
			b.WriteString("[" + strconv.Itoa(step.Index) + "]")
		case step.Key == "" || strings.ContainsAny(step.Key, `."[]`):
			b.WriteString(`["` + strings.ReplaceAll(step.Key, `"`, `\"`) + `"]`)
		case i > 0:
			b.WriteString("." + step.Key)
		default:
			b.WriteString(step.Key)
		}
	}
	return b.String()
}

// Overlaps reports whether the path lies inside one of the others, or has one inside it.
func (p Path) Overlaps(others ...Path) bool {
	return slices.ContainsFunc(others, func(other Path) bool { return p.HasPrefix(other) || other.HasPrefix(p) })
}
