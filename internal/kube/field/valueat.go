package field

import (
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v6/value"

	"tenon/internal/doc"
)

// ValueAt returns what a document from the server has at a path of its managedFields, or nil. It needs no schema.
func ValueAt(v any, path fieldpath.Path) any {
	for _, step := range path {
		if step.FieldName != nil {
			v = doc.At(v, *step.FieldName)
			continue
		}
		i := slices.IndexFunc(doc.List(v), func(item any) bool { return namesItem(step, item) })
		if i < 0 {
			return nil
		}
		v = doc.List(v)[i]
	}
	return v
}

func namesItem(step fieldpath.PathElement, item any) bool {
	if step.Key == nil {
		return step.Value != nil && value.Equals(*step.Value, value.NewValueInterface(item))
	}
	return !slices.ContainsFunc(*step.Key, func(key value.Field) bool {
		return !value.Equals(key.Value, value.NewValueInterface(doc.At(item, key.Name)))
	})
}
