package run

import (
	"context"
	"os/exec"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"

	"tenon/internal/provider/kubernetes/resource"
	"tenon/internal/provider/wire"
)

// StackState returns the resources of a resource's stack, or nil if they cannot be had. The engine shows
// a provider no resource but the one in hand, so this asks the CLI. That is slow: call it only on rare paths.
func (r *Run) StackState(ctx context.Context, req *resource.Request) []wire.Stored {
	stored, _ := r.exports.Get(req.Stack(), func() ([]wire.Stored, error) {
		ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
		defer cancel()
		export, _ := exec.CommandContext(ctx, "pulumi", "stack", "export", "--non-interactive", "--stack="+string(req.URN.Stack())).Output()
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
