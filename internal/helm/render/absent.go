package render

import (
	"context"
	"regexp"
	"slices"

	chart "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	"tenon/internal/kube/object"
)

// MayRenderLater reports whether a chart that fails to render may only lack something that is still to come: an API,
// an object that it looks up or a change to one, a newer Kubernetes, or its post-renderer. It renders once more, with every API that the chart names.
func MayRenderLater(ctx context.Context, c fetch.Chart, t Template, failure error, mayChange func(object.Ref) bool) bool {
	if wanted := c.Loaded.Metadata.KubeVersion; wanted != "" && !chartutil.IsCompatibleRange(wanted, t.Capabilities.KubeVersion) {
		return true
	}
	missed := false
	t.disguise = func(ref object.Ref, found doc.Object) doc.Object {
		missed = missed || len(found) == 0 || ref.Name == "" || mayChange(object.RefOf(found))
		return found
	}
	t.PostRenderer, t.Capabilities.APIVersions = PostRenderer{}, slices.Concat(t.Capabilities.APIVersions, namedAPIs(c.Loaded))
	_, err := Render(ctx, c, t)
	return missed || err == nil || err.Error() != failure.Error()
}

var apiName = regexp.MustCompile(`[a-z0-9][a-z0-9.-]*/v\d[a-z0-9]*(/[A-Z]\w*)?`)

// namedAPIs returns whatever looks like an API's name in the templates of a chart and its subcharts.
func namedAPIs(c *chart.Chart) []string {
	var names []string
	for _, file := range c.Templates {
		names = append(names, apiName.FindAllString(string(file.Data), -1)...)
	}
	for _, subchart := range c.Dependencies() {
		names = append(names, namedAPIs(subchart)...)
	}
	return names
}
