package plan

import (
	"slices"

	"tenon/internal/aws/schema"
	"tenon/internal/doc"
)

// An Origin says how a resource came into the state. Dropping a create-only value
// replaces a resource that was created with it, and never one that was imported.
type Origin string

// The state records an origin only where the baseline alone would suggest the other one.
const (
	Created  Origin = "created"
	Imported Origin = "imported"
)

// Importable returns the inputs of a program that describes a live model.
func Importable(t *schema.Type, live doc.Object, tags TagRules) doc.Object {
	return doc.Map(without(tags.withoutForeign(live, nil), nil, func(p schema.Pointer) bool {
		return t.ReadOnly.Cover(p) || t.WriteOnly.Cover(p) || len(p) == 1 && !t.IsInput(p[0])
	}))
}

// Settled returns the input with what follows from an import filled in. Every decision needs that first.
//
// An import leaves the baseline empty, so that what the program omits is left alone. Once the
// engine holds a program's inputs in place of the imported ones, those become the baseline.
func (in Input) Settled() Input {
	switch {
	case len(in.Baseline) == 0 && len(in.Before) > 0:
		in.Origin = Imported
		// After a failed update the engine still has the imported inputs, though the model has changed.
		if in.justImported = in.Attempted != nil || in.repeatsModel(in.Before); !in.justImported {
			in.Baseline = in.Before
		}
	case in.Origin == "" && in.looksImported():
		in.Origin = Imported
	}
	return in
}

// JustImported reports whether the state still has the inputs that an import read.
func (in Input) JustImported() bool { return in.justImported }

// repeatsModel reports whether inputs are what an import of the stored model gives.
// An import by an older schema may have read properties that are read-only now.
func (in Input) repeatsModel(inputs doc.Object) bool {
	return in.root().compare(equal, without(inputs, nil, in.Type.ReadOnly.Cover), Importable(in.Type, in.Stored, in.Tags))
}

// looksImported recognises an import by the official provider, which stores the whole
// model as the baseline. That matters only if the model has a create-only value that can be dropped.
func (in Input) looksImported() bool {
	droppable := func(p place) bool {
		optional := !slices.Contains(in.Type.Required, p.name()) && !in.Type.Identifier.Cover(p.path) && p.name() != in.Type.NameRule().Property
		return (p.immutable() || p.t.CreateOnly.Inside(p.path, p.baseline)) && (optional || !isScalar(p.baseline))
	}
	root := in.root()
	return slices.ContainsFunc(root.fields(in.Baseline), droppable) && in.repeatsModel(in.Baseline) && root.compare(equal, in.Before, in.Baseline)
}
