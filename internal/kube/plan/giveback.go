package plan

import (
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
)

// Taken is a value that a Patch overwrote, and whose it was.
type Taken struct {
	Path fieldpath.Path
	// Value is nil for a zero that the server does not store, yet records an owner for.
	Value any
	// Owners is empty for a value that had none, such as a default.
	Owners []field.Manager
	// Removed is set if the Patch put no value in its place.
	Removed bool
}

// take records a live value that the apply is about to make ours.
func (p *planner) take(value Taken) {
	if !p.Scope.givesBack(p.Options) {
		return
	}
	taken := &p.plan.Memory.Taken
	*taken = slices.DeleteFunc(*taken, func(t Taken) bool { return t.Path.Equals(value.Path) })
	*taken = append(*taken, value)
	p.plan.Lock = true
}

// record returns what an earlier write took at the path, if it is to be given back.
func (p *planner) record(path fieldpath.Path) *Taken {
	i := slices.IndexFunc(p.Last.Taken, func(t Taken) bool { return t.Path.Equals(path) })
	if i < 0 || p.Options.NoGiveBack {
		return nil
	}
	return &p.Last.Taken[i]
}

// leadsToTaken reports whether the path is that of a taken value, or of a map, an item or a
// key on the way to one. We own those between the two writes that give the value back.
func (p *planner) leadsToTaken(path fieldpath.Path) bool {
	if n := p.live.Find(path); n != nil && n.IsKey() {
		path = n.Parent.Path
	}
	return slices.ContainsFunc(p.Last.Taken, func(t Taken) bool { return len(t.Path) >= len(path) && t.Path[:len(path)].Equals(path) })
}

// giveBack puts into the body the old values of the fields that the Patch has
// dropped. If a field is no longer ours alone, somebody else has changed it or
// wants it as it is, so it is left to them.
func (p *planner) giveBack(body doc.Object, ours *fieldpath.Set) {
	own := p.shape.Tree(body).Fields()
	p.plan.Memory.Taken = slices.DeleteFunc(p.plan.Memory.Taken, func(t Taken) bool {
		if p.now.Find(t.Path) != nil || t.Removed && p.staysRemoved(t) {
			return false
		}
		if ours.Has(t.Path) && len(p.others(t.Path)) == 0 || t.Removed && p.live.Find(t.Path) == nil {
			if t.Value != nil {
				p.shape.Put(body, t.Path, t.Value)
			}
			p.plan.Returns = append(p.plan.Returns, t)
			p.valuesDiffer, p.plan.Lock = true, true
		}
		return true
	})
	p.plan.borrowed = p.shape.Tree(body).Fields().Difference(own)
}

// GiveBack returns the ownership that completes the plan, given the object after
// the apply. It needs a write of its own, since the server makes whoever writes a value its owner.
func (plan Plan) GiveBack(applied doc.Object) (field.Owners, error) {
	owners, err := field.ReadOwners(applied)
	if err != nil {
		return nil, err
	}
	returned := owners.Revoke(plan.me.Is, plan.borrowed)
	for _, t := range plan.Returns {
		for _, m := range t.Owners {
			returned = returned.Grant(m, fieldpath.NewSet(t.Path))
		}
	}
	return returned, nil
}
