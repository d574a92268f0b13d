package plan

import "tenon/internal/doc"

// orderReturns keeps the list items that the body names only to give values back in their live
// order. An apply sets the order, and that of variables or init containers has a meaning.
func (p *planner) orderReturns(body doc.Object) {
	if len(p.plan.Returns) == 0 {
		return
	}
	for list := range p.shape.Tree(doc.Clone(body)).All() {
		if doc.List(list.Value) == nil || !list.Divisible() {
			continue
		}
		live, edited := p.live.Find(list.Path), reordered(p.last.Find(list.Path), p.now.Find(list.Path))
		if !edited && reordered(live, list) {
			p.shape.Put(body, list.Path, inOrderOf(live, p.shape.Tree(body).Find(list.Path)))
		}
	}
}
