package state

import (
	"maps"

	"tenon/internal/doc"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
)

// This file reads lean state, whose copy of the inputs lacks the bulk, since the engine stores the inputs too. None is written.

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

// withoutBulk returns the part of some inputs' spec that lean state keeps.
// A custom resource loses the maps and lists of its spec, but not a number that an autoscaler may have taken.
func withoutBulk(declared doc.Object) doc.Object {
	kind, spec := object.RefOf(declared).GroupKind, maps.Clone(doc.Map(declared, "spec"))
	maps.DeleteFunc(spec, func(key string, v any) bool {
		if kinds.BuiltIn(kind.Group) {
			return key == bulk[kind.String()]
		}
		return doc.Map(v) != nil || doc.List(v) != nil
	})
	return spec
}

// withBulk completes the copy from the engine's inputs.
func withBulk(kept, engineInputs doc.Object) doc.Object {
	small := withoutBulk(engineInputs)
	spec := doc.Overlay(doc.Map(kept, "spec"), nil)
	for key, v := range doc.Map(engineInputs, "spec") {
		if _, isKept := small[key]; !isKept {
			spec[key] = v
		}
	}
	whole := doc.Overlay(kept, nil)
	whole["spec"] = spec
	return whole
}
