// Package plan decides what differs in a Cloud Control resource, and what patch
// removes the difference. Every model here has CloudFormation's names. It does no I/O.
package plan

import (
	"maps"
	"slices"

	"tenon/internal/aws/schema"
	"tenon/internal/doc"
)

// Input is what the program and the state say about a resource. Every decision depends on it.
type Input struct {
	Type *schema.Type
	Tags TagRules
	// Now is what the program declares, and Before what it declared in the last run.
	Now, Before doc.Object
	// Baseline is what was last sent, with any drift that a refresh has found.
	// It is empty after an import, until the first update or refresh under a program.
	Baseline doc.Object
	// Stored is the model in the state. It has no write-only properties.
	Stored doc.Object
	// Attempted holds the values of an update that failed, which AWS may have applied in part.
	Attempted doc.Object
	// Unsure holds the marks of the updates whose end the state does not know.
	Unsure []Mark
	Origin Origin
	// Resend is set if a patch must be sent even though no read shows a difference.
	Resend bool

	// justImported is set while Before is what an import read, and not what a program declared.
	justImported bool
}

// A place is one position in the models, with the value that each has there.
type place struct {
	in    *Input
	t     *schema.Type
	shape schema.Shape
	path  schema.Pointer
	// scopes are the declared objects around the value, innermost last. Transforms read them.
	scopes []doc.Object

	now, before, baseline, attempted, stored any
}

func (in Input) root() place {
	return place{
		in: &in, t: in.Type, shape: in.Type.Shape(),
		now: in.Now, before: in.Before, baseline: in.Baseline, attempted: in.Attempted, stored: in.Tags.withoutForeign(in.Stored, in.Now),
	}
}

func (p place) field(name string) place {
	return place{
		in: p.in, t: p.t, shape: p.shape.Field(name), path: p.path.Child(name), scopes: append(slices.Clip(p.scopes), doc.Map(p.now)),
		now: doc.Map(p.now)[name], before: doc.Map(p.before)[name], baseline: doc.Map(p.baseline)[name],
		attempted: doc.Map(p.attempted)[name], stored: doc.Map(p.stored)[name],
	}
}

// item returns the place of a list's items, with no values.
func (p place) item() place {
	return place{in: p.in, t: p.t, shape: p.shape.Item(), path: p.path.Child("*"), scopes: p.scopes}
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

func (p place) isRoot() bool { return len(p.path) == 0 }

// name returns the last step of the path, or "" at the root.
func (p place) name() string {
	if p.isRoot() {
		return ""
	}
	return p.path[len(p.path)-1]
}

// isStruct reports whether the program declares an object here whose properties are decided one by one.
// An empty struct that the resource lacks is decided as one value, since it can be a switch.
func (p place) isStruct() bool {
	return p.isRoot() || p.shape.IsStruct() && doc.Map(p.now) != nil && (!isEmpty(p.now) || p.stored != nil)
}

func (p place) readOnly() bool   { return p.t.ReadOnly.Cover(p.path) }
func (p place) writeOnly() bool  { return p.t.WriteOnly.Cover(p.path) }
func (p place) createOnly() bool { return p.t.CreateOnly.Cover(p.path) }

// immutable reports whether only a replacement can change the value.
func (p place) immutable() bool { return p.createOnly() || !p.isRoot() && p.t.Lacks("update") }

// locked reports whether AWS refuses a patch that changes the value at a path.
func (p place) locked(path schema.Pointer) bool {
	return p.t.ReadOnly.Cover(path) || p.t.CreateOnly.Cover(path)
}

// holdsLocked reports whether the value has a read-only or create-only part.
func (p place) holdsLocked(v any) bool {
	return p.t.ReadOnly.Inside(p.path, v) || p.t.CreateOnly.Inside(p.path, v)
}

// edited reports whether the program has changed the value since the last run.
func (p place) edited() bool { return !p.compare(equal, p.now, p.before) }

// reordered reports whether the program has changed only the order of items. The schemas call many
// lists unordered whose order does matter, such as a pipeline's steps or a command's arguments.
func (p place) reordered() bool {
	return !p.in.justImported && !p.edited() && !p.compare(inOrder, p.now, p.before)
}

// without returns a copy of the value at a path, less every property that drop accepts.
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

func isEmpty(v any) bool {
	switch v := v.(type) {
	case doc.Object:
		return len(v) == 0
	case []any:
		return len(v) == 0
	}
	return v == nil
}

// put sets a property, or deletes it if the value is nil.
func put(obj doc.Object, name string, v any) {
	if obj[name] = v; v == nil {
		delete(obj, name)
	}
}

// Desired returns what a create sends.
func Desired(t *schema.Type, declared doc.Object) doc.Object {
	return doc.Map(without(declared, nil, t.ReadOnly.Cover))
}

// Readable returns a model without its write-only properties, as a read would.
func Readable(t *schema.Type, model doc.Object) doc.Object {
	return doc.Map(without(model, nil, t.WriteOnly.Cover))
}
