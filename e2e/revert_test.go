package e2e

import (
	"strings"
	"testing"

	. "tenon/internal/dev/testbed"
)

func TestGettingBackToCleanAfterAHotFix(t *testing.T) {
	t.Parallel()
	p := withoutTenon(t)
	chart := p.Chart("site", Files{
		"templates/page.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: page}, data: {title: Shop}}",
		"templates/key.yaml":  "{apiVersion: v1, kind: Secret, metadata: {name: key}, stringData: {key: hidden-default}}",
		"templates/NOTES.txt": "Visit {{ .Release.Name }} with hidden{{ randAlphaNum 12 }} or hidden-default",
		"templates/crd.yaml": `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
			metadata: {name: widgets.$NS.example.com, annotations: {helm.sh/resource-policy: keep}}, spec: {group: $NS.example.com, scope: Namespaced,
			names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}`,
	})
	p.program(web("web:1", `pulumi.com/skipAwait: "true"`, ""), "\t\tsite: {type: 'kubernetes:helm.sh/v4:Chart', properties: {chart: "+chart+", namespace: $NS}}")
	up := func(flags ...string) string {
		return p.tenon(append([]string{"run", "--", "pulumi", "up", "--yes"}, flags...)...)
	}
	installed := up()
	Equal(t, "the chart's notes", strings.Count(installed, "Visit site with [secret] or [secret]"), 1)
	Omits(t, installed, "hidden")

	deployment, page, key := p.Object("apps/v1", "Deployment", "web"), p.Object("v1", "ConfigMap", "page"), p.Object("v1", "Secret", "key")
	spec := deployment.At("spec")
	p.Kubectl("patch", "deploy/web", "-p", `{"spec": {"template": {"spec": {"containers": [{"name": "debug", "image": "shell", "securityContext": {"privileged": true}}]}}}}`)
	p.Kubectl("set", "env", "deploy/web", "-c", "web", "DEBUG=1")
	page.Edit("kubectl-edit", "data: {title: Sale, extra: added}")
	key.Delete()
	p.tenon("release", "deploy/web", "--manager", "kubectl-patch", "--yes")
	Mentions(t, p.tenon("owners", "deploy/web"), `# Deployment "web" (Apply)`, "tenon-keeper-for-kubectl-patch")

	t.Log("with nobody to ask, nothing is written")
	writes := deployment.Writes()
	out, code := p.fails("tenon", "drift", "--revert")
	Mentions(t, out, "containers[name=debug]", "5 changes can be reverted", "pass --yes")
	Equal(t, "exit code and writes", []int{code, deployment.Writes()}, []int{2, writes})

	out = p.shell("echo y | tenon drift --revert --all 2>&1")
	Mentions(t, out, "Objects reverted: 3.", "No drift in 4 objects.")
	Equal(t, "values", []any{deployment.At("spec"), page.At("data"), key.Exists()}, []any{spec, Parse(t, "title: Shop"), true})
	Omits(t, up("--expect-no-changes", "--skip-preview"), "Visit")

	out, code = p.fails("tenon", "drift", "--stack", p.Name, "--stack", "absent")
	Mentions(t, out, "Stack absent: Nothing was compared", "Stack "+p.Name+"/"+p.Name+": No drift in 4 objects.")
	Equal(t, "exit code", code, 2)

	t.Log("no delete of the stack's takes the objects of a kept CRD")
	p.Object(p.Name+".example.com/v1", "Widget", "theirs").Create("someone", "{}")
	Omits(t, p.tenon("doctor"), "cascade")
}
