package apply

import (
	"math/rand/v2"
	"sync/atomic"

	"tenon/internal/doc"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

// Variants are counted from a random start, so that Patches created side by side get different names.
var (
	firstVariant = rand.IntN(plan.NameVariants)
	variantsUsed atomic.Int64
)

// managerFor returns the name to write as, which is a new one if the job has none.
func (j Job) managerFor(obj doc.Object) string {
	if j.Manager != "" {
		return j.Manager
	}
	return j.Writer.newManager(j.Source.Stack, obj)
}

// NewManager generates a field manager's name that has not written the object.
func NewManager(stack string, obj doc.Object) string {
	for {
		variant := (firstVariant + int(variantsUsed.Add(1))) % plan.NameVariants
		name := plan.ManagerName(stack, object.RefOf(obj), variant)
		if !object.HasManager(obj, name) {
			return name
		}
	}
}
