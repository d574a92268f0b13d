package plan

import (
	"tenon/internal/doc"
	"tenon/internal/kube/object"
)

// A CreateOutcome is what the create of a whole resource does.
type CreateOutcome int

// The outcomes of a create.
const (
	// New makes the object, as soon as its name is free.
	New CreateOutcome = iota
	// Resume goes on with an object that an earlier attempt of this same create made, in this run or an interrupted one.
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
	// Unanswered is the manager under which this run sent a create that got no answer, or "".
	Unanswered string
	// Abandoned is set if an interrupted create of this very resource made Live; see Stack.Abandoned.
	Abandoned bool
	// MayAdopt is set if the user has asked for existing objects to be taken over.
	MayAdopt bool
}

// Create decides what to do about the object, if any, that has a new resource's name.
func Create(in CreateInput) CreateOutcome {
	switch {
	case in.Live == nil || object.Terminating(in.Live):
		return New
	case in.Unanswered != "" && object.HasManager(in.Live, in.Unanswered), in.Abandoned:
		return Resume
	case in.MayAdopt:
		return Adopt
	}
	return Clash
}
