package plan

import (
	"slices"

	"tenon/internal/aws/schema"
	"tenon/internal/doc"
)

// A property that is both write-only and create-only can be in no update: AWS's model lacks it, so
// even its original value counts as a change. If the schema requires it, the object around it is invalid.

// leaveOut removes from a desired value each object that is invalid for that reason,
// if it is unchanged and AWS's model does not have it anyway.
func (b *builder) leaveOut(p place, desired any) any {
	obj := doc.Map(desired)
	for _, f := range p.fields(obj) {
		v := obj[f.name()]
		if f.locked(f.path) || len(f.withheld()) == 0 {
			continue
		}
		v = b.leaveOut(f, v)
		if f.neverRead() && !b.changes.touches(f.path) && (f.lacksRequired(v) || isEmpty(v)) {
			if !isEmpty(v) {
				b.found.notice(f, LeftOut)
			}
			v = nil
		}
		put(obj, f.name(), v)
	}
	return desired
}

// lacksRequired reports whether a value is invalid for want of a part that the program declares.
func (p place) lacksRequired(v any) bool {
	isMissing := func(f place) bool { return p.shape.Requires(f.name()) && doc.At(v, f.name()) == nil }
	return slices.ContainsFunc(p.fields(p.now), isMissing) || !p.shape.Accepts(v) && p.shape.Accepts(p.now)
}

// withheld returns the paths of the declared values here that no update can carry.
func (p place) withheld() []schema.Pointer {
	var paths []schema.Pointer
	for _, path := range slices.Concat(p.t.CreateOnly, p.t.WriteOnly) {
		if path.Within(p.path) && p.t.CreateOnly.Cover(path) && p.t.WriteOnly.Cover(path) && len(path[len(p.path):].Select(p.now)) > 0 {
			paths = append(paths, path)
		}
	}
	return paths
}

// findUnsendable adds a notice for each such property that the desired model still needs.
func (b *builder) findUnsendable(root place, desired doc.Object) {
	for _, path := range root.withheld() {
		p := root
		for _, step := range path {
			present := len(p.path.Select(desired)) > 0 && len(p.path.Child(step).Select(desired)) == 0
			next := p.item()
			if step != "*" {
				next = p.field(step)
			}
			if present && p.shape.Requires(step) {
				b.found.notice(place{path: path}, Unsendable)
			}
			p = next
		}
	}
}
