package plan

import (
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
)

// buildBody returns the content of the apply.
func (p *planner) buildBody() doc.Object {
	body := doc.Clone(doc.Map(p.now.Value))
	p.followIgnored(body)
	p.plan.Force = p.Options.Force || len(p.found) == 0
	if p.Scope.givesBack(p.Options) {
		p.plan.Memory.Taken = slices.Clone(p.Last.Taken)
	}

	ours := p.ours()
	for leaf := range p.shape.Tree(doc.Clone(body)).Leaves() {
		if !field.Within(p.ignored, leaf.Path) {
			p.decide(body, leaf, ours.Has(leaf.Path))
		}
	}
	p.order(body)
	p.markHolder(body)
	p.resetSticky(body)
	p.recordRemovals()
	p.giveBack(body)
	p.clearExcluded(p.shape.Tree(body))
	p.noteUnseenRemovals(p.shape.Tree(body))
	p.passRecordsOn()
	p.writeJournal(body)
	return body
}

// HolderPath is where HolderAnnotation stands.
var HolderPath = fieldpath.MakePathOrDie("metadata", "annotations", HolderAnnotation)

// markHolder writes our adoption token over any earlier one. The annotation is not
// part of the program, so no diff shows it.
func (p *planner) markHolder(body doc.Object) {
	if p.Holder == "" {
		return
	}
	p.shape.Put(body, HolderPath, p.Holder)
	if object.Annotation(p.Live, HolderAnnotation) != p.Holder {
		p.valuesDiffer, p.plan.Force, p.plan.Lock = true, true, true
	}
}

// decide settles what the apply sends for one declared field.
func (p *planner) decide(body doc.Object, leaf *field.Node, ours bool) {
	live, others := p.live.Find(leaf.Path), p.others(leaf.Path)
	declared := p.now.Find(leaf.Path)
	unchanged := declared != nil && declared.Equal(p.last.Find(leaf.Path)) && p.last.Find(leaf.Path) != nil

	if leaf.Equal(live) || unchanged && p.isNormalizedByServer(leaf.Path) {
		p.agree(body, leaf, live, ours, others)
		return
	}
	contested := p.contested(leaf)
	if len(others) > 0 && p.yields(leaf, live, unchanged || p.isAdopting(), others) {
		p.leaveOut(body, leaf.Path)
		if !isControlAnnotation(leaf) {
			p.plan.Yields = append(p.plan.Yields, contested)
		}
		return
	}

	p.valuesDiffer = true
	if unchanged {
		p.drifted = append(p.drifted, declared)
	}
	if doc.HasUnknown(leaf.Value) {
		p.noteUnseen(contested)
		return
	}
	if len(others) > 0 && !p.Options.Force {
		if !all(others, func(m field.Manager) bool { return p.mayOverwrite(m, leaf, ours) }) {
			p.plan.Conflicts = append(p.plan.Conflicts, contested)
			return
		}
		p.plan.Force, p.plan.Lock = true, true
	}
	if !leaf.IsKey() || len(leaf.Parent.Children()) == 1 { // an item's other fields name it too
		p.noteUnseen(contested)
	}
	if len(others) > 0 || live != nil && !ours {
		p.take(contested, overwritten)
	}
}

// agree handles a field that is already as declared.
func (p *planner) agree(body doc.Object, leaf, live *field.Node, ours bool, others []field.Manager) {
	switch {
	case leaf.Divisible() && len(live.Children()) > 0:
		p.emptyOut(body, leaf, live)
	case len(others) == 0:
		if live != nil && !ours && !leaf.Divisible() {
			p.take(p.contested(leaf), overwritten) // the apply makes it ours alone, and a delete would then prune it
		}
	case live == nil:
		p.leaveOut(body, leaf.Path) // a zero that the server drops would count as a change
	case !leaf.Divisible():
		p.shape.Put(body, leaf.Path, live.Value) // the server compares spellings, not meanings
	}
}

// emptyOut handles a map that the program has emptied. Pruning all its keys would leave a null.
// A custom resource refuses that, so it goes in two steps. A built-in kind would lose the map.
func (p *planner) emptyOut(body doc.Object, leaf, live *field.Node) {
	ours := p.ours()
	for n := range live.Leaves() {
		if !ours.Has(n.Path) || len(p.others(n.Path)) > 0 {
			return
		}
	}
	if !kinds.BuiltIn(p.ref.Group) {
		p.leaveOut(body, leaf.Path)
		p.plan.Again = true
	} else if p.Scope == Whole && !leaf.StoredAsAbsent() {
		p.mergeInstead()
	}
}

func (p *planner) leaveOut(body doc.Object, path fieldpath.Path) {
	p.shape.Remove(body, path)
	p.plan.Complete = false
}

// mayOverwrite reports whether a field can be taken from m without patchForce.
func (p *planner) mayOverwrite(m field.Manager, leaf *field.Node, ours bool) bool {
	return p.Options.Overwrite || IsKeeper(m) || p.addsAgain(m, leaf) || IsPerson(m) && p.Scope.mayUndoPerson(p.last.Find(leaf.Path) != nil, ours)
}

// order settles the order of the items in keyed lists. Nobody owns an order, but an
// apply sets it. A Patch names only some items, so it follows the live order unless
// the program has changed its own.
func (p *planner) order(body doc.Object) {
	p.keepLiveOrder(body, func(list *field.Node) bool {
		edited := reordered(p.last.Find(list.Path), list)
		p.valuesDiffer = p.valuesDiffer || edited
		return !edited && (!p.Scope.addedItsItems() || field.Within(p.ignored, list.Path))
	})
}

// orderReturns does the same for the items that the body names only to give values back.
// The order of variables or init containers has a meaning.
func (p *planner) orderReturns(body doc.Object) {
	if len(p.plan.Returns) > 0 {
		p.keepLiveOrder(body, func(list *field.Node) bool { return !reordered(p.last.Find(list.Path), p.now.Find(list.Path)) })
	}
}

// keepLiveOrder asks about each keyed list of the body that is not in its live order, and sorts those that are chosen.
func (p *planner) keepLiveOrder(body doc.Object, chosen func(list *field.Node) bool) {
	for list := range p.shape.Tree(doc.Clone(body)).All() {
		if doc.List(list.Value) == nil || !list.Divisible() {
			continue
		}
		if live := p.live.Find(list.Path); reordered(live, list) && chosen(list) {
			// Lists further in are found by key, so they may be sorted later.
			p.shape.Put(body, list.Path, inOrderOf(live, p.shape.Tree(body).Find(list.Path)))
		}
	}
}

// shared returns the items of list that the other list has too.
func shared(other, list *field.Node) []*field.Node {
	return slices.DeleteFunc(slices.Clone(list.Children()), func(item *field.Node) bool { return other.Peer(item) == nil })
}

func byPlaceIn(other *field.Node) func(a, b *field.Node) int {
	return func(a, b *field.Node) int { return index(other.Peer(a)) - index(other.Peer(b)) }
}

// reordered reports whether the items that two lists share stand in different orders.
func reordered(other, list *field.Node) bool {
	return !slices.IsSortedFunc(shared(other, list), byPlaceIn(other))
}

// inOrderOf returns list with the shared items in the other's order; new items keep their places.
func inOrderOf(other, list *field.Node) []any {
	items := slices.Clone(doc.List(list.Value))
	places := shared(other, list)
	for i, item := range slices.SortedFunc(slices.Values(places), byPlaceIn(other)) {
		items[index(places[i])] = item.Value
	}
	return items
}

func index(item *field.Node) int { return item.At[len(item.At)-1].Index }
