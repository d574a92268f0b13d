package e2e

import (
	"testing"

	. "tenon/internal/dev/testbed"
)

func TestAKustomizationsNamespaceDoesNotMoveAChartsObject(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	const charts = "helmCharts: [{name: web, releaseName: web}]"
	p.Write(p.dir, Files{
		"k/kustomization.yaml":            charts,
		"k/charts/web/Chart.yaml":         "{apiVersion: v2, name: web, version: 1.0.0}",
		"k/charts/web/values.yaml":        "{}",
		"k/charts/web/templates/map.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: app}}",
	})
	p.Kubectl("create", "namespace", p.Name+"-shop")
	p.program("k: {type: kubernetes:kustomize/v2:Directory, properties: {directory: k}}")
	p.pulumi("up")
	old := p.Object("v1", "ConfigMap", "app")

	p.Write(p.dir, Files{"k/kustomization.yaml": "namespace: $NS-shop\n" + charts})
	Mentions(t, p.pulumiFails("up"), "would be deleted and made anew in "+p.Name+"-shop", "kubectl delete")
	old.Delete()
	p.pulumi("up")
	Equal(t, "it exists in the new namespace", old.In(p.Name+"-shop").Exists(), true)
}
