package run

import (
	"context"
	"slices"

	"tenon/internal/provider/kubernetes/resource"
	"tenon/internal/provider/wire"
)

// KnownState is StackState, or nil unless it is certain to be that of this provider's own stack.
func (r *Run) KnownState(ctx context.Context, req *resource.Request) []wire.Stored {
	return r.ownStackState(ctx, req)
}

// CurrentState is KnownState as it is now. StackState may be from earlier in the run.
func (r *Run) CurrentState(ctx context.Context, req *resource.Request) []wire.Stored {
	export, _ := askCLI(ctx, req, "export")
	stored, _ := wire.ReadExport(export)
	if !slices.ContainsFunc(stored, func(s wire.Stored) bool { return s.ID == r.ProviderID }) {
		return nil
	}
	return stored
}
