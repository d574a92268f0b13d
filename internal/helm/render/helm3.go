package render

import (
	"encoding/json"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	releaseutil "helm.sh/helm/v4/pkg/release/v1/util"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
)

// This file undoes changes of Helm 4 that the SDK has no option for. The official provider is built on Helm 3.

// Helm 4 installs webhook configurations before all custom resources, so a webhook whose server is still starting
// refuses the chart's own. Helm 3 sorts them among the custom kinds, by name. The SDK reads its order from this variable.
func init() {
	isWebhook := func(kind string) bool { return strings.HasSuffix(kind, "WebhookConfiguration") }
	releaseutil.InstallOrder = slices.DeleteFunc(releaseutil.InstallOrder, isWebhook)
}

// deeperThanAny is a number of folders. Helm runs the templates with the deepest paths first.
const deeperThanAny = 200

// describeAsHelm3 has the templates of c see .Chart as in Helm 3. It gives c one more
// template, which runs first, and returns the template function that this one calls.
func describeAsHelm3(c fetch.Chart) map[string]any {
	first := &common.File{Name: strings.Repeat("templates/", deeperThanAny) + "first", Data: []byte("{{ tenonPrepare . }}")}
	c.Loaded.Templates = append(slices.Clip(c.Loaded.Templates), first)
	return map[string]any{"tenonPrepare": func(scope doc.Object) string {
		replaceChartFields(scope, c.Loaded)
		return ""
	}}
}

// replaceChartFields replaces .Chart in the scope of a chart's templates, and in those of its subcharts.
func replaceChartFields(scope doc.Object, c *chart.Chart) {
	if fields := doc.Map(scope, "Chart"); fields != nil {
		m := c.Metadata
		fields["Maintainers"], fields["Dependencies"], fields["Keywords"], fields["Sources"] = m.Maintainers, m.Dependencies, m.Keywords, m.Sources
		scope["Chart"] = chartFields(fields)
	}
	for _, sub := range c.Dependencies() {
		replaceChartFields(doc.Map(scope, "Subcharts", sub.Name()), sub)
	}
}

// chartFields is .Chart. It stays the map that Helm 4 makes of it, but toYaml and toJson print it with the keys of Chart.yaml.
type chartFields map[string]any

func (f chartFields) MarshalJSON() ([]byte, error) {
	var described struct {
		chart.Metadata
		IsRoot bool
	}
	text, err := json.Marshal(map[string]any(f))
	if err == nil {
		err = json.Unmarshal(text, &described) // the keys differ only in their case, which this ignores
	}
	if err != nil {
		return nil, err
	}
	return json.Marshal(described)
}
