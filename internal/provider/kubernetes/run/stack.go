package run

import (
	"context"
	"os/exec"
	"slices"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/provider/kubernetes/resource"
	"tenon/internal/provider/wire"
)

// StackState returns the resources of a resource's stack, or nil if they cannot be had. The engine shows
// a provider no resource but the one in hand, so this asks the CLI. That is slow: call it only on rare paths.
func (r *Run) StackState(ctx context.Context, req *resource.Request) []wire.Stored {
	stored, _ := r.exports.Get(req.Stack(), func() ([]wire.Stored, error) {
		export, _ := askCLI(ctx, req, "export")
		stored, _ := wire.ReadExport(export) // a failure is kept too: it would only happen again
		return stored, nil
	})
	return stored
}

// FindStored returns the first resource in the stack's state that matches, or "".
func (r *Run) FindStored(ctx context.Context, req *resource.Request, match func(wire.Stored) bool) urn.URN {
	for _, stored := range r.StackState(ctx, req) {
		if stored.Managed && match(stored) {
			return stored.URN
		}
	}
	return ""
}

// askCLI runs a subcommand of pulumi stack on the resource's stack.
func askCLI(ctx context.Context, req *resource.Request, args ...string) ([]byte, error) {
	// All resources share the answer, so the timeout of the one that happens to ask first must not end it.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
	defer cancel()
	args = slices.Concat([]string{"stack"}, args, []string{"--non-interactive", "--stack=" + string(req.URN.Stack())})
	return exec.CommandContext(ctx, "pulumi", args...).Output()
}

// SecretsWrittenTo returns the positions at which the stack's other resources have written secrets into a live
// object. It is for resources that are older than their journal, so it asks the CLI only if the object has a manager like theirs.
func (r *Run) SecretsWrittenTo(ctx context.Context, req *resource.Request, live doc.Object, own string) []doc.Path {
	entries := journal.Read(live)
	if !slices.ContainsFunc(object.Managers(live), func(m field.Manager) bool {
		return plan.IsPulumis(m) && m.Operation == field.Apply && m.Name != own && journal.Of(entries, m.Name) == nil
	}) {
		return nil
	}
	var paths []doc.Path
	for _, stored := range r.StackState(ctx, req) {
		if stored.URN != req.URN && stored.ID == object.RefOf(live).ID() && stored.Inputs["kind"] == live["kind"] {
			for _, path := range doc.Where(stored.Inputs, doc.IsUnknown) { // which is how an export shows a secret
				paths = append(paths, path.UpToList())
			}
		}
	}
	return paths
}

// KnowStack gives the run a stack's state, so that it need not ask the CLI.
func (r *Run) KnowStack(stack string, stored []wire.Stored) {
	_, _ = r.exports.Get(stack, func() ([]wire.Stored, error) { return stored, nil })
}
