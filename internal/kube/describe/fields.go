// Package describe says what a write or a delete does to a Kubernetes object, in the terms of package change. It does no I/O.
package describe

import (
	"cmp"
	"reflect"
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/change"
	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/finding"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

// A Declaration is an object as a program has it, with the positions of its secret values. A Secret's data need not be among those.
type Declaration struct {
	Object  doc.Object
	Secrets []doc.Path
}

// A Write takes an existing object from Before to After.
type Write struct {
	Kind          plan.Kind
	Before, After doc.Object
	// Declarations are the program's, now and last time. A value that one of them has in plain text may be shown.
	Declarations []Declaration
	// MayBeSecret lists the positions in the live object under which no other value may be.
	MayBeSecret []doc.Path
	// Applied is what the resource has last written, and IsOthers tells the managers that are not its own.
	Applied  doc.Object
	IsOthers func(field.Manager) bool
}

// Fields lists the values that the write changes. Secret values are masked, and so are the keys inside them.
func (w Write) Fields() []change.Field {
	c := comparison{Write: w, secret: fieldpath.NewSet(), applied: w.tree(w.Applied)}
	c.owners, _ = field.ReadOwners(w.Before) // the write itself reports owners that cannot be read
	for _, d := range w.Declarations {
		tree := w.Kind.Shape.Tree(d.Object)
		for _, at := range d.Secrets {
			c.noteSecret(tree, at)
		}
		c.declared = append(c.declared, tree)
	}
	c.compare(w.tree(w.Before), w.tree(w.After))
	return c.fields
}

func (w Write) tree(obj doc.Object) *field.Node {
	content := contentOf(obj)
	if w.Kind.HasStatus {
		delete(content, "status")
	}
	return w.Kind.Shape.Tree(content)
}

// contentOf returns an object without its identity, Tenon's own marks and the server's count of a DaemonSet's templates.
func contentOf(obj doc.Object) doc.Object {
	obj = doc.Overlay(journal.Without(obj), doc.Object{"metadata": doc.Object{"annotations": doc.Object{plan.HolderAnnotation: ""}}}) // a copy to edit
	doc.Delete(obj, "metadata", "annotations", plan.HolderAnnotation)
	doc.Delete(obj, "metadata", "annotations", "deprecated.daemonset.template.generation")
	return object.Content(obj)
}

type comparison struct {
	Write
	declared []*field.Node
	applied  *field.Node
	owners   field.Owners
	// secret holds the fields that are declared as secrets, and all holds for a declaration that is one as a whole.
	secret *fieldpath.Set
	all    bool
	fields []change.Field
}

// noteSecret finds the field that has a secret position in it. An item's key is part of each path through the item, so it makes its list secret.
func (c *comparison) noteSecret(n *field.Node, at doc.Path) {
	for n.Divisible() && len(n.At) < len(at) {
		i := slices.IndexFunc(n.Children(), func(child *field.Node) bool { return at.HasPrefix(child.At) })
		if i < 0 {
			return
		}
		n = n.Children()[i]
	}
	if n.IsKey() {
		n = n.Parent
	}
	if n.IsItem() {
		n = n.Parent
	}
	c.all = c.all || n.Parent == nil
	c.secret.Insert(n.Path)
}

// compare takes one field before and after the write. Either node is nil if the field is absent.
func (c *comparison) compare(old, now *field.Node) {
	n := cmp.Or(now, old)
	isPair := old != nil && now != nil
	switch {
	case reflect.DeepEqual(old.ValueOrNil(), now.ValueOrNil()) && !doc.HasUnknown(now.ValueOrNil()):
	case !isPair && n.IsKey() && len(n.Parent.Children()) > 1: // the paths of its item's other fields have it
	case n.Parent != nil && (c.all || c.secret.Has(n.Path)):
		c.add(old, now, true)
	case isPair && old.Divisible() && now.Divisible(), !isPair && c.isShownByParts(n):
		c.compareChildren(old, now)
	case isPair && !now.Divisible() && now.Equal(old), !isPair && n.StoredAsAbsent():
	default:
		c.add(old, now, !field.Below(c.secret, n.Path).Empty())
	}
}

// isShownByParts reports whether a value that comes or goes is shown entry by entry, as labels are, and a container with a secret in it.
func (c *comparison) isShownByParts(n *field.Node) bool {
	if !n.Divisible() || len(n.Children()) == 0 {
		return false
	}
	isWhole := n.IsItem() || n.IsStruct() && n.Name() != "metadata"
	return !isWhole || !field.Below(c.secret, n.Path).Empty() || c.mayBeSecret(n)
}

func (c *comparison) compareChildren(old, now *field.Node) {
	for _, child := range now.Children() {
		c.compare(old.Peer(child), child)
	}
	for _, child := range old.Children() {
		if now.Peer(child) == nil {
			c.compare(child, nil)
		}
	}
	if before, after := sharedItems(old, now), sharedItems(now, old); !slices.Equal(before, after) {
		c.fields = append(c.fields, change.Field{Path: field.Spell(now.Path), Old: before, New: after})
	}
}

// sharedItems returns, in order, the keys of those items of a list that its peer has too.
func sharedItems(list, peer *field.Node) (keys []any) {
	for _, item := range list.Children() {
		if item.IsItem() && peer.Peer(item) != nil {
			keys = append(keys, field.Spell(item.Path[len(item.Path)-1:]))
		}
	}
	return keys
}

func (c *comparison) add(old, now *field.Node, isSecret bool) {
	n := cmp.Or(now, old)
	if around := c.aroundSecretKey(n); around != nil {
		if f := (change.Field{Path: field.Spell(around.Path), Old: change.Secret, New: change.Secret}); !slices.ContainsFunc(c.fields, func(g change.Field) bool { return g.Path == f.Path }) {
			c.fields = append(c.fields, f)
		}
		return
	}
	before, after := c.shown(old, isSecret), c.shown(now, isSecret)
	fields := change.Compare(field.Spell(n.Path), before, after)
	if fields == nil {
		fields = []change.Field{{Path: field.Spell(n.Path), Old: before, New: after}}
	}
	others, applied := c.othersIn(old), c.applied.Find(n.Path)
	isRestored := applied != nil && now != nil && applied.PartOf(now) && !applied.PartOf(old) && c.owners != nil
	for _, f := range fields {
		f.Overwrites, f.SetBy = isRestored || others != nil, finding.Names(others)
		c.fields = append(c.fields, f)
	}
}

// aroundSecretKey returns the map or the list around a node whose path has a key that no declaration has, and that may be secret. Otherwise it returns nil.
func (c *comparison) aroundSecretKey(n *field.Node) (around *field.Node) {
	for ; n.Parent != nil; n = n.Parent {
		isInside := slices.ContainsFunc(c.MayBeSecret, func(at doc.Path) bool { return n.Parent.At.HasPrefix(at.UpToList()) })
		isDeclared := slices.ContainsFunc(c.declared, func(tree *field.Node) bool { return tree.Find(n.Path) != nil })
		if isInside && !isDeclared && !n.Parent.IsStruct() && !slices.ContainsFunc(object.SecretPaths(c.Before), n.At.HasPrefix) {
			around = n.Parent
		}
	}
	return around
}

// othersIn returns the managers of others that have given a live value, or a part of it, another value than we did.
func (c *comparison) othersIn(live *field.Node) (others []field.Manager) {
	for leaf := range live.Leaves() {
		if applied := c.applied.Find(leaf.Path); applied != nil && applied.Equal(leaf) {
			continue
		}
		for _, m := range c.owners.Of(leaf.Path) {
			if c.IsOthers(m) && !slices.ContainsFunc(others, m.Is) {
				others = append(others, m)
			}
		}
	}
	return others
}

// shown returns a node's value, or what stands for it.
func (c *comparison) shown(n *field.Node, isSecret bool) any {
	if n == nil || doc.IsUnknown(n.Value) {
		return n.ValueOrNil()
	}
	isDeclared := slices.ContainsFunc(c.declared, func(tree *field.Node) bool {
		peer := tree.Find(n.Path)
		return peer != nil && reflect.DeepEqual(peer.Value, n.Value)
	})
	if isSecret || n.At.Overlaps(c.alwaysSecret()...) || c.mayBeSecret(n) && !isDeclared && !n.IsDefault() {
		return change.Secret
	}
	return n.Value
}

func (c *comparison) alwaysSecret() []doc.Path {
	return append(object.SecretPaths(c.Before), doc.Keys("metadata", "annotations", object.LastAppliedAnnotation))
}

func (c *comparison) mayBeSecret(n *field.Node) bool {
	return n.At.Overlaps(c.alwaysSecret()...) || slices.ContainsFunc(c.MayBeSecret, func(at doc.Path) bool {
		return n.At.Overlaps(at.UpToList()) // the live list may have another order
	})
}
