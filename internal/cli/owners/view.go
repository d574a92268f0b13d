// Package owners shows a live object with the owners of its fields.
package owners

import (
	"slices"

	"tenon/internal/change"
	"tenon/internal/doc"
	"tenon/internal/kube/describe"
	"tenon/internal/kube/field"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/object"
)

// Options narrow what is shown.
type Options struct {
	// Managers, if any are named, leaves out the fields that none of them owns.
	Managers    []string
	ShowSecrets bool
	// Resources, by their managers' names, are shown in place of those names.
	Resources map[string]Resource
}

// A View is the part of an object that the options select, together with the owners of its fields.
type View struct {
	tree      *field.Node
	owners    field.Owners
	resources map[string]Resource
}

// New makes the view of a live object.
func New(shape field.Shape, live doc.Object, options Options) (View, error) {
	owners, err := field.ReadOwners(live)
	if err != nil {
		return View{}, err
	}
	owners = slices.DeleteFunc(owners, func(e field.Entry) bool { return e.IsMark() })
	wanted := owners.HeldBy(func(m field.Manager) bool { return slices.Contains(options.Managers, m.Name) })
	if !options.ShowSecrets {
		live = masked(live)
	}
	shown := object.Stub(live)
	for leaf := range shape.Tree(object.Content(live)).Leaves() {
		if len(options.Managers) == 0 || wanted.Has(leaf.Path) || leaf.Value == change.Secret && !field.Below(wanted, leaf.Path).Empty() {
			shape.Put(shown, leaf.Path, leaf.Value)
		}
	}
	return View{shape.Tree(shown), owners, options.Resources}, nil
}

// masked returns a copy of an object without a Secret's values, and without those that a Pulumi resource has written as secrets.
// Of the latter, a map or a list is masked whole, since its keys may be secret too.
func masked(live doc.Object) doc.Object {
	paths := journal.SecretPaths(live)
	if len(paths) > 0 { // kubectl's copy of the object may repeat them
		paths = append(paths, doc.Keys("metadata", "annotations", object.LastAppliedAnnotation))
	}
	if obj := (describe.Declaration{Object: live, Secrets: paths}).Masked(); obj != nil {
		return obj
	}
	return object.Stub(live)
}

// A Field is one field and its owners in the JSON output. A list or map that is owned as a whole is one Field.
type Field struct {
	Path   string  `json:"path"`
	Value  any     `json:"value"`
	Owners []Owner `json:"owners"`
}

// An Owner is a manager, with the URN of the resource that writes as it, if that is known.
type Owner struct {
	field.Manager
	Resource string `json:"resource,omitempty"`
}

// Fields lists the view's fields. One with no owner has an empty list.
func (v View) Fields() []Field {
	fields := []Field{}
	content := object.Content(doc.Map(v.tree.Value))
	for leaf := range v.tree.Leaves() {
		if leaf.At.Get(content) != nil {
			owners := []Owner{}
			for _, m := range v.owners.Of(leaf.Path) {
				owners = append(owners, Owner{m, v.resources[m.Name].URN})
			}
			fields = append(fields, Field{field.Spell(leaf.Path), leaf.Value, owners})
		}
	}
	return fields
}
