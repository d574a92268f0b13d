package cascade

import (
	"tenon/internal/doc"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/object"
	"tenon/internal/kube/state"
)

// A Stack has what is known of a stack besides what its objects say: which it made, and which of those it means to keep.
type Stack struct {
	source journal.Source
	// objects and releases say whether each is to stay. Their keys are UIDs, and namespaces with names.
	objects, releases map[string]bool
	// patched holds the UIDs of the Patches' targets.
	patched map[string]bool

	// Declares, if set, reports whether the program still has an object.
	Declares func(object.Ref) bool
	// Deletes, if set, reports whether the run has begun to delete an object.
	Deletes func(Item) bool
}

// NewStack returns a stack with no resources. source is any resource of it.
func NewStack(source journal.Source) Stack {
	return Stack{source: source, objects: map[string]bool{}, releases: map[string]bool{}, patched: map[string]bool{}}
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

// Keep records that the object with the given UID stays, whichever resource has it in the state.
func (s Stack) Keep(uid string) { s.objects[uid] = true }
