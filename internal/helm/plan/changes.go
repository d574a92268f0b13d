package plan

import (
	"reflect"
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/finding"
	"tenon/internal/kube/object"
	kubeplan "tenon/internal/kube/plan"
)

// A Change is a field in which an object of a release differs from its manifest. Its owners are those besides Helm who have set it.
// It must not be shown before its plan is Masked.
type Change struct {
	finding.Field
	// Drift is set if the manifests agree on the field, so that only the cluster has changed.
	Drift bool
	// Overwrites is set if the live value is no revision's doing. Drift implies it.
	Overwrites bool

	spot spot
}

// IsRivals reports whether something other than a person's tool has set the live value.
func (c Change) IsRivals() bool {
	return c.Order || !all(c.Owners, func(m field.Manager) bool { return kubeplan.IsPerson(m) || kubeplan.IsKeeper(m) })
}

// othersAt returns the managers, besides Helm, that own a live node.
func (u *upgrader) othersAt(n *field.Node) []field.Manager {
	for n.Inner() {
		n = n.Parent
	}
	return slices.DeleteFunc(u.rules.OwnersOf(n), kubeplan.IsHelms)
}

// describe returns the change that gives a field the manifest's value.
func (u *upgrader) describe(s spot) Change {
	c := Change{spot: s, Field: finding.Field{
		Path: s.node().Path, At: s.node().At, Ours: s.now.ValueOrNil(), Theirs: s.live.ValueOrNil(), Fate: finding.Restored, InRelease: true,
	}}
	c.Drift = isSet(s.now) && len(s.earlier) > 0 && all(s.earlier, func(n *field.Node) bool { return isSet(n) && s.now.Equal(n) })
	for n := range s.live.All() {
		wasDeclared := slices.ContainsFunc(s.earlier, func(old *field.Node) bool {
			old = old.Find(n.Path[len(s.live.Path):])
			return old != nil && old.Equal(n)
		})
		if n != s.live && (!n.IsLeaf() || n.IsKey() || u.isLeft(spot{live: n})) || wasDeclared {
			continue
		}
		for _, m := range u.othersAt(n) {
			if !slices.ContainsFunc(c.Owners, m.Is) {
				c.Owners = append(c.Owners, m)
			}
		}
	}
	c.Overwrites = c.Drift || len(s.earlier) > 0 && len(c.Owners) > 0
	return c
}

// Writes reports whether the plan has anything to send.
func (p UpgradePlan) Writes() bool { return len(p.Changes) > 0 || p.Owners != nil }

// Confirmed returns the plan with only the changes that the server's answer to it shows. In the
// others, the live value is what a default or an admission webhook makes of the manifest's.
func (p UpgradePlan) Confirmed(answer doc.Object) UpgradePlan {
	u := p.from
	after := u.treeOf(answer)
	return p.without(func(c Change) bool {
		path := c.Path
		for n := c.spot.node(); n.Parent != nil; n = n.Parent {
			if n.Parent.Peer(n) != n { // an earlier item has the same key, so only the whole list can be compared
				path = n.Parent.Path
			}
		}
		return reflect.DeepEqual(after.Find(path).ValueOrNil(), u.root.live.Find(path).ValueOrNil())
	})
}

// Unconfirmed undoes Confirmed, for an object whose schema will be another by the time of the write.
func (p UpgradePlan) Unconfirmed() UpgradePlan {
	if p.from == nil {
		return p
	}
	return p.from.plan.Presumed()
}

// Presumed stands in for Confirmed if the server cannot be asked. It takes a field that only Helm has written to be as the server made it.
func (p UpgradePlan) Presumed() UpgradePlan {
	u := p.from
	if u == nil {
		return p
	}
	helms, unknownFields := u.rules.Owners.HeldBy(kubeplan.IsHelms), u.in.Kind.Shape.UnknownFields(doc.Map(u.root.now.Value))
	return p.without(func(c Change) bool {
		n := c.spot.node()
		if len(c.Owners) > 0 {
			return false
		} else if !isSet(c.spot.now) {
			return !slices.ContainsFunc(c.spot.earlier, isSet) || n.IsDefault()
		}
		isEmpty := all(slices.Collect(n.Leaves()), (*field.Node).StoredAsAbsent) && !n.Inner()
		for n.Inner() {
			n = n.Parent
		}
		return c.Drift && (c.Order || isEmpty || helms.Has(n.Path) || slices.ContainsFunc(unknownFields, c.At.HasPrefix))
	})
}

func (p UpgradePlan) without(isNoChange func(Change) bool) UpgradePlan {
	p.Changes = slices.DeleteFunc(slices.Clone(p.Changes), isNoChange)
	return p
}

// Secrecy says what is secret in an object of a release, besides a Secret's data.
type Secrecy struct {
	// Now and Last are the positions of the secret values in the new manifest and in the last good one.
	Now, Last []doc.Path
	// Live says that any live value of Helm's may be secret.
	Live bool
	// Repeats reports whether a value holds the text of a secret.
	Repeats func(any) bool
}

// Masked returns the plan with what is secret hidden in each change and yield.
func (p UpgradePlan) Masked(s Secrecy) UpgradePlan {
	p.Changes, p.Yields = slices.Clone(p.Changes), slices.Clone(p.Yields)
	for _, changes := range [][]Change{p.Changes, p.Yields} {
		for i := range changes {
			p.from.mask(&changes[i], s)
		}
	}
	return p
}

func (u *upgrader) mask(c *Change, s Secrecy) {
	shown := len(c.Path)
	look := func(tree, n *field.Node, secrets []doc.Path) {
		if n == nil {
			n = tree.Nearest(c.Path)
		}
		if n == nil {
			return
		}
		c.Secret = c.Secret || len(n.Path) == len(c.Path) && n.At.Overlaps(secrets...)
		for ; n.Parent != nil; n = n.Parent {
			isSecret := func(n *field.Node) bool { return slices.ContainsFunc(secrets, n.At.HasPrefix) }
			if isSecret(n) { // the keys inside it may be secret too
				c.Secret, shown = true, min(shown, len(n.Path))
			}
			if n.IsItem() && (isSecret(n) || slices.ContainsFunc(n.Children(), func(key *field.Node) bool { return key.IsKey() && isSecret(key) })) {
				c.Secret, shown = true, min(shown, len(n.Path)-1)
			}
		}
	}
	look(u.root.now, c.spot.now, s.Now)
	look(u.root.last(), c.spot.last(), s.Last)
	c.Secret = c.Secret || c.At.Overlaps(object.SecretPaths(u.in.Live)...) || s.Repeats(c.Ours) || s.Repeats(c.Theirs)
	for n := range c.spot.live.All() {
		c.Secret = c.Secret || u.rules.IsOwnersSecret(n)
	}
	c.OursIsPublic = !c.Secret
	c.Secret = c.Secret || s.Live && c.Theirs != nil && len(c.Owners) == 0
	path := c.Path[:shown]
	if shown < len(c.Path) {
		c.Hidden = "an item"
		if c.Path[len(c.Path)-1].FieldName != nil {
			c.Hidden = "a key"
		}
	}
	if len(path) == 2 && c.At[0].Key == "data" && doc.At(u.in.Now, "stringData", c.At[1].Key) != nil {
		path = fieldpath.MakePathOrDie("stringData", c.At[1].Key)
	}
	c.Shown = field.Spell(path)
}

// HelmsPart returns the fields of a live object's spec that Helm has written. It stands in for an earlier manifest that is not known.
func HelmsPart(shape field.Shape, live doc.Object) doc.Object {
	owners, _ := field.ReadOwners(live) // the plan reports owners that cannot be read
	helms, part := owners.HeldBy(kubeplan.IsHelms), object.Stub(live)
	for leaf := range shape.Tree(doc.Object{"spec": live["spec"]}).Leaves() {
		if helms.Has(leaf.Path) && !leaf.IsDefault() {
			shape.Put(part, leaf.Path, leaf.Value)
		}
	}
	return part
}
