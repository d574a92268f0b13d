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

func TestAKustomizationsChartsKeepTheirPasswords(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.Write(p.dir, Files{
		"k/kustomization.yaml":                   "resources: [a, b]",
		"k/a/kustomization.yaml":                 "{namePrefix: a-, resources: [../base]}",
		"k/b/kustomization.yaml":                 "{namePrefix: b-, resources: [../base]}",
		"k/base/kustomization.yaml":              "helmCharts: [{name: db, releaseName: db}]",
		"k/base/charts/db/Chart.yaml":            "{apiVersion: v2, name: db, version: 1.0.0}",
		"k/base/charts/db/values.yaml":           "{}",
		"k/base/charts/db/templates/secret.yaml": "{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {password: {{ randAlphaNum 16 | quote }} } }",
	})
	p.program("k: {type: kubernetes:kustomize/v2:Directory, properties: {directory: k}}")
	passwords := func() []any {
		return []any{p.Object("v1", "Secret", "a-db").At("data password"), p.Object("v1", "Secret", "b-db").At("data password")}
	}
	p.pulumi("up", "--skip-preview")
	first := passwords()
	p.pulumi("up", "--skip-preview", "--expect-no-changes")
	Equal(t, "passwords", passwords(), first)
	Equal(t, "the two uses of the chart share a password", first[0] == first[1], false)
	Omits(t, p.Object("v1", "Secret", "a-db").At("metadata annotations"), "wanted-as")
}
