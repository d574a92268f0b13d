package render

import (
	"tenon/internal/doc"
	"tenon/internal/kube/manifest"
)

// MergeValues lays a values file over values. Maps merge; lists and nulls replace.
func MergeValues(values doc.Object, file []manifest.Document) doc.Object {
	for _, d := range file {
		values = doc.Overlay(values, d.Object)
	}
	return values
}

// ForHelm returns a copy of the values with the numbers that templates expect: floats, unless integers is set.
func ForHelm(values doc.Object, integers bool) doc.Object {
	return doc.Rewrite(doc.Overlay(values, nil), func(v any) any {
		if n, isInteger := v.(int64); isInteger && !integers {
			return float64(n)
		}
		return v
	})
}
