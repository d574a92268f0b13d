package plan

import (
	"tenon/internal/doc"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/object"
)

// A CreateOutcome is what the create of a whole resource does.
type CreateOutcome int

// The outcomes of a create.
const (
	// New makes the object, as soon as its name is free.
	New CreateOutcome = iota
	// Made finds that a request of this very create was stored, though its answer was lost.
	Made
	// Resume goes on with the object that an interrupted run has made for this resource.
	Resume
	// Adopt takes over somebody else's object.
	Adopt
	// Clash fails, and leaves the object that has the name alone.
	Clash
)

// CreateInput is all that the plan for a create depends on.
type CreateInput struct {
	// Live is the object that has the name, or nil.
	Live doc.Object
	// Source is the resource, and Began is when its create began.
	Source journal.Source
	Began  int64
	// Unanswered is the manager under which this create has sent a request that got no answer, or "".
	Unanswered string
	// InState is set if the run has seen Live in the state.
	InState bool
	// MayAdopt is set if the user has asked for existing objects to be taken over.
	MayAdopt bool
}

// Create decides what to do about the object, if any, that has a new resource's name.
func Create(in CreateInput) CreateOutcome {
	switch {
	case in.Live == nil || object.Terminating(in.Live):
		return New
	case in.hasMade():
		return Made
	case !in.InState && IsResumable(in.Live, in.Source):
		return Resume
	case in.MayAdopt:
		return Adopt
	}
	return Clash
}

// hasMade goes by the journal. A write that a policy has kept from having one is known by its
// manager, but only by a generated name: every stack's client-side writes have the same.
func (in CreateInput) hasMade() bool {
	if created := CreateEntry(in.Live, in.Source); created != nil {
		return created.Created == in.Began
	}
	return IsNameOf(in.Unanswered, in.Source.Stack, object.RefOf(in.Live)) && object.HasManager(in.Live, in.Unanswered)
}

// String names the outcome for the debug log.
func (o CreateOutcome) String() string {
	return [...]string{New: "create it once the name is free", Made: "this create has made it", Resume: "resume", Adopt: "adopt", Clash: "clash"}[o]
}
