package plan

import (
	"slices"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
)

type patch struct{}

// wroteEarlier accepts none of the official provider's shared names: to a Patch, they are its target's author.
func (patch) wroteEarlier(doc.Object, field.Manager) bool { return false }

func (patch) claimFields(p *planner) {
	p.keepDropped()
	p.claimRemoved()
}

func (patch) addedItsItems() bool { return false }

// mayUndoPerson lets a Patch undo a person's edit to its own field. It must be
// told to take a field that was the person's all along.
func (patch) mayUndoPerson(declaredBefore, ours bool) bool { return declaredBefore && !ours }

func (patch) givesBack(o Options) bool { return !o.NoGiveBack }

// matters counts a zero too: in a Patch it is there to overwrite somebody else's value.
func (patch) matters(_ *planner, n *field.Node) bool {
	for range n.Leaves() {
		return true
	}
	return false
}

func (patch) replacedBy(*planner) []field.Pattern { return nil }

func (patch) recoverDropped(p *planner, inputs *field.Node, last doc.Object) {
	dropped := slices.DeleteFunc(slices.Collect(inputs.Leaves()), func(old *field.Node) bool { return !p.writtenByUs.Has(old.Path) })
	for _, leaf := range append(dropped, p.displaced(inputs)...) {
		if p.now.Find(leaf.Path) == nil {
			p.shape.Put(last, leaf.Path, leaf.Value)
		}
	}
}
