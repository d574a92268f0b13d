package plan

import (
	"slices"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/kinds"
)

// dropDerived removes the fields that the cluster has filled in from a value which the write changes, so that it fills them in again.
func (u *upgrader) dropDerived() {
	shape := u.in.Kind.Shape
	for _, n := range kinds.Outdated(u.root.live, shape.Tree(u.plan.After)) {
		if !isSet(u.root.now.Find(n.Path)) && all(slices.Collect(n.Leaves()), u.isFilledIn) {
			u.plan.After = doc.Clone(u.plan.After) // it shares its unchanged parts with the live object
			shape.Remove(u.plan.After, n.Path)
		}
	}
}

// isFilledIn reports whether a field that the chart does not declare comes from the cluster. Helm's create also owns the server's defaults.
func (u *upgrader) isFilledIn(n *field.Node) bool {
	return len(u.othersAt(n)) == 0 || u.rules.IsLeftToControllers(n)
}
