// Package engine is a model of the Pulumi engine, for tests that need its calls but not the time that its CLI takes.
// A Host starts and ends the providers of one run, and a Deployment takes the steps of that run.
//
// The model takes one resource at a time. It knows no dependencies, and leaves it to the caller to put
// the old values of ignoreChanges into a goal's inputs.
package engine

import (
	"slices"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"
)

// Options are the resource options, which the engine stores with a resource.
type Options struct {
	IgnoreChanges []string
	// Timeout is in seconds. With zero, the provider chooses.
	Timeout        float64
	RetainOnDelete bool
	// Origin is for the caller, who can find its own declaration again by it.
	Origin any
}

// A Goal is one resource as a program declares it.
type Goal struct {
	URN string
	// Aliases are the URNs that it had before.
	Aliases []string
	Inputs  *structpb.Struct
	Options
	// Replace is set if `pulumi up --replace` names it.
	Replace bool
	// DeleteBeforeReplace is the resource option of that name.
	DeleteBeforeReplace bool
}

// A State is one resource in a stack's state. A deployment never changes one, but puts another in its place.
type State struct {
	URN, ID         string
	Inputs, Outputs *structpb.Struct
	Options
	// InitErrors holds the reasons of a partial failure. They make the engine update even with no diff.
	InitErrors []string
	// Replaced is set once its replacement exists, and only its delete is left to do.
	Replaced bool
	// PendingReplacement is set once it was deleted to make room for a replacement.
	PendingReplacement bool
}

// An Op is what the engine does about one resource.
type Op string

// The operations. Planning is Check and Diff, and counts as a step only if it fails.
const (
	OpPlan              Op = "plan"
	OpSame              Op = "same"
	OpCreate            Op = "create"
	OpUpdate            Op = "update"
	OpDelete            Op = "delete"
	OpCreateReplacement Op = "create-replacement"
	OpDeleteReplaced    Op = "delete-replaced"
	OpRefresh           Op = "refresh"
	OpImport            Op = "import"
)

// Creates reports whether the operation calls Create.
func (op Op) Creates() bool { return op == OpCreate || op == OpCreateReplacement }

// Deletes reports whether the operation takes a resource out of the state.
func (op Op) Deletes() bool { return op == OpDelete || op == OpDeleteReplaced }

// A Step is one operation, with its outcome.
type Step struct {
	Op  Op
	URN string
	Options
	// Old is the state that it began with, and Stored the one that it left. Either may be nil.
	Old, Stored *State
	// Inputs are the checked inputs.
	Inputs *structpb.Struct
	// Diff is nil if the provider was not asked for one.
	Diff *pulumirpc.DiffResponse
	Err  error
}

// Changes returns the detailed diff as sorted lines such as "UPDATE spec.replicas".
func (s *Step) Changes() []string {
	var lines []string
	for path, change := range s.Diff.GetDetailedDiff() {
		lines = append(lines, change.GetKind().String()+" "+path)
	}
	slices.Sort(lines)
	return lines
}
