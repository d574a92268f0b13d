package kinds

import (
	"path"
	"reflect"
	"strings"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
)

// A Derivation says that the cluster fills in a field of a struct from the struct's other fields. It does so only while the
// field is absent, so an update that changes the source must remove the field. The rows go by Go type, as those of exclusions do.
type Derivation struct {
	// Field selects what is filled in, starting at the struct.
	Field field.Pattern
	// From names the field of the struct that it depends on.
	From string
	// Replaces is set if no update can change the field, so that only a new object can follow the source.
	Replaces bool
	// basis reduces that field's value to what matters about it. If it is nil, all of the value does.
	basis func(any) any
}

// TestAnUpdateEndsWhereACreateWould, in package apply, looks for rows that are missing here.
var derivations = map[string][]Derivation{
	"ClusterRole":                   {derived("rules", "aggregationRule", isSet)},
	"Container":                     {derived("imagePullPolicy", "image", isLatest)},
	"CustomResourceDefinitionNames": {derived("listKind", "kind", nil), derived("singular", "kind", nil)},
	"DaemonSetUpdateStrategy":       {derived("rollingUpdate", "type", is("OnDelete"))},
	"ImageVolumeSource":             {derived("pullPolicy", "reference", isLatest)},
	"JobSpec":                       {{Field: paths("completions")[0], From: "parallelism", basis: isSet, Replaces: true}},
	"NetworkPolicySpec":             {derived("policyTypes", "egress", hasItems)},
	"PodSpec":                       {derived("serviceAccount", "serviceAccountName", nil), derived("serviceAccountName", "serviceAccount", nil)},
	"ReplicationController":         {derived("metadata.labels", "spec", labelsAt("template", "metadata", "labels"))},
	"ReplicationControllerSpec":     {derived("selector", "template", labelsAt("metadata", "labels"))},
	"ServiceSpec":                   {derived("ports[*].nodePort", "allocateLoadBalancerNodePorts", is(false))},
}

// DerivationsOf returns the rows for a built-in type.
func DerivationsOf(typeName string) []Derivation { return derivations[typeName] }

// Changes reports whether the field would be filled in differently once its source has another value. nil stands for none.
func (d Derivation) Changes(before, after any) bool {
	if doc.HasUnknown(after) {
		return false
	}
	if d.basis != nil {
		before, after = d.basis(before), d.basis(after)
	}
	return !reflect.DeepEqual(before, after)
}

// Outdated returns the fields of a live object that the cluster would fill in differently after a write.
// It leaves out those that no update can change.
func Outdated(live, after *field.Node) (fields []*field.Node) {
	for parent := range live.All() {
		for _, d := range DerivationsOf(parent.BuiltInType()) {
			next := after.Find(parent.Path)
			if !d.Replaces && next != nil && d.Changes(doc.At(parent.Value, d.From), doc.At(next.Value, d.From)) {
				fields = append(fields, d.Field.Select(parent)...)
			}
		}
	}
	return fields
}

func derived(filled, from string, basis func(any) any) Derivation {
	return Derivation{Field: paths(filled)[0], From: from, basis: basis}
}

func isSet(v any) any    { return v != nil }
func hasItems(v any) any { return len(doc.List(v)) > 0 }

func is(value any) func(any) any { return func(v any) any { return v == value } }

func labelsAt(keys ...string) func(any) any { return func(v any) any { return doc.At(v, keys...) } }

// isLatest reports whether an image has the tag latest, which it does by default unless it has a digest.
func isLatest(image any) any {
	name, _, hasDigest := strings.Cut(doc.String(image), "@")
	_, tag, hasTag := strings.Cut(path.Base(name), ":")
	return tag == "latest" || !hasTag && !hasDigest
}
