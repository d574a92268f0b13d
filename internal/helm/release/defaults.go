package release

import (
	"maps"

	commonutil "helm.sh/helm/v4/pkg/chart/common/util"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	"tenon/internal/helm/render"
)

// keepNullDefaults has the next install or upgrade of c show its templates the values of render.WithDefaults, and
// reports whether those fit the chart's schema. last is nil for an install. Faulty values are left for the SDK to report.
//
// The SDK has no option for this, and nulls among the user's values would end up in the release's record.
func (op *operation) keepNullDefaults(c fetch.Chart, values doc.Object, last *Revision) (fitsSchema bool) {
	processed, reuses := c.Clone(), last != nil && op.Options.KeepsValues()
	if reuses { // Helm then takes the old revision's complete values as the defaults
		old, err := render.WithDefaults(fetch.Chart{Loaded: last.record.Chart}, last.record.Config)
		if err != nil {
			return false
		}
		processed.Loaded.Values, values = old, commonutil.CoalesceTables(doc.Clone(values), doc.Clone(last.record.Config))
	}
	if chartutil.ProcessDependencies(processed.Loaded, values) != nil {
		return false
	}
	complete, err := render.WithDefaults(processed, values)
	if err != nil {
		return false
	}

	op.cfg.CustomTemplateFuncs = render.BeforeTemplates(c, func(seen doc.Object) {
		if overwrite(seen, complete); reuses {
			c.Loaded.Values = processed.Loaded.Values // the next upgrade reuses these in turn
		}
	})
	return render.FitsSchema(processed, complete)
}

// overwrite makes values equal to want. It edits nested maps in place, because subcharts already refer to theirs.
func overwrite(values, want doc.Object) {
	maps.DeleteFunc(values, func(key string, _ any) bool {
		_, isWanted := want[key]
		return !isWanted
	})
	for key, v := range want {
		if have, nested := doc.Map(values, key), doc.Map(v); have != nil && nested != nil {
			overwrite(have, nested)
		} else {
			values[key] = v
		}
	}
}
