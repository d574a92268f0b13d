package schema

import (
	"maps"
	"slices"

	"tenon/internal/doc"
)

// SpelledLike takes a document in the SDKs' names, and gives CloudFormation's
// back to each nested object that the program writes with those.
func (s Shape) SpelledLike(document, program doc.Object) doc.Object {
	return doc.Map(s.spelledLike(document, []any{program}))
}

// spelledLike takes all that the program has in this place, since a list's items may have moved.
func (s Shape) spelledLike(v any, written []any) any {
	if len(written) == 0 {
		return v
	}
	switch v := v.(type) {
	case doc.Object:
		if slices.ContainsFunc(written, s.hasModelNames) {
			return s.fromSDK(v, nil, new([]Misfit))
		}
		out := maps.Clone(v)
		for key, child := range v {
			if name, known := s.modelName(key, v); known {
				out[key] = s.Field(name).spelledLike(child, selectAll(written, func(w any) []any { return []any{doc.Map(w)[key]} }))
			}
		}
		return out
	case []any:
		items := selectAll(written, func(w any) []any { return doc.List(w) })
		return mapItems(v, func(item any) any { return s.Item().spelledLike(item, items) })
	}
	return v
}

// selectAll gathers what pick finds in each value, without nulls.
func selectAll(values []any, pick func(any) []any) []any {
	var found []any
	for _, v := range values {
		found = append(found, pick(v)...)
	}
	return slices.DeleteFunc(found, func(v any) bool { return v == nil })
}

func (s Shape) hasModelNames(v any) bool {
	obj := doc.Map(v)
	for key := range obj {
		if name, known := s.modelName(key, obj); known && s.SDKName(name) != key {
			return true
		}
	}
	return false
}
