package state

import (
	"maps"
	"reflect"

	"tenon/internal/doc"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
)

// Lean state leaves the bulk out of its copy of the inputs, since the engine stores them too. The first release and the official
// provider take that copy for all that was declared, so it keeps whatever decides a replacement or a delete. To them the rest
// looks newly added, and they update the object to the values that it has.

// leanKey marks lean state in Tenon's own part of it.
const leanKey = "lean"

// bulk names, for a built-in kind, the large field of its spec that an update can always change.
var bulk = map[string]string{
	"CustomResourceDefinition.apiextensions.k8s.io": "versions",
	"CronJob.batch":    "jobTemplate",
	"DaemonSet.apps":   "template",
	"Deployment.apps":  "template",
	"StatefulSet.apps": "template",
}

// withoutBulk returns the part of some inputs that lean state keeps, and whether that is less than all.
// A custom resource loses the maps and lists of its spec, but not a number that an autoscaler may have taken.
func withoutBulk(declared doc.Object) (doc.Object, bool) {
	kind, spec := object.RefOf(declared).GroupKind, maps.Clone(doc.Map(declared, "spec"))
	maps.DeleteFunc(spec, func(key string, v any) bool {
		if kinds.BuiltIn(kind.Group) {
			return key == bulk[kind.String()]
		}
		return doc.Map(v) != nil || doc.List(v) != nil
	})
	if len(spec) == len(doc.Map(declared, "spec")) {
		return declared, false
	}
	kept := maps.Clone(declared)
	kept["spec"] = spec
	return kept, true
}

// MayBeLean reports whether the inputs that the engine stores beside the state would give back what it leaves out.
func (s State) MayBeLean(engineInputs doc.Object) bool {
	_, hasBulk := withoutBulk(s.Memory.Declared)
	return hasBulk && !s.Memory.Inherited && !s.Unready && reflect.DeepEqual(s.Memory.Declared["spec"], ToCluster(engineInputs)["spec"])
}

// withBulk is the reverse of withoutBulk.
func withBulk(kept, engineInputs doc.Object) doc.Object {
	small, _ := withoutBulk(engineInputs)
	spec := doc.Overlay(doc.Map(kept, "spec"), nil)
	for key, v := range doc.Map(engineInputs, "spec") {
		if _, isKept := doc.Map(small, "spec")[key]; !isKept {
			spec[key] = v
		}
	}
	whole := doc.Overlay(kept, nil)
	whole["spec"] = spec
	return whole
}
