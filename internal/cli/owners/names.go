package owners

import (
	"fmt"

	"tenon/internal/cli/inspect"
	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/state"
)

// A Resource is one of a stack's resources, which writes an object as some field manager.
type Resource struct {
	URN string
	// Title is its type and name, as in DeploymentPatch "web".
	Title string
}

// ResourcesOf returns the stack's resources that write a live object, by the names of their managers.
func ResourcesOf(stack inspect.Stack, live doc.Object) map[string]Resource {
	found := map[string]Resource{}
	for _, p := range stack.Providers {
		for _, m := range p.Members {
			r := Resource{URN: string(m.URN), Title: fmt.Sprintf("%s %q", m.URN.Type().Name(), m.URN.Name())}
			for _, manager := range object.Managers(live) {
				if writesAs(m, manager, live) {
					found[manager.Name] = r
				}
			}
		}
	}
	return found
}

func writesAs(m inspect.Member, manager field.Manager, live doc.Object) bool {
	if m.IsRelease() {
		return plan.ReleaseOf(live) == m.Ref().ID() && plan.IsHelms(manager) && plan.IsPulumis(manager)
	}
	if object.UID(m.Outputs.Object) != object.UID(live) {
		return false
	}
	stored, _ := state.Decode(m.Outputs.Object, m.OldInputs.Object) // the manager is there even if encrypted parts cannot be decoded
	return stored.Memory.Manager == manager.Name
}
