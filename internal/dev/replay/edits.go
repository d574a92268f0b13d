package replay

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"tenon/internal/doc"
)

// checkEdits changes each scalar input, and removes each property and list item, one at a time.
// Each must give a diff. A removal may give a warning instead, or be refused as required.
func (r subject) checkEdits(ctx context.Context) error {
	var faults []error
	for _, path := range paths(nil, r.Declared) {
		v := path.Get(r.Declared)
		if other := changed(v); other != nil {
			faults = append(faults, r.checkEdit(ctx, "changing", path, other))
		}
		// Without a name in the program, the resource keeps the one that it has.
		if keepsName := len(path) == 1 && path[0].Key == r.t.NameRule().Property; !keepsName && doc.Any(v, func(any) bool { return true }) {
			faults = append(faults, r.checkEdit(ctx, "removing", path, nil))
		}
	}
	return errors.Join(faults...)
}

func (r subject) checkEdit(ctx context.Context, verb string, path doc.Path, v any) error {
	r.Edits++
	edited := *r.resource
	edited.URN = r.declare(r.Type).URN
	r.messages.Take()
	lines, err := edited.Diff(ctx, r.program(doc.Map(with(r.Declared, path, v))))
	warnings := r.messages.Take()
	switch {
	case len(lines) > 0, err != nil && v == nil && len(path) == 1 && slices.Contains(r.t.Required, path[0].Key):
		return nil
	case err == nil && v == nil && len(warnings) > 0:
		r.Warned++
		r.warnings = append(r.warnings, warnings...)
		return nil
	}
	return errors.Join(err, fmt.Errorf("%s %s gives no diff", verb, path))
}

// paths lists every place in a value.
func paths(at doc.Path, v any) []doc.Path {
	var all []doc.Path
	for _, key := range slices.Sorted(maps.Keys(doc.Map(v))) {
		all = append(append(all, at.Key(key)), paths(at.Key(key), doc.Map(v)[key])...)
	}
	for i, item := range doc.List(v) {
		all = append(append(all, at.Index(i)), paths(at.Index(i), item)...)
	}
	return all
}

// changed returns another value of the same type, or nil if v is not a scalar.
func changed(v any) any {
	switch v := v.(type) {
	case string:
		return v + "x"
	case int64:
		return v + 1
	case float64:
		return v + 1
	case bool:
		return !v
	}
	return nil
}

// with returns a copy of v that has the value at the path. A nil value removes what is there.
func with(v any, path doc.Path, value any) any {
	if len(path) == 0 {
		return value
	}
	step := path[0]
	if step.IsIndex {
		list := slices.Clone(doc.List(v))
		list[step.Index] = with(list[step.Index], path[1:], value)
		return slices.DeleteFunc(list, func(item any) bool { return item == nil })
	}
	obj := maps.Clone(doc.Map(v))
	if obj[step.Key] = with(obj[step.Key], path[1:], value); obj[step.Key] == nil {
		delete(obj, step.Key)
	}
	return obj
}
