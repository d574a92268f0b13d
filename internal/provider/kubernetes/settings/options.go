package settings

import (
	"fmt"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

// Options gathers the instructions for one declared object: the settings, its annotations and its ignoreChanges.
func (s Settings) Options(declared doc.Object, ignoreChanges []string) (plan.Options, error) {
	options, err := s.Plan.Annotated(declared)
	options.MutableData, options.MayAdopt = s.MutableData(declared), s.Adopt
	for _, text := range ignoreChanges {
		pattern, parseErr := field.ParsePattern(text)
		if parseErr != nil {
			return options, fmt.Errorf("ignoreChanges: %w", parseErr)
		}
		options.Ignore = append(options.Ignore, pattern)
	}
	return options, err
}

// MutableData reports whether the object is a ConfigMap or a Secret whose data is to be updated in place.
func (s Settings) MutableData(declared doc.Object) bool {
	kind := object.RefOf(declared).GroupKind
	return kind == kinds.ConfigMap && s.MutableConfigMaps || kind == kinds.Secret && s.MutableSecrets
}
