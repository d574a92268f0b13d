// Package plan decides what differs in a Cloud Control resource, and what patch
// removes the difference. Every model here has CloudFormation's names. It does no I/O.
package plan

import (
	"maps"
	"slices"

	"tenon/internal/aws/schema"
	"tenon/internal/doc"
)

// Input is all that a decision depends on.
type Input struct {
	Type *schema.Type
	// Now is what the program declares, and Before what it declared in the last run.
	Now, Before doc.Object
	// Baseline is what was last sent, with any drift that a refresh has found.
	Baseline doc.Object
	// Live is the model as last read. It has no write-only properties.
	Live doc.Object
	Tags TagRules
}

// A place is one position in the models, with what each has there.
type place struct {
	t     *schema.Type
	shape schema.Shape
	path  schema.Pointer
	// scopes are the declared objects around the value, innermost last. Transforms read them.
	scopes []doc.Object

	now, before, baseline, live any
}

func (in Input) root() place {
	return place{t: in.Type, shape: in.Type.Shape(), now: in.Now, before: in.Before, baseline: in.Baseline, live: in.Live}
}

func (p place) field(name string) place {
	return place{
		t: p.t, shape: p.shape.Field(name), path: p.path.Child(name), scopes: append(slices.Clip(p.scopes), doc.Map(p.now)),
		now: doc.Map(p.now)[name], before: doc.Map(p.before)[name], baseline: doc.Map(p.baseline)[name], live: doc.Map(p.live)[name],
	}
}

// fields returns the places of the properties that any of the objects has.
func (p place) fields(objects ...any) []place {
	names := map[string]any{}
	for _, obj := range objects {
		maps.Copy(names, doc.Map(obj))
	}
	var places []place
	for _, name := range slices.Sorted(maps.Keys(names)) {
		places = append(places, p.field(name))
	}
	return places
}

// isStruct reports whether the program declares a struct here. Its properties are
// decided one by one; lists, maps and free-form JSON are owned whole.
func (p place) isStruct() bool {
	return len(p.path) == 0 || p.shape.IsStruct() && doc.Map(p.now) != nil
}

func (p place) readOnly() bool   { return p.t.ReadOnly.Cover(p.path) }
func (p place) writeOnly() bool  { return p.t.WriteOnly.Cover(p.path) }
func (p place) createOnly() bool { return p.t.CreateOnly.Cover(p.path) }

// dropped reports whether the program has stopped declaring the value. Both
// records must have it, since older state has the service's defaults in its baseline.
func (p place) dropped() bool { return p.now == nil && p.before != nil && p.baseline != nil }

// without returns a copy of the value at a path, less all that drop accepts.
func without(v any, path schema.Pointer, drop func(schema.Pointer) bool) any {
	switch v := v.(type) {
	case doc.Object:
		out := make(doc.Object, len(v))
		for key, child := range v {
			if !drop(path.Child(key)) {
				out[key] = without(child, path.Child(key), drop)
			}
		}
		return out
	case []any:
		out := make([]any, len(v))
		for i, item := range v {
			out[i] = without(item, path.Child("*"), drop)
		}
		return out
	}
	return v
}

// Desired returns what a create sends.
func Desired(t *schema.Type, declared doc.Object) doc.Object {
	return doc.Map(without(declared, nil, t.ReadOnly.Cover))
}

// Importable returns the inputs of a program that describes a live model.
func Importable(t *schema.Type, live doc.Object, tags TagRules) doc.Object {
	return doc.Map(without(tags.withoutForeign(live, nil), nil, func(p schema.Pointer) bool {
		return t.ReadOnly.Cover(p) || t.WriteOnly.Cover(p) || len(p) == 1 && !t.IsInput(p[0])
	}))
}

func isEmpty(v any) bool {
	switch v := v.(type) {
	case doc.Object:
		return len(v) == 0
	case []any:
		return len(v) == 0
	}
	return v == nil
}

// Readable returns a model without its write-only properties, as a read would.
func Readable(t *schema.Type, model doc.Object) doc.Object {
	return doc.Map(without(model, nil, t.WriteOnly.Cover))
}

// Settled fills in the baseline of an imported resource, which starts empty so
// that what the program leaves out is left alone. Once the engine holds the
// program's own inputs, and no longer the imported ones, those are the baseline.
func (in Input) Settled() Input {
	if len(in.Baseline) == 0 && !in.root().compare(equal, in.Before, Importable(in.Type, in.Live, in.Tags)) {
		in.Baseline = in.Before
	}
	return in
}
