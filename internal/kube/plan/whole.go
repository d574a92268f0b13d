package plan

import (
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/kinds"
)

type whole struct{}

// wroteEarlier accepts the names that the official provider used without server-side apply.
// Its binary's name also wrote the objects of Helm releases, and those are not ours.
func (whole) wroteEarlier(live doc.Object, m field.Manager) bool {
	if m.Operation != field.Update || m.Subresource != "" {
		return false
	}
	return slices.Contains(clientSideNames, m.Name) || slices.Contains(binaryNames, m.Name) && ReleaseOf(live) == ""
}

func (whole) claimFields(p *planner) {
	p.claim(field.Filter(p.owners.HeldBy(IsKeeper), p.reclaimable), IsKeeper)
	p.claimFromPredecessors()
	p.claimImported()
	p.claimInjected()
	p.claimAddedTo()
	p.claimDropped()
	p.keepDropped()
}

// claimFromPredecessors takes the declared fields from the resources that the object moves away from. Their deletes withdraw the rest.
func (p *planner) claimFromPredecessors() {
	isPredecessor := func(m field.Manager) bool {
		return m.Subresource == "" && slices.Contains(p.Options.Predecessors, m.Name) && !p.isUs(m)
	}
	p.claim(field.Filter(p.owners.HeldBy(isPredecessor), func(path fieldpath.Path) bool { return p.declared(path) && !journal.IsPath(path) }), isPredecessor)
}

// claimImported has the first write after an import take from Helm the fields that were imported, unless Helm has changed them since.
func (p *planner) claimImported() {
	hasWritten := p.Last.Inherited || p.Last.Journal != (journal.Mark{}) || p.Last.Marks(p.Last.Seen) || p.Last.Marks(p.Live)
	if hasWritten {
		return
	}
	p.claim(field.Filter(p.owners.HeldBy(IsHelms), func(path fieldpath.Path) bool {
		imported := p.last.Find(path)
		return imported != nil && (!imported.IsLeaf() || imported.Equal(p.live.Find(path)))
	}), IsHelms)
}

func (whole) addedItsItems() bool { return true }

func (whole) mayUndoPerson(_, _ bool) bool { return true }

func (whole) givesBack(Options) bool { return false }

// matters ignores a value that only spells out an absence, such as an empty list.
func (whole) matters(p *planner, n *field.Node) bool {
	for leaf := range n.Leaves() {
		if !leaf.StoredAsAbsent() || !leaf.Equal(p.live.Find(leaf.Path)) {
			return true
		}
	}
	return !n.StoredAsAbsent() && doc.Map(n.Value) != nil && p.live.Find(n.Path) == nil
}

func (whole) replacedBy(p *planner) []field.Pattern {
	facts := kinds.Of(p.ref.GroupKind)
	patterns, data := slices.Clip(facts.Immutable), field.MustParsePatterns(facts.Data...)
	switch {
	case facts.Data != nil && doc.Bool(p.Live, "immutable"):
		return slices.Concat(patterns, data, field.MustParsePatterns("immutable"))
	case Rolls(p.Now, doc.Keys("data"), p.Options.MutableData):
		return append(patterns, data...)
	}
	return patterns
}

// recoverDropped also counts a live field that has no owner: the server records
// none for the data that a Secret's stringData became.
func (whole) recoverDropped(p *planner, inputs *field.Node, last doc.Object) {
	for old := range inputs.Leaves() {
		ownerless := len(p.found.Of(old.Path)) == 0 && p.live.Find(old.Path) != nil
		if p.now.Find(old.Path) == nil && (p.writtenByUs.Has(old.Path) || ownerless) {
			p.shape.Put(last, old.Path, old.Value)
		}
	}
}
