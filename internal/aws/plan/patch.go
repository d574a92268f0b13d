package plan

import (
	"slices"
	"strings"

	"tenon/internal/aws/schema"
	"tenon/internal/doc"
)

// An Operation is one step of an RFC 6902 patch.
type Operation struct {
	Op    string `json:"op"`
	Path  string `json:"path"`
	Value any    `json:"value,omitempty"`
}

// Patch returns the update, which is valid against in.Live. It can be empty, and must then not be sent.
//
// Cloud Control applies it to a model that lacks the write-only properties, so
// each of those is added again. What the program never declared is not touched.
func Patch(in Input) []Operation {
	in.Now = in.Tags.withForeign(in.Now, in.Before, in.Live)
	changes, repairs := in.root().patch()
	if len(changes) == 0 {
		return nil
	}
	return append(changes, repairs...)
}

// patch returns the operations for a struct that the live model has. Repairs
// remove empty lists that the service invented, and that would fail its own validation.
func (p place) patch() (changes, repairs []Operation) {
	for _, f := range p.fields(p.now, p.before, p.live) {
		descend := func() {
			inner, innerRepairs := f.patch()
			changes, repairs = append(changes, inner...), append(repairs, innerRepairs...)
		}
		fixedInside := p.t.CreateOnly.Inside(f.path, f.live) || p.t.ReadOnly.Inside(f.path, f.live)
		switch {
		case f.readOnly() || f.createOnly():
		case f.now == nil && f.live == nil:
		case f.now == nil && !f.dropped():
			if doc.List(f.live) != nil && isEmpty(f.live) && f.shape.NeedsItems() {
				repairs = append(repairs, f.operation("remove", nil))
			}
		case f.now == nil && fixedInside && f.shape.IsStruct():
			descend()
		case f.now == nil:
			changes = append(changes, f.operation("remove", nil))
		case f.writeOnly():
			changes = append(changes, f.operation("add", f.sendable()))
		case f.live == nil:
			// An empty struct can be a switch, but an empty list is the same as none.
			if !isEmpty(f.sendable()) || doc.Map(f.now) != nil && isEmpty(f.now) && f.shape.IsStruct() {
				changes = append(changes, f.operation("add", f.sendable()))
			}
		case f.isStruct() && doc.Map(f.live) != nil:
			descend()
		case p.t.WriteOnly.Inside(f.path, f.now):
			changes = append(changes, f.operation("add", f.sendable()))
		case !f.compare(realised, f.now, f.live) || f.differs(!f.compare(equal, f.now, f.before)):
			changes = append(changes, f.operation("replace", f.sendable()))
		}
	}
	return changes, repairs
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

func (p place) operation(op string, value any) Operation {
	var path strings.Builder
	for _, step := range p.path {
		path.WriteString("/" + pointerEscapes.Replace(step))
	}
	return Operation{op, path.String(), value}
}

// sendable returns the declared value with its read-only and create-only parts as
// they are live. AWS refuses any difference in those, even an unchanged value that
// is write-only too and so is not in its model.
func (p place) sendable() any {
	fixed := func(path schema.Pointer) bool { return p.t.ReadOnly.Cover(path) || p.t.CreateOnly.Cover(path) }
	return p.graft(without(p.now, p.path, fixed), p.live, fixed)
}

// graft copies what chosen accepts from the source into the value, pairing list items by meaning.
func (p place) graft(v, source any, chosen func(schema.Pointer) bool) any {
	if obj := doc.Map(v); obj != nil {
		for name, from := range doc.Map(source) {
			inner := p.field(name)
			if chosen(inner.path) {
				obj[name] = doc.Clone(from)
			} else if obj[name] != nil {
				obj[name] = inner.graft(obj[name], from, chosen)
			} else if made := doc.Map(inner.graft(doc.Object{}, from, chosen)); len(made) > 0 {
				obj[name] = made
			}
		}
	}
	items, sources := doc.List(v), doc.List(source)
	if len(items) == 0 || len(sources) == 0 {
		return v
	}
	partners := p.pair(realised, items, sources)
	for i, j := range p.pair(realised, sources, items) { // whichever side is the declared one
		if j >= 0 && partners[j] < 0 && !slices.Contains(partners, i) {
			partners[j] = i
		}
	}
	for i := range items {
		// An item that was edited matches none, and takes the first that is left.
		for j := 0; partners[i] < 0 && j < len(sources); j++ {
			if !slices.Contains(partners, j) {
				partners[i] = j
			}
		}
		if partners[i] >= 0 {
			items[i] = p.item().graft(items[i], sources[partners[i]], chosen)
		}
	}
	return v
}
