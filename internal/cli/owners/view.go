// Package owners shows a live object with the owners of its fields.
package owners

import (
	"slices"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/object"
)

// Options narrow what is shown.
type Options struct {
	// Managers, if any are named, leaves out the fields that none of them owns.
	Managers    []string
	ShowSecrets bool
}

// A View is the part of an object that the options select, together with the owners of its fields.
type View struct {
	tree   *field.Node
	owners field.Owners
}

// New makes the view of a live object.
func New(shape field.Shape, live doc.Object, options Options) (View, error) {
	owners, err := field.ReadOwners(live)
	if err != nil {
		return View{}, err
	}
	owners = slices.DeleteFunc(owners, func(e field.Entry) bool { return e.IsMark() })
	wanted := owners.HeldBy(func(m field.Manager) bool { return slices.Contains(options.Managers, m.Name) })
	secrets := object.SecretPaths(live)
	shown := object.Stub(live)
	for leaf := range shape.Tree(object.Content(live)).Leaves() {
		switch {
		case len(options.Managers) > 0 && !wanted.Has(leaf.Path):
		case !options.ShowSecrets && slices.ContainsFunc(secrets, leaf.At.HasPrefix):
			shape.Put(shown, leaf.Path, "[secret]")
		default:
			shape.Put(shown, leaf.Path, leaf.Value)
		}
	}
	return View{shape.Tree(shown), owners}, nil
}

// A Field is one field and its owners in the JSON output. A list or map that is owned as a whole is one Field.
type Field struct {
	Path   string          `json:"path"`
	Value  any             `json:"value"`
	Owners []field.Manager `json:"owners"`
}

// Fields lists the view's fields. One with no owner has an empty list.
func (v View) Fields() []Field {
	fields := []Field{}
	content := object.Content(doc.Map(v.tree.Value))
	for leaf := range v.tree.Leaves() {
		if leaf.At.Get(content) != nil {
			fields = append(fields, Field{field.Spell(leaf.Path), leaf.Value, append([]field.Manager{}, v.owners.Of(leaf.Path)...)})
		}
	}
	return fields
}
