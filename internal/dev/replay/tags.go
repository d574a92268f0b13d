package replay

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"tenon/internal/aws/schema"
	"tenon/internal/doc"
)

const newTag = "replay"

// checkTagEdit adds a tag, if the type can update its tags. The stand-in refuses a patch that leaves an
// invalid model. What the handler gets may differ from the recording only in tags and write-only values,
// and in undeclared values that were removed because AWS refuses them.
func (r subject) checkTagEdit(ctx context.Context) error {
	property, edited := r.withTag()
	if edited == nil || r.t.Lacks("update") || r.t.CreateOnly.Cover(schema.Pointer{property}) {
		return nil
	}
	r.TagEdits++
	if err := r.resource.Settle(ctx, r.program(edited)); err != nil {
		return fmt.Errorf("tag edit: %w", err)
	}
	desired := r.server.Desired(r.Type, r.resource.ID)
	var faults []error
	if !doc.Any(desired[property], func(v any) bool { return v == newTag }) {
		faults = append(faults, errors.New("tag edit: the tag was not sent"))
	}
	for _, hidden := range r.t.WriteOnly {
		isCreateOnly := slices.ContainsFunc(r.t.CreateOnly, func(p schema.Pointer) bool { return p.Within(hidden) || hidden.Within(p) })
		if !isCreateOnly && len(hidden.Select(desired)) != len(hidden.Select(edited)) {
			faults = append(faults, fmt.Errorf("tag edit: the write-only %s was not sent", hidden.Text()))
		}
	}
	for _, d := range doc.Compare(r.Live, desired) {
		pointer := pointerOf(d.At)
		switch now := d.At.Get(desired); {
		case pointer[0] == property || r.t.WriteOnly.Cover(pointer):
		case d.At.Get(r.Live) == nil && r.t.WriteOnly.Inside(pointer, now):
		case r.isNeededRemoval(d.At, desired):
		default:
			faults = append(faults, fmt.Errorf("tag edit: %s went from %v to %v", d.At, d.At.Get(r.Live), now))
		}
	}
	return errors.Join(faults...)
}

// isNeededRemoval reports whether the patch only removed something at a path, which the stand-in would have refused.
func (r subject) isNeededRemoval(at doc.Path, desired doc.Object) bool {
	was, now := at.Get(r.Live), at.Get(desired)
	withoutNulls := slices.DeleteFunc(slices.Clone(doc.List(was)), func(item any) bool { return item == nil })
	if now != nil {
		return doc.List(was) != nil && reflect.DeepEqual(any(withoutNulls), now)
	}
	return was == nil || r.server.Validate(r.Type, doc.Map(with(desired, at, was))) != nil
}

func pointerOf(path doc.Path) schema.Pointer {
	var pointer schema.Pointer
	for _, step := range path {
		if step.IsIndex {
			step.Key = "*"
		}
		pointer = append(pointer, step.Key)
	}
	return pointer
}

// withTag returns the property that holds the tags, and the declared model with one more. That is nil if the type has none.
func (r subject) withTag() (string, doc.Object) {
	property, style := r.t.Tags()
	known := []any{r.Declared[property], r.Live[property]}
	switch {
	case style == schema.TagList:
		return property, doc.Overlay(r.Declared, doc.Object{
			property: append(slices.Clone(doc.List(r.Declared, property)), doc.Object{"Key": newTag, "Value": newTag}),
		})
	case style == schema.TagMap, r.t.IsInput(property) && r.t.Shape().Field(property).IsFree() && (doc.Map(known[0]) != nil || doc.Map(known[1]) != nil):
		return property, doc.Overlay(r.Declared, doc.Object{property: doc.Object{newTag: newTag}})
	}
	return property, nil
}
