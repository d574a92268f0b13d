package component

import (
	"encoding/json"
	"slices"

	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/provider/wire"
)

// The engine writes the whole state before and after each step, and an operator's CRDs can be most of it.
// So the small objects go before the large CRDs, while those writes are cheap.

// largeCRD is the size, in bytes of JSON, from which a CRD is held back.
const largeCRD = 100_000

// passiveKinds are the built-in kinds that start nothing. A workload is never early: an operator may look for its CRDs only once.
var passiveKinds = []string{"Namespace", "ConfigMap", "Secret", "ServiceAccount", "Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding"}

// markEarly marks the children that can go before a component's large CRDs, if it has any.
func markEarly(children []wire.Child) {
	isLarge := make([]bool, len(children))
	for i, child := range children {
		if object.RefOf(child.Inputs.Object).GroupKind == kinds.CRD {
			text, _ := json.Marshal(child.Inputs.Object) // what cannot be measured counts as small
			isLarge[i] = len(text) >= largeCRD
		}
	}
	if !slices.Contains(isLarge, true) {
		return
	}
	for i, child := range children {
		kind := object.RefOf(child.Inputs.Object).GroupKind
		isPassive := kind == kinds.CRD || !kinds.BuiltIn(kind.Group) || slices.Contains(passiveKinds, kind.Kind)
		children[i].Early = isPassive && !isLarge[i] && !child.Helper
	}
	// What needs a child that is held back must wait with it.
	for changed := true; changed; {
		changed = false
		for i, child := range children {
			if child.Early && slices.ContainsFunc(child.Needs, func(needed int) bool { return !children[needed].Early }) {
				children[i].Early, changed = false, true
			}
		}
	}
}
