package settings

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/version"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

// Options gathers the instructions for one declared object: the settings, its annotations and its ignoreChanges.
func (s Settings) Options(declared doc.Object, ignoreChanges []string) (plan.Options, error) {
	options, err := s.Plan.Annotated(declared)
	options.MutableData, options.MayAdopt = s.MutableData(declared), s.MayAdopt(declared)
	for _, text := range ignoreChanges {
		pattern, parseErr := field.ParsePattern(text)
		if parseErr != nil {
			return options, fmt.Errorf("ignoreChanges: %w", parseErr)
		}
		options.Ignore = append(options.Ignore, pattern)
	}
	return options, err
}

// firstWithoutAdoption is the release of the official provider since which a create no longer adopts an existing object.
var firstWithoutAdoption = version.MajorMinor(4, 29)

// MayAdopt reports whether the user has asked for a create of the object to take over one that exists. Under the SDK of an
// earlier release patchForce asks for it too, which is how components such as pulumi-eks take over what the platform has made.
func (s Settings) MayAdopt(declared doc.Object) bool {
	requested, err := version.ParseGeneric(s.Version)
	return s.Adopt || err == nil && requested.LessThan(firstWithoutAdoption) && object.Annotation(declared, plan.ForceAnnotation) == "true"
}

// MutableData reports whether the object is a ConfigMap or a Secret whose data is to be updated in place.
func (s Settings) MutableData(declared doc.Object) bool {
	kind := object.RefOf(declared).GroupKind
	return kind == kinds.ConfigMap && s.MutableConfigMaps || kind == kinds.Secret && s.MutableSecrets
}
