// Package plan decides what a Helm release does to its objects: what an upgrade writes, which objects move into the
// release or out of it, and how it goes on after a revision that did not finish. It does no I/O.
package plan

import (
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/finding"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	kubeplan "tenon/internal/kube/plan"
	"tenon/internal/kube/restart"
)

// This file plans the write to one object of a Helm release. It yields as a resource of its own does, but differs where Helm 3 does:
// it never finds a conflict, it removes what the chart drops whoever owns it, and it merges even an atomic map by its keys.

// HelmManager is the field manager of the helm command.
const HelmManager = "helm"

// UpgradeInput is all that the plan for one object of a release depends on.
type UpgradeInput struct {
	Kind kubeplan.Kind
	// Now is the object in the new manifest. Earlier has it as the last good revision declared it, and then as each
	// unfinished revision did. Earlier is empty if the release is taking the object over.
	Now     doc.Object
	Earlier []doc.Object
	Live    doc.Object
	// Manager is the field manager to write as.
	Manager string
	Options kubeplan.Options
	// Replace also removes what no revision has declared, unless it is left to a controller.
	Replace bool
	// Keeps says which drift stays as it is.
	Keeps KeptDrift
	// Patches names the managers of the program's own Patches. What they have set or removed stays so.
	Patches []string
}

// KeptDrift selects some of the fields on which the manifests agree, and only the cluster differs.
type KeptDrift int

// KeepRivals keeps what anything but a person's tool has set.
const (
	KeepNone KeptDrift = iota
	KeepRivals
	KeepAll
)

func (k KeptDrift) covers(c Change) bool {
	return c.Drift && (k == KeepAll || k == KeepRivals && c.IsRivals())
}

// An UpgradePlan takes an object's content from Before to After in one write.
type UpgradePlan struct {
	Before, After doc.Object
	// Owners, if not nil, replaces managedFields in the same write.
	Owners  field.Owners
	Changes []Change
	// Yields lists the fields that differ from the manifest, and stay so.
	Yields []Change

	from *upgrader
}

// An upgrader holds the trees of the object while its plan is made.
type upgrader struct {
	in    UpgradeInput
	rules kubeplan.View
	kind  schema.GroupKind
	root  spot
	plan  UpgradePlan
}

// A spot is one field in the new manifest, on the cluster, and in each earlier manifest. Its nodes are nil where the field is absent.
type spot struct {
	now, live *field.Node
	earlier   []*field.Node
}

// Upgrade returns the plan. It fails only if the live object's managedFields cannot be read.
func Upgrade(in UpgradeInput) (UpgradePlan, error) {
	rules, err := kubeplan.ViewOf(kubeplan.Input{Kind: in.Kind, Scope: kubeplan.Whole, Options: in.Options, Now: object.Stub(in.Live), Live: in.Live})
	if err != nil {
		return UpgradePlan{}, err
	}
	u := &upgrader{in: in, rules: rules, kind: object.RefOf(in.Live).GroupKind}
	u.root = spot{now: u.treeOf(in.Now), live: u.treeOf(in.Live)}
	for _, obj := range in.Earlier {
		u.root.earlier = append(u.root.earlier, u.treeOf(obj))
	}
	u.plan = UpgradePlan{Before: doc.Map(u.root.live.Value), from: u}
	u.plan.After = doc.Map(u.mergeEntries(u.root))
	u.dropDerived()
	u.renameManagers()
	return u.plan, nil
}

func (u *upgrader) treeOf(obj doc.Object) *field.Node {
	if obj["stringData"] != nil {
		obj = doc.Clone(obj)
		object.FoldStringData(obj)
	}
	content := object.Content(obj)
	if u.in.Kind.HasStatus {
		delete(content, "status")
	}
	return u.in.Kind.Shape.Tree(content)
}

// renameManagers gives the helm command's manager what a Release has written under its own name.
// Helm's server-side apply takes over the first, but conflicts with the second.
func (u *upgrader) renameManagers() {
	owners := u.rules.Owners
	for _, entry := range u.rules.Owners {
		if u.in.Manager == HelmManager && entry.Name != HelmManager && kubeplan.IsHelms(entry.Manager) && entry.Operation == field.Update {
			renamed := entry.Manager
			renamed.Name = HelmManager
			owners = owners.Revoke(entry.Is, entry.Fields).Grant(renamed, entry.Fields)
			u.plan.Owners = owners
		}
	}
}

// last returns the field in the last good revision.
func (s spot) last() *field.Node {
	if len(s.earlier) == 0 {
		return nil
	}
	return s.earlier[0]
}

// node returns the field in any document that has it.
func (s spot) node() *field.Node {
	if s.now != nil {
		return s.now
	}
	return s.live
}

// isSet reports whether a node has a value. A null stands for none.
func isSet(n *field.Node) bool { return n.ValueOrNil() != nil }

// merge returns the field's value after the write, or nil.
func (u *upgrader) merge(s spot) any {
	switch {
	case !isSet(s.now):
		// A null that the chart has just gained removes a value that it never declared.
		isNewNull := s.now != nil && len(s.earlier) > 0 && s.last() == nil
		if isSet(s.live) && (slices.ContainsFunc(s.earlier, isSet) || isNewNull || u.in.Replace && !isTenons(s.live.Path)) {
			return u.drop(s)
		}
		return s.live.ValueOrNil()
	case !isSet(s.live):
		if s.now.StoredAsAbsent() || u.isPatchedAway(s.now) {
			return nil
		}
	case hasEntries(s.now) && hasEntries(s.live) && (doc.Map(s.now.Value) == nil) == (doc.Map(s.live.Value) == nil):
		return u.mergeEntries(s)
	case s.now.Equal(s.live):
		return s.live.Value
	case u.isLeft(s):
		u.yield(s)
		return s.live.Value
	}
	return u.change(u.describe(s))
}

// isTenons reports whether a field is an annotation that Tenon has added, and that no manifest has.
func isTenons(path fieldpath.Path) bool {
	return path.Equals(kubeplan.HolderPath) || path.Equals(restart.TriggerPath)
}

// change records a change, and returns the value that results.
func (u *upgrader) change(c Change) any {
	if u.in.Keeps.covers(c) {
		return c.Theirs
	}
	u.plan.Changes = append(u.plan.Changes, c)
	return c.Ours
}

// yield records that a live value stays.
func (u *upgrader) yield(s spot) {
	c := u.describe(s)
	c.Fate = finding.Yielded
	u.plan.Yields = append(u.plan.Yields, c)
}

// hasEntries reports whether a node is a map, or a list whose items have keys.
func hasEntries(n *field.Node) bool { return n != nil && (doc.Map(n.Value) != nil || n.Divisible()) }

// isLeft reports whether a live value stays, because it is a controller's or a Patch's.
func (u *upgrader) isLeft(s spot) bool {
	others := u.othersAt(s.live)
	if len(others) == 0 {
		return false
	}
	if slices.ContainsFunc(others, func(m field.Manager) bool { return slices.Contains(u.in.Patches, m.Name) }) {
		return true
	}
	if !isSet(s.now) && isSet(s.last()) && u.rules.IsOnlyAddedTo(s.live, others) {
		return false // the entries that the chart has dropped must go
	}
	// Charts ask for a lax webhook on install only. Going back to such a manifest is no wish to loosen what a controller has tightened.
	isTightened := !isSet(s.last()) && slices.ContainsFunc(kinds.YieldsOf(u.kind), func(y kinds.Yield) bool {
		return y.Value != "" && slices.ContainsFunc(y.Paths, func(p field.Pattern) bool { return p.Covers(s.live) })
	})
	unchanged := !isSet(s.now) || len(s.earlier) == 0 || s.now.Equal(s.last()) || isTightened
	return u.rules.Yields(s.node(), s.live, unchanged, others)
}

// isPatchedAway reports whether one of the program's Patches has removed a declared field, or all that is in it.
func (u *upgrader) isPatchedAway(n *field.Node) bool {
	if len(u.in.Patches) == 0 {
		return false
	}
	removed := fieldpath.NewSet()
	for _, e := range journal.Read(u.in.Live) {
		for _, t := range e.Taken {
			if slices.Contains(u.in.Patches, e.Manager) && (t.Removed || t.Excluded) {
				removed.Insert(t.Path)
			}
		}
	}
	return !removed.Empty() && all(slices.Collect(n.Leaves()), func(leaf *field.Node) bool { return leaf.StoredAsAbsent() || removed.Has(leaf.Path) }) && !n.Inner()
}

// drop returns what stays of a live value that the chart no longer declares, or nil.
func (u *upgrader) drop(s spot) any {
	// Without its replicas a workload would fall to one pod, just as an autoscaler is taking over.
	if u.isLeft(s) || u.rules.IsReplicas(s.live.Path) && !u.in.Replace {
		if slices.ContainsFunc(s.earlier, isSet) && !s.live.Equal(s.last()) {
			u.yield(s)
		}
		return s.live.Value
	}
	// What others have added to labels or to a list stays. The rest of a struct or of an item would be invalid alone.
	if hasEntries(s.live) && len(s.live.Children()) > 0 && !s.live.IsStruct() && !s.live.IsItem() {
		if rest := u.mergeEntries(s); len(doc.Map(rest))+len(doc.List(rest)) > 0 {
			return rest
		}
		return nil
	}
	return u.change(u.describe(s))
}

// entries are the children of a map or a list, by names that pair them with those of another document.
type entries struct {
	names []string
	nodes map[string]*field.Node
}

// entriesOf also numbers the items that share a key, since a chart may set one variable twice.
func entriesOf(n *field.Node) entries {
	e := entries{nodes: map[string]*field.Node{}}
	for _, child := range n.Children() {
		key := child.Path[len(child.Path)-1].String()
		name := key
		for i := 2; e.nodes[name] != nil; i++ {
			name = fmt.Sprint(key, "#", i)
		}
		e.names, e.nodes[name] = append(e.names, name), child
	}
	return e
}

// mergeEntries merges each entry of a map, or each item of a list.
func (u *upgrader) mergeEntries(s spot) any {
	now, live := entriesOf(s.now), entriesOf(s.live)
	var earlier []entries
	for _, n := range s.earlier {
		earlier = append(earlier, entriesOf(n))
	}
	isMap := doc.Map(s.live.Value) != nil
	order := weave(now.names, live.names)
	if !isMap {
		order = u.orderItems(s, now, live, order)
	}
	asMap, asList := maps.Clone(doc.Map(s.live.Value)), []any{}
	for _, name := range order {
		entry := spot{now: now.nodes[name], live: live.nodes[name]}
		for _, e := range earlier {
			entry.earlier = append(entry.earlier, e.nodes[name])
		}
		v := u.mergeEntry(s, entry)
		switch {
		case !isMap && v != nil:
			asList = append(asList, v)
		case v != nil:
			asMap[entry.node().Name()] = v
		case isMap && isSet(entry.live):
			delete(asMap, entry.live.Name())
		}
	}
	if isMap {
		return asMap
	}
	return asList
}

// mergeEntry is merge, but it also removes a field that cannot stand beside one which the write sets.
func (u *upgrader) mergeEntry(parent, s spot) any {
	if isSet(s.now) || !isSet(s.live) || !isSet(parent.now) || !kinds.HasExclusions(parent.now.BuiltInType()) || s.live.StoredAsAbsent() {
		return u.merge(s)
	}
	by := kubeplan.ExcluderOf(s.live, parent.now)
	if by == nil || slices.ContainsFunc(s.earlier, isSet) {
		return u.merge(s)
	}
	if live := parent.live.Peer(by); live != nil && (!by.IsLeaf() || by.Equal(live)) {
		return u.merge(s) // the server has accepted the two together
	}
	c := u.describe(s)
	c.Drift = len(parent.earlier) > 0 && all(parent.earlier, func(n *field.Node) bool { return by.Equal(n.Peer(by)) })
	return u.change(c)
}

// weave returns the declared names in their order, with each live name that is not declared after the one that it follows now.
func weave(declared, live []string) []string {
	woven, at := slices.Clone(declared), 0
	for _, name := range live {
		if i := slices.Index(woven, name); i >= 0 {
			at = i + 1
		} else {
			woven, at = slices.Insert(woven, at, name), at+1
		}
	}
	return woven
}

// orderItems returns the order of a list after the write, and records it as a change if it is one.
func (u *upgrader) orderItems(s spot, now, live entries, woven []string) []string {
	among := func(e, other entries) []string {
		return slices.DeleteFunc(slices.Clone(e.names), func(name string) bool { return other.nodes[name] == nil })
	}
	ours, theirs := among(now, live), among(live, now)
	if slices.Equal(ours, theirs) {
		return woven
	}
	c := Change{Field: finding.Field{Path: s.now.Path, At: s.now.At, Ours: ours, Theirs: theirs, Order: true, Fate: finding.Restored, InRelease: true}, spot: s}
	c.Drift = len(s.earlier) > 0 && all(s.earlier, func(n *field.Node) bool {
		return slices.Equal(among(entriesOf(n), now), among(now, entriesOf(n)))
	})
	if c.Overwrites = c.Drift; u.in.Keeps.covers(c) {
		return weave(live.names, now.names)
	}
	u.change(c)
	return woven
}

func all[T any](items []T, test func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !test(item) })
}
