package apply

import (
	"math/rand/v2"
	"slices"
	"sync/atomic"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

// Variants are counted from a random start, so that Patches created side by side get different names.
var (
	firstVariant = rand.IntN(plan.NameVariants)
	variantsUsed atomic.Int64
)

func (j Job) managerFor(obj doc.Object) string {
	if j.Manager != "" {
		return j.Manager
	}
	if j.ClientSide {
		return plan.ClientSideManager
	}
	return NewManager(j.Stack, obj)
}

// NewManager generates a field manager's name that has not written the object.
func NewManager(stack string, obj doc.Object) string {
	for {
		variant := (firstVariant + int(variantsUsed.Add(1))) % plan.NameVariants
		name := plan.ManagerName(stack, object.RefOf(obj), variant)
		if !writtenBy(obj, func(manager string) bool { return manager == name }) {
			return name
		}
	}
}

func writtenBy(live doc.Object, match func(manager string) bool) bool {
	return slices.ContainsFunc(doc.List(live, "metadata", "managedFields"), func(entry any) bool {
		return match(field.ReadManager(entry).Name)
	})
}
