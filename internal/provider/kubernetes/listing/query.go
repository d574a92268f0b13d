package listing

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"

	"tenon/internal/doc"
)

// A query narrows a list. With no namespace, it covers them all.
type query struct {
	namespace string
	selectors metav1.ListOptions
}

// readQuery reads the call's query, whose properties are those of the schema's listInputs.
func readQuery(given doc.Object) (query, error) {
	if err := checkProperties(given, "", "fieldSelector", "labelSelector", "metadata", "name", "namespace"); err != nil {
		return query{}, err
	}
	if err := checkProperties(doc.Map(given, "metadata"), "metadata.", "name", "namespace"); err != nil {
		return query{}, err
	}
	either := func(key string) string { return cmp.Or(doc.String(given, key), doc.String(given, "metadata", key)) }
	if faults := content.IsPathSegmentName(either("namespace")); len(faults) > 0 {
		return query{}, fmt.Errorf("the query's namespace %s", faults[0])
	}
	byLabel := doc.String(given, "labelSelector")
	if _, err := labels.Parse(byLabel); err != nil {
		return query{}, fmt.Errorf("the query's labelSelector: %w; write it as for kubectl's --selector", err)
	}
	byField, err := fields.ParseSelector(doc.String(given, "fieldSelector"))
	if err != nil {
		return query{}, fmt.Errorf("the query's fieldSelector: %w; write it as for kubectl's --field-selector", err)
	}
	// The library escapes the name, so a comma in it starts no further term.
	if name := either("name"); name != "" {
		byField = fields.AndSelectors(byField, fields.OneTermEqualSelector("metadata.name", name))
	}
	return query{either("namespace"), metav1.ListOptions{LabelSelector: byLabel, FieldSelector: strings.TrimPrefix(byField.String(), ",")}}, nil
}

// checkProperties refuses what would otherwise be ignored, and so widen the list in silence.
func checkProperties(given doc.Object, prefix string, known ...string) error {
	for _, key := range slices.Sorted(maps.Keys(given)) {
		_, isText := given[key].(string)
		switch {
		case !slices.Contains(known, key):
			return fmt.Errorf("the query has no property %s%s: use namespace, name, labelSelector or fieldSelector", prefix, key)
		case given[key] == nil:
		case key == "metadata" && doc.Map(given, key) == nil:
			return errors.New("the query's metadata must be an object, with a name or a namespace")
		case key != "metadata" && !isText:
			return fmt.Errorf("the query's %s%s must be a string", prefix, key)
		}
	}
	return nil
}
