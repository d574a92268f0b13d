package plan

import (
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/finding"
	"tenon/internal/kube/journal"
)

// settleOwnership works out who must own what before the apply. An apply prunes
// exactly what our manager holds and the body lacks, so afterwards our manager
// holds what the program dropped, and nothing that it never declared.
func (p *planner) settleOwnership() {
	p.repairVersions()
	p.splitEarlierManagers()
	p.Scope.claimFields(p)
	p.claimDerived()
}

// repairVersions rewrites the entries of managedFields that name an unusable API version.
func (p *planner) repairVersions() {
	if p.UsableVersions == nil {
		return
	}
	var repaired field.Owners
	for _, entry := range p.owners {
		if !slices.Contains(p.UsableVersions, entry.APIVersion) {
			entry.APIVersion = p.me.APIVersion
		}
		repaired = repaired.Grant(entry.Manager, entry.Fields)
	}
	p.owners = repaired
}

// declared reports whether the program names the path, now or last time.
func (p *planner) declared(path fieldpath.Path) bool {
	for _, tree := range []*field.Node{p.now, p.last} {
		// What lies inside a leaf is declared with it: another version's schema may divide it.
		if n := tree.Nearest(path); len(n.Path) == len(path) || n.Parent != nil && !n.Divisible() {
			return true
		}
	}
	return path.Equals(HolderPath) || journal.IsPath(path) || p.leadsToTaken(path) || p.Options.Restart != "" && isTrigger(path)
}

// splitEarlierManagers divides the fields of each manager that has written for this resource, under any name.
func (p *planner) splitEarlierManagers() {
	for _, entry := range p.owners {
		if p.wroteForUs(entry.Manager) {
			p.divide(entry)
		}
	}
	if !p.Scope.addedItsItems() { // `tenon release` may have given the keeper fields inside our items too
		alone := field.Filter(p.ours(), func(path fieldpath.Path) bool { return len(p.others(path)) == 0 })
		p.owners = p.owners.Grant(KeeperAt(p.ownVersion()), p.supports(p.owners.HeldBy(IsKeeper), alone))
	}
}

// divide gives the declared fields of one such manager to our current one, and the rest to the keeper.
func (p *planner) divide(entry field.Entry) {
	mine := field.Filter(entry.Fields, p.declared)
	rest := entry.Fields.Difference(mine)
	if rest.Empty() && entry.Is(p.me) {
		return
	}
	if entry.APIVersion == doc.String(p.Live, "apiVersion") {
		rest = field.Filter(rest, func(path fieldpath.Path) bool { return p.live.Find(path) != nil })
	}
	if p.isLeftByUnfinishedWrite(entry.Manager, rest) {
		rest = fieldpath.NewSet()
	}
	me := p.me
	me.APIVersion, me.Time = entry.APIVersion, entry.Time
	p.owners = p.owners.Revoke(entry.Is, entry.Fields).Grant(me, mine).
		Grant(KeeperAt(entry.APIVersion), rest.Union(p.supports(rest, mine)))
}

// isLeftByUnfinishedWrite reports whether a Patch's undeclared fields are only defaults that an interrupted write has left
// with it: those that claimDerived took, or that came with a revert's edit. With the keeper they would outlast the Patch.
func (p *planner) isLeftByUnfinishedWrite(m field.Manager, undeclared *fieldpath.Set) bool {
	if p.Scope == Whole || m.Name != p.Manager || undeclared.Empty() {
		return false
	} else if m.Operation == field.Apply {
		stale, _ := p.derived()
		return undeclared.Difference(stale).Empty()
	}
	return field.Filter(undeclared, func(path fieldpath.Path) bool {
		n := p.live.Find(path)
		return n == nil || !n.IsUsualDefault()
	}).Empty()
}

// supports returns those of our fields whose removal would take the kept ones with it:
// the maps around them. A list item and its keys count only for a Patch, for which
// undeclared fields inside an item show that the item was there first. A whole
// resource added its items itself, and dropping one must remove it.
func (p *planner) supports(kept, ours *fieldpath.Set) *fieldpath.Set {
	return field.Filter(ours, func(path fieldpath.Path) bool {
		n := p.live.Find(path)
		if n != nil && n.IsKey() {
			n = n.Parent
		}
		return n != nil && (!p.Scope.addedItsItems() || !n.IsItem()) && !field.Below(kept, n.Path).Empty()
	})
}

// reclaimable reports whether a whole resource takes a path back from the keeper.
func (p *planner) reclaimable(path fieldpath.Path) bool {
	n := p.live.Find(path)
	return p.declared(path) && (n == nil || n.IsLeaf() || n.IsItem())
}

// claim moves fields from the chosen managers to ours.
func (p *planner) claim(fields *fieldpath.Set, from func(field.Manager) bool) {
	me := p.me
	me.APIVersion = p.ownVersion()
	p.owners = p.owners.Revoke(from, fields).Grant(me, fields)
}

// mayRemoveFrom reports whether a whole resource may remove m's fields.
func mayRemoveFrom(m field.Manager) bool { return IsKeeper(m) || IsPerson(m) }

// claimDropped makes sure that what the program dropped is pruned even if we do
// not own it, as after an import, unless another tool or controller still wants it.
func (p *planner) claimDropped() {
	fields := fieldpath.NewSet()
	for old := range p.last.All() {
		live := p.live.Find(old.Path)
		if live == nil || p.now.Find(old.Path) != nil || p.isReplicas(old.Path) || field.Within(p.ignored, old.Path) {
			continue
		}
		if others := p.others(old.Path); !all(others, mayRemoveFrom) {
			if old.IsLeaf() && !old.IsKey() {
				p.plan.Lingering = append(p.plan.Lingering, finding.Field{Path: old.Path, At: old.At, Owners: others})
			}
		} else if old.IsLeaf() || old.IsItem() {
			fields.Insert(old.Path)
		} else {
			p.addDefaults(fields, live)
		}
	}
	p.claim(fields, mayRemoveFrom)
}

// addDefaults adds a dropped struct and the defaults in it. They belong to
// whoever created the object by POST, and alone they would be invalid: a probe
// with a period but no handler.
func (p *planner) addDefaults(fields *fieldpath.Set, dropped *field.Node) {
	if len(p.others(dropped.Path)) == 0 {
		return
	}
	stays := false
	for _, child := range dropped.Children() {
		others := p.others(child.Path)
		if child.IsDefault() && all(others, mayRemoveFrom) {
			fields.Insert(child.Path)
		} else if p.last.Find(child.Path) == nil && len(others) > 0 || !all(others, mayRemoveFrom) {
			stays = true
		}
	}
	if !stays {
		fields.Insert(dropped.Path)
	}
}

var replicasPath = fieldpath.MakePathOrDie("spec", "replicas")

func (p *planner) isReplicas(path fieldpath.Path) bool {
	return p.Kind.HasScale && path.Equals(replicasPath)
}

// keepDropped hands the keeper those dropped fields that must not be pruned.
// Pruned replicas would fall to 1 just as an autoscaler is taking over.
func (p *planner) keepDropped() {
	ours := p.ours()
	kept := field.Filter(ours, func(path fieldpath.Path) bool {
		if p.now.Find(path) != nil || len(p.others(path)) > 0 || journal.IsPath(path) {
			return false
		}
		if t := p.record(path); t != nil {
			return t.Lost && p.blockerOf(*t, p.now) == nil
		}
		return p.isReplicas(path) || p.Keep != nil && p.Keep.Has(path) || p.standsInForLost(path)
	})
	version := p.ownVersion()
	p.owners = p.owners.Revoke(p.me.Is, kept).Grant(KeeperAt(version), kept.Union(p.supports(kept, ours)))
	for n := range p.live.Leaves() {
		if kept.Has(n.Path) && !n.IsKey() {
			p.plan.Lingering = append(p.plan.Lingering, finding.Field{Path: n.Path, At: n.At, Owners: []field.Manager{KeeperAt(version)}})
		}
	}
}

func all[T any](items []T, test func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !test(item) })
}
