package plan

import (
	"slices"

	"tenon/internal/aws/schema"
	"tenon/internal/doc"
)

// Outputs returns a live model with the declared write-only values put back in.
func Outputs(t *schema.Type, live, declared doc.Object) doc.Object {
	root := Input{Type: t, Now: declared}.root()
	return doc.Map(root.graft(doc.Clone(doc.Overlay(live, nil)), declared, graft{chosen: t.WriteOnly.Cover, fromDeclared: true}))
}

// sendable returns a declared value with its read-only and create-only parts as
// they are live. AWS refuses any difference in those, even an unchanged value that
// is write-only too and so is not in its model.
func (p place) sendable(declared, live any) any {
	return p.graft(without(declared, p.path, p.locked), live, graft{chosen: p.locked})
}

// withWriteOnly returns a live value with the write-only parts of a declared one that an update may carry.
func (p place) withWriteOnly(live, declared any) any {
	if !p.t.WriteOnly.Inside(p.path, declared) {
		return live
	}
	return p.graft(doc.Clone(live), declared, graft{chosen: p.t.WriteOnly.Cover, fromDeclared: true, forPatch: true})
}

// A graft copies the chosen parts of a source into a value.
type graft struct {
	chosen func(schema.Pointer) bool
	// fromDeclared is set if the source is the declared value, and not the live one.
	fromDeclared bool
	// forPatch leaves out what an update cannot carry, and never guesses which item a part belongs to.
	forPatch bool
}

// graft edits v and returns it.
func (p place) graft(v, source any, g graft) any {
	if obj := doc.Map(v); obj != nil {
		for name, from := range doc.Map(source) {
			switch inner := p.field(name); {
			case g.forPatch && inner.locked(inner.path):
			case g.forPatch && g.chosen(inner.path):
				obj[name] = inner.sendable(from, nil)
			case g.chosen(inner.path):
				obj[name] = doc.Clone(from)
			case obj[name] != nil:
				obj[name] = inner.graft(obj[name], from, g)
			case g.forPatch && p.t.WriteOnly.Inside(inner.path, from) && inner.neverRead():
				obj[name] = inner.sendable(from, nil) // the service never returns the object around the value
			case !g.forPatch:
				if made := doc.Map(inner.graft(doc.Object{}, from, g)); len(made) > 0 {
					obj[name] = made
				}
			}
		}
	}
	items, sources := doc.List(v), doc.List(source)
	if len(items) == 0 || len(sources) == 0 {
		return v
	}
	for i, j := range p.sourcesOf(items, sources, g) {
		if j >= 0 {
			items[i] = p.item().graft(items[i], sources[j], g)
		}
	}
	return v
}

// sourcesOf returns for each item the index of the one that it takes parts from, or -1.
func (p place) sourcesOf(items, sources []any, g graft) []int {
	var partners []int
	if g.fromDeclared {
		partners = slices.Repeat([]int{-1}, len(items))
		for j, i := range p.find(sources, items) {
			if i >= 0 {
				partners[i] = j
			}
		}
	} else {
		partners = p.find(items, sources)
	}
	// An item that was edited matches none, and takes the first that is left. A write-only
	// value may be a secret, so it goes to such an item only if the list has kept its length.
	if p.isShared() || g.forPatch && len(items) != len(sources) {
		return partners
	}
	for i := range items {
		for j := 0; partners[i] < 0 && j < len(sources); j++ {
			if !slices.Contains(partners, j) {
				partners[i] = j
			}
		}
	}
	return partners
}
