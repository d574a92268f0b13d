package cascade

import (
	"slices"

	"tenon/internal/doc"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/state"
)

// A Stack tells which objects a stack made, and which of those it means to keep.
type Stack struct {
	name string
	// objects and releases say whether each is to stay. Their keys are UIDs, and namespaces with names.
	objects, releases map[string]bool
	// patched holds the UIDs of the Patches' targets.
	patched map[string]bool

	// Declares, if set, reports whether the program still has an object.
	Declares func(object.Ref) bool
	// Deletes, if set, reports whether the run has begun to delete the object with a UID.
	Deletes func(uid string) bool
}

// NewStack returns a stack with no resources. name is that of state.StackName.
func NewStack(name string) Stack {
	return Stack{name: name, objects: map[string]bool{}, releases: map[string]bool{}, patched: map[string]bool{}}
}

// Add records a stored resource of any type. stays says that it is not deleted when the container is.
func (s Stack) Add(resourceType string, outputs doc.Object, stays bool) {
	switch token, err := state.ParseToken(resourceType); {
	case err != nil: // another provider's
	case token.Group == "helm.sh":
		s.releases[doc.String(outputs, "status", "namespace")+"/"+doc.String(outputs, "status", "name")] = stays
	case token.IsList(outputs):
		for _, item := range doc.List(outputs, "items") {
			s.objects[object.UID(doc.Map(item))] = stays
		}
	case token.IsPatchOf(doc.String(outputs, "kind")):
		s.patched[object.UID(outputs)] = true
	default:
		s.objects[object.UID(outputs)] = stays
	}
}

// A standing is what an object is to the stack.
type standing int

const (
	foreign standing = iota
	// going is the stack's own, and is deleted in this run anyway.
	going
	// kept is the stack's own, and is meant to stay.
	kept
)

func (s Stack) standing(item Item) standing {
	stays, stored := s.objects[item.UID]
	if !stored {
		stays, stored = s.releases[item.Release]
	}
	switch {
	case s.Deletes != nil && s.Deletes(item.UID):
		return going
	case stays, s.Declares != nil && s.Declares(item.Ref):
		return kept
	case stored:
		return going
	case !s.patched[item.UID] && slices.ContainsFunc(item.Managers, func(name string) bool { return plan.IsNameOf(name, s.name, item.Ref) }):
		return kept // it has left the state, as it does when it is retained on delete
	}
	return foreign
}
