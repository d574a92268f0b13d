package field

import (
	"errors"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/doc"
)

// EncodePath spells each step of a path as managedFields does.
func EncodePath(path fieldpath.Path) []any {
	steps := make([]any, len(path))
	for i, element := range path {
		steps[i], _ = fieldpath.SerializePathElement(element) // it fails only for an empty element, which no path has
	}
	return steps
}

// DecodePath is the reverse of EncodePath.
func DecodePath(steps []any) (fieldpath.Path, error) {
	if len(steps) == 0 {
		return nil, errors.New("an entry has no path")
	}
	path := make(fieldpath.Path, len(steps))
	for i, step := range steps {
		var err error
		if path[i], err = fieldpath.DeserializePathElement(doc.String(step)); err != nil {
			return nil, err
		}
	}
	return path, nil
}

// Paths returns the members of a set.
func Paths(set *fieldpath.Set) []fieldpath.Path {
	var paths []fieldpath.Path
	set.Iterate(func(path fieldpath.Path) { paths = append(paths, path.Copy()) })
	return paths
}
