package render

import (
	commonutil "helm.sh/helm/v4/pkg/chart/common/util"
	chart "helm.sh/helm/v4/pkg/chart/v2"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
)

// WithDefaults returns the values that templates see: the given ones over the defaults of a chart whose dependencies
// have been processed. It follows Helm 3, where a null in values.yaml is a value, and a parent's null deletes a
// subchart's default. Helm 4 removes those nulls first, which changes what charts render.
func WithDefaults(c fetch.Chart, values doc.Object) (doc.Object, error) {
	// A chart with no defaults has the SDK do just the rest: copy the values, and hand the globals down one level.
	outline := &chart.Chart{Metadata: c.Loaded.Metadata}
	isSubchart := map[string]bool{}
	for _, sub := range c.Loaded.Dependencies() {
		outline.AddDependency(&chart.Chart{Metadata: sub.Metadata})
		isSubchart[sub.Name()] = true
	}
	values = doc.Clone(doc.Overlay(values, nil))
	for key, fallback := range doc.Clone(c.Loaded.Values) {
		given, isGiven := values[key]
		switch {
		case !isGiven:
			values[key] = fallback
		case given == nil:
			delete(values, key)
		case isSubchart[key]: // its nulls stay until they have met the subchart's own defaults
			commonutil.MergeTables(doc.Map(given), doc.Map(fallback))
		default:
			commonutil.CoalesceTables(doc.Map(given), doc.Map(fallback))
		}
	}
	values, err := commonutil.CoalesceValues(outline, values)
	if err != nil {
		return nil, err
	}
	for _, sub := range c.Loaded.Dependencies() {
		if values[sub.Name()], err = WithDefaults(fetch.Chart{Loaded: sub}, doc.Map(values, sub.Name())); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// FitsSchema reports whether the result of WithDefaults fits the chart's schemas. If it does, the SDK's own check must
// be skipped, since that would miss a required key whose default is null. If it does not, the SDK's check decides.
func FitsSchema(c fetch.Chart, complete doc.Object) bool {
	return commonutil.ValidateAgainstSchema(c.Loaded, complete) == nil
}
