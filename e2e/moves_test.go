package e2e

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	. "tenon/internal/dev/testbed"
)

// movingChart has a CRD, a custom resource, a hook that the application needs, and one that stands for wiping its data.
func movingChart(p *project) string {
	return greetingChart(p, Files{
		"crds/widgets.yaml":     widgetCRD,
		"templates/widget.yaml": "{apiVersion: $NS.example.com/v1, kind: Widget, metadata: {name: w, namespace: $NS}}",
		"templates/hooks.yaml": "{apiVersion: v1, kind: ServiceAccount, metadata: {name: setup, annotations: {helm.sh/hook: pre-install}}}\n---\n" +
			"{{ if .Values.wipe }}{apiVersion: v1, kind: ServiceAccount, metadata: {name: wipe, annotations: {helm.sh/hook: pre-delete}}}{{ end }}",
	})
}

func TestObjectsSurviveEachMove(t *testing.T) {
	t.Parallel()
	for _, owners := range [][]string{{"v3", "v4", "v3"}, {"v3", "Release", "v3"}, {"helm", "v3", "helm"}, {"helm", "v4", "helm"}} {
		t.Run(strings.Join(owners, " to "), func(t *testing.T) {
			t.Parallel()
			p := newTypeScript(t)
			folder, env := movingChart(p), p.env
			declare := func(owner, greeting string) {
				arguments := `"app", {namespace: "$NS", values: {greeting: "` + greeting + `", wipe: ` + strconv.FormatBool(owner == "Release") + `}, `
				p.script(map[string]string{
					"v3":      `new k8s.helm.v3.Chart(` + arguments + `path: "` + folder + `"});`,
					"v4":      `new k8s.helm.v4.Chart(` + arguments + `chart: "` + folder + `"});`,
					"Release": `new k8s.helm.v3.Release(` + arguments + `name: "app", chart: "` + folder + `"});`,
				}[owner])
			}
			live := p.Object("v1", "ConfigMap", "app")
			var first []string
			for i, owner := range owners {
				declare(owner, owner)
				switch p.env = env; {
				case owner == "helm":
					p.Helm("install", "app", folder, "--set", "greeting=helm", "--take-ownership", "--force-conflicts")
					p.pulumi("up", "--refresh")
				case i == 0:
					p.pulumi("up")
				default:
					Mentions(t, p.pulumiFails("up", "--continue-on-error"), "upsertExistingObjects")
					p.env = slices.Concat(env, []string{"PULUMI_K8S_UPSERT_EXISTING_OBJECTS=true"})
					if out := p.pulumi("up"); owners[i-1] == "helm" {
						Equal(t, "warnings of the record", strings.Count(out, "kubectl delete"), 1)
						p.shell(pasted(t, out, `(kubectl delete [^\n]*)`)[0])
					} else {
						Omits(t, out, "kubectl delete")
					}
					Equal(t, "Helm has a record", strings.TrimSpace(p.Helm("list", "--short")) != "", owner == "Release")
				}
				uids := []string{live.UID(), p.Object("$NS.example.com/v1", "Widget", "w").UID(), p.Object("v1", "ServiceAccount", "setup").UID()}
				if i == 0 {
					first = uids
				} else if owner == "helm" {
					first[2] = uids[2] // the command runs its install hooks anew
				}
				Equal(t, "after the move to "+owner, []any{uids, live.At("data greeting"), p.Object("v1", "ServiceAccount", "wipe").Exists()}, []any{first, owner, false})
			}
		})
	}
}

func TestGoingBackToAReleaseAfterAHalfDoneMoveLosesNothing(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.env = append(p.env, "PULUMI_K8S_UPSERT_EXISTING_OBJECTS=true")
	folder := movingChart(p)
	p.program(release(folder, "", ""))
	p.pulumi("up")
	uids := func() []string {
		return []string{p.Object("v1", "ConfigMap", "app").UID(), p.Object("$NS.example.com/v1", "Widget", "w").UID()}
	}
	before := uids()
	p.program(`chart: {type: "kubernetes:helm.sh/v4:Chart", properties: {name: app, chart: "`+folder+`"}}`,
		`bad: {type: "kubernetes:core/v1:ConfigMap", properties: {metadata: {name: BAD}}, options: {dependsOn: ["${chart}"]}}`)
	Mentions(t, p.pulumiFails("up"), "BAD")
	p.program(release(folder, "", ""))
	p.pulumi("up")
	Equal(t, "UIDs", uids(), before)
	p.pulumi("destroy")
	Equal(t, "exists", p.Object("v1", "ConfigMap", "app").Exists(), false)
}

func TestKeptObjectsAreTakenUpAfterADestroy(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	const kept = "metadata: {annotations: {helm.sh/resource-policy: keep}, "
	folder := greetingChart(p, Files{"templates/crd.yaml": strings.Replace(widgetCRD, "metadata: {", kept, 1)})
	declare := func(p *project) {
		p.write("kept.yaml", "{apiVersion: v1, kind: ConfigMap, "+kept+"name: kept}}")
		p.program(`chart: {type: "kubernetes:helm.sh/v4:Chart", properties: {chart: "`+folder+`"}}`, `file: {type: "kubernetes:yaml/v2:ConfigFile", properties: {file: kept.yaml}}`)
	}
	uids := func() []string {
		return []string{p.Object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "widgets.$NS.example.com").UID(), p.Object("v1", "ConfigMap", "kept").UID()}
	}
	declare(p)
	p.pulumi("up")
	before := uids()
	p.pulumi("destroy")

	for _, command := range []string{"preview", "up"} {
		out := p.pulumi(command)
		Mentions(t, out, "takes it up again")
		Omits(t, out, "already exists")
	}
	Equal(t, "UIDs", uids(), before)
	p.unchanged("up", "--refresh")
}

func TestTheHintForAChartUnderANewParentCanBePasted(t *testing.T) {
	t.Parallel()
	p := newTypeScript(t)
	folder := namedChart(p)
	p.script(`new k8s.helm.v4.Chart("app", {chart: "` + folder + `"});`)
	p.pulumi("up")
	uid := p.Object("v1", "ConfigMap", "app").UID()
	moved := func(arguments, options string) {
		p.script(`new k8s.helm.v4.Chart("site", {chart: "` + folder + `", ` + arguments + `}, {parent: new pulumi.ComponentResource("my:index:App", "all"), ` + options + `});`)
	}
	moved("", "")
	lines := pasted(t, p.askDoctor(p.pulumiFails("up"), "ServiceAccount"), renameLines)
	moved(strings.Join(lines[1:], " "), lines[0])
	p.pulumi("up")
	Equal(t, "UID", p.Object("v1", "ConfigMap", "app").UID(), uid)
}
