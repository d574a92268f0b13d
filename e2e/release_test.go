package e2e

import (
	"fmt"
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

const webTemplate = `
	apiVersion: apps/v1
	kind: Deployment
	metadata: {name: web}
	spec:
	  selector: {matchLabels: {app: web}}
	  template:
	    metadata: {labels: {app: web}}
	    spec: {containers: [{name: web, image: "{{ .Values.image }}"}]}`

func release(chart, inputs, options string) string {
	return fmt.Sprintf(`app: {type: "kubernetes:helm.sh/v3:Release", properties: {name: app, chart: %q, %s}, options: {%s}}`, chart, inputs, options)
}

func TestAReleasesLife(t *testing.T) {
	t.Parallel()
	p := newTypeScript(t)
	folder := greetingChart(p, Files{
		"templates/web.yaml":   webTemplate,
		"templates/hooks.yaml": hookJob("before", "pre-install") + hookJob("after", "post-upgrade") + hookJob("check", "test") + hookJob("last", "pre-delete"),
	})
	p.write("values.yaml", "greeting: from a file")
	p.write("edit", "#!/bin/sh\nsed 's/version: .*}/version: edited}/'")
	program := func(image, inputs string) {
		p.script(`export const status = new k8s.helm.v3.Release("app", {name: "app", chart: "` + folder + `", postrender: "./edit",
			valueYamlFiles: [new pulumi.asset.FileAsset("values.yaml")], values: {dropped: null, image: "` + image + `"}, ` + inputs + `}).status.status;`)
	}
	settings, web := p.Object("v1", "ConfigMap", "app"), p.Object("apps/v1", "Deployment", "web")
	ran := func(hook string) bool { return p.Object("batch/v1", "Job", hook).Exists() }
	program("web:slow-1s", "")
	p.pulumi("preview")
	Mentions(t, p.pulumi("up"), `status: "deployed"`)
	Equal(t, "available", web.At("status availableReplicas"), int64(1))
	Equal(t, "data", settings.At("data"), any(Parse(t, "{greeting: from a file, dropped: '', version: edited}")))
	Equal(t, "hooks that ran", []bool{ran("before"), ran("after"), ran("check")}, []bool{true, false, false})
	Mentions(t, p.Helm("list"), "app-1.0.0", "deployed")

	t.Log("a preview shows the values and the objects' fields")
	program("web:2", "")
	Mentions(t, p.pulumi("preview"), `image: "web:slow-1s" => "web:2"`, `~ Deployment web spec.template.spec.containers[name=web].image: "web:slow-1s" => "web:2"`)
	p.pulumi("up")
	Equal(t, "the upgrade's hook ran", ran("after"), true)
	p.unchanged("up", "--refresh")

	t.Log("helm rolls it back, a refresh sees that, and up undoes it")
	p.Helm("rollback", "app", "1")
	Equal(t, "image", web.At(podSpec+"containers web image"), "web:slow-1s")
	Mentions(t, p.pulumi("up", "--refresh"), "1 updated")
	Equal(t, "image", web.At(podSpec+"containers web image"), "web:2")

	t.Log("an atomic upgrade that fails is rolled back")
	program("Not/Valid!", "atomic: true")
	Mentions(t, p.pulumiFails("up"), "InvalidImageName", "rolled back")
	Equal(t, "image", web.At(podSpec+"containers web image"), "web:2")

	t.Log("the revert of another upgrade that fails is shown from the value that has failed")
	program("Not/Valid!", "")
	p.pulumiFails("up")
	program("web:2", "")
	Mentions(t, p.pulumi("up", "--diff"), `~ image: "Not/Valid!" => "web:2"`)

	p.pulumi("destroy")
	Equal(t, "exists: the objects, the last hook", []bool{settings.Exists(), web.Exists(), ran("last")}, []bool{false, false, true})
	Omits(t, p.Helm("list"), "app")
}

func TestAReleaseThatHelmMadeIsImported(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	folder := greetingChart(p, nil)
	p.Helm("install", "app", folder, "--set", "greeting=hi")
	p.program(release(folder, "values: {greeting: hi}", "import: $NS/app"))
	Mentions(t, p.pulumi("up"), "1 imported")
	Equal(t, "revision", doc.Int(p.stored("app"), "outputs", "status", "revision"), int64(1))
	p.program(release(folder, "values: {greeting: hey}", ""))
	p.pulumi("up")
	Equal(t, "data", p.Object("v1", "ConfigMap", "app").At("data greeting"), "hey")
}

func TestAReleasesDriftUnderTheEngine(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	folder := greetingChart(p, Files{"templates/web.yaml": webTemplate})
	p.program(release(folder, "values: {image: 'web:1'}", ""))
	p.pulumi("up")
	settings, web := p.Object("v1", "ConfigMap", "app"), p.Object("apps/v1", "Deployment", "web")
	p.Kubectl("set", "image", "deployment/web", "web=web:fix")
	settings.Delete()
	Mentions(t, p.pulumi("refresh"), `containers[name=web].image is "web:fix", set by kubectl-set`, "ConfigMap app is missing")
	Mentions(t, p.pulumi("preview"), "- drift:", `and becomes "web:1"`)
	Mentions(t, p.pulumi("up"), "1 updated", "with no new revision")
	Equal(t, "the objects", []any{web.At(podSpec + "containers web image"), settings.Exists()}, []any{"web:1", true})
	Equal(t, "revision", doc.Int(p.stored("app"), "outputs", "status", "revision"), int64(1))
	p.unchanged("up", "--refresh")
}
