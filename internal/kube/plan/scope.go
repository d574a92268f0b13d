package plan

import (
	"tenon/internal/doc"
	"tenon/internal/kube/field"
)

// A Scope says how much of its object a resource stands for. It holds each rule
// in which a whole resource and a Patch differ.
type Scope interface {
	// wroteEarlier reports whether an earlier Pulumi provider wrote as m on this resource's behalf.
	wroteEarlier(live doc.Object, m field.Manager) bool
	// claimFields moves to our manager the fields that the apply must be able to remove.
	claimFields(p *planner)
	// addedItsItems reports whether the resource put each list item that it declares there itself.
	addedItsItems() bool
	// mayUndoPerson reports whether a field may be taken from a person's tool without patchForce.
	mayUndoPerson(declaredBefore, ours bool) bool
	// givesBack reports whether an overwritten value is recorded, to be restored later.
	givesBack(Options) bool
	// matters reports whether adding or removing a node of the program is a change.
	matters(p *planner, n *field.Node) bool
	// replacedBy lists the fields whose change needs a new object.
	replacedBy(p *planner) []field.Pattern
	// recoverDropped adds to last what inherited inputs show that the program has dropped.
	recoverDropped(p *planner, inputs *field.Node, last doc.Object)
	// delete decides about a live object that has the resource's name.
	delete(DeleteInput) DeletePlan
}

// The two scopes.
var (
	// Whole is the scope of a resource that creates and deletes its object.
	Whole Scope = whole{}
	// Patch is the scope of a resource that owns some fields of somebody else's object.
	Patch Scope = patch{}
)
