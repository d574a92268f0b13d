package release

import (
	"maps"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	commonutil "helm.sh/helm/v4/pkg/chart/common/util"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	"tenon/internal/helm/render"
)

// keepNullDefaults has the next install or upgrade of c show its templates the values of render.WithDefaults, and
// reports whether those fit the chart's schema. last is nil for an install. Faulty values are left for the SDK to report.
//
// The SDK has no option for this, and nulls among the user's values would end up in the release's record. So the
// chart gets one more template, which runs first, corrects the values, and takes itself out before the chart is stored.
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

	own := c.Loaded.Templates
	first := &common.File{Name: strings.Repeat("templates/", deeperThanAny) + "values", Data: []byte("{{ tenonCorrectValues .Values }}")}
	c.Loaded.Templates = append(slices.Clip(own), first)
	op.cfg.CustomTemplateFuncs = map[string]any{"tenonCorrectValues": func(seen doc.Object) string {
		overwrite(seen, complete)
		if c.Loaded.Templates = own; reuses {
			c.Loaded.Values = processed.Loaded.Values // the next upgrade reuses these in turn
		}
		return ""
	}}
	return render.FitsSchema(processed, complete)
}

// deeperThanAny is a number of folders. Helm runs the templates with the deepest paths first.
const deeperThanAny = 200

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
