package apply

import (
	"context"
	"encoding/json"
	"fmt"

	"tenon/internal/kube/cluster"
	"tenon/internal/kube/kinds"
)

// suggestReplacement completes the error of an update that the server finds invalid. If it would
// accept the same content in a new object, some field cannot change, and only a replacement helps.
// An error never replaces anything, so this gives the line with which the user can ask for that.
func (u *updater) suggestReplacement(ctx context.Context, r cluster.Resource, refusal error) error {
	var fields []string
	for _, cause := range cluster.Causes(refusal) {
		fields = append(fields, cause.Field)
	}
	paths := u.plan.EditsAt(fields)
	if len(paths) == 0 || !u.TryCreate(ctx, u.declared, u.read).Works {
		return refusal
	}
	loss := ""
	if kinds.Of(r.GVK.GroupKind()).HoldsData {
		loss = " A replacement deletes the data in it."
	}
	line, _ := json.Marshal(paths) // strings always encode
	return fmt.Errorf("%w\nThe server would accept this content in a new object. To have the object replaced, add this resource option:\n    replaceOnChanges: %s\nNothing was changed.%s",
		refusal, line, loss)
}
