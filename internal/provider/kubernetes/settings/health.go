package settings

import (
	"fmt"
	"maps"

	"tenon/internal/doc"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/ready"
)

// HealthRulesVariable is the environment's default for the setting healthRules.
const HealthRulesVariable = "TENON_HEALTH_RULES"

// ParseHealthRules reads a user's rows of health, in YAML or JSON. The name is for error messages.
func ParseHealthRules(name string, text []byte) (kinds.HealthRows, error) {
	documents, err := manifest.Decode(name, text)
	if err != nil {
		return nil, fmt.Errorf("%w\nThe rules are a map such as %s. In YAML, put each test in quotes", err, ready.ExampleRows)
	}
	given := doc.Object{}
	for _, d := range documents {
		maps.Copy(given, d.Object)
	}
	rows, err := ready.ParseRows(given)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return rows, nil
}
