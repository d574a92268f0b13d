package e2e

import (
	"fmt"
	"strings"
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

// installed returns a project whose Chart has been installed.
func installed(t *testing.T, more Files) *hooked {
	p := newHooked(t, more)
	p.program(p.chart("app", "", ""))
	p.pulumi("up")
	p.ran("pre-install", "post-install")
	return p
}

func (p *hooked) urn(name string) string { return doc.String(p.stored(p.Expand(name)), "urn") }

func (p *hooked) release(properties string) string {
	return fmt.Sprintf(`app: {type: "kubernetes:helm.sh/v3:Release", properties: {chart: %q, name: app, namespace: $NS, %s}}`, p.folder, properties)
}

const upsert = "PULUMI_K8S_UPSERT_EXISTING_OBJECTS=true"

func TestNoHookRunsWhileAChartsObjectsMove(t *testing.T) {
	p := installed(t, nil)
	app := p.Object("v1", "ConfigMap", "app")
	uid := app.UID()
	p.program(p.chart("renamed", "", `aliases: ["`+p.urn("app")+`"]`))
	p.env = append(p.env, upsert)
	p.pulumi("up")
	p.ran()

	p.program(p.chart("other", "", ""))
	Mentions(t, p.pulumi("up"), "installed already", "another Chart with the same release name")
	p.ran()

	p.program(p.release("disableWebhooks: true"))
	Mentions(t, p.pulumi("up"), "the pre-delete hooks are not run", "the post-delete hooks are not run")
	p.ran()

	p.program(p.chart("back", "", ""))
	Mentions(t, p.pulumi("up"), "installed already")
	p.ran()
	Equal(t, "UID", app.UID(), uid)

	p.program(`unrelated: {type: "kubernetes:core/v1:ConfigMap"}`)
	p.pulumi("up")
	p.ran("pre-delete", "post-delete")
}

func TestNoHookRunsForAChartsSettingOrProvider(t *testing.T) {
	p := installed(t, nil)
	p.setHooks("false")
	Mentions(t, p.pulumi("up"), "the pre-delete hooks are not run", "the program still has the Chart")
	p.setHooks("app")
	Mentions(t, p.pulumi("up"), "installed already")
	p.ran()

	// The old provider, which deletes the old children, is another process than the one that constructs the Chart.
	p.env = append(p.env, upsert)
	for _, identifier := range []string{"first", "second"} {
		p.program(`own: {type: "pulumi:providers:kubernetes", properties: {clusterIdentifier: `+identifier+`}}`, p.chart("app", "", "provider: '${own}'"))
		p.pulumi("up")
		p.ran()
	}
	p.setHooks("false")
	Mentions(t, p.pulumi("destroy"), "the setting helmHooks is not on")
	p.ran()
}

func TestDeleteHooksNeedAllOfAChartToGo(t *testing.T) {
	p := installed(t, Files{"templates/second.yaml": "{apiVersion: v1, kind: ServiceAccount, metadata: {name: second}}"})
	Mentions(t, p.pulumi("destroy", "--target", p.urn("app:$NS/second"), "--target-dependents"), "a run with --target or --exclude")
	p.pulumi("up")
	p.ran()

	p.Write(p.folder, Files{"templates/broken.yaml": "{{ fail `broken` }}"})
	p.pulumiFails("up", "--continue-on-error")
	p.ran()
	p.Write(p.folder, Files{"templates/broken.yaml": ""})

	p.pulumi("destroy", "--target", p.urn("app"), "--target-dependents")
	p.ran("pre-delete", "post-delete")
	p.pulumi("up")
	p.ran("pre-install", "post-install")
	p.pulumi("destroy", "--run-program")
	p.ran("pre-delete", "post-delete")

	p.pulumi("up")
	p.ran("pre-install", "post-install")
	p.editState(func(export doc.Object) { named(export, p.Expand("app:$NS/second"))["retainOnDelete"] = true })
	Mentions(t, p.pulumi("destroy"), "ServiceAccount "+p.Name+"/second stays")
	p.ran("pre-delete") // no provider is told of another resource's options
}

func TestAChartUnderAnotherNameIsInstalledAndNotUninstalled(t *testing.T) {
	p := installed(t, nil)
	unnamed := func(name string) string { return strings.Replace(p.chart(name, "", ""), "name: app, ", "", 1) }
	p.program(unnamed("other"))
	Mentions(t, p.pulumi("up"), "may be a rename")
	p.ran("pre-install", "post-install")

	p.program(p.chart("other", "", ""))
	p.pulumi("up")
	p.ran("pre-install", "post-install")

	p.Object("v1", "ConfigMap", "app").Delete()
	p.pulumi("up", "--refresh")
	p.ran("pre-install", "post-install")
}

func TestHooksGoOnAfterAFailureOrAKill(t *testing.T) {
	p := newHooked(t, Files{
		"crds/widgets.yaml": widgetCRD,
		"templates/gates.yaml": gateJob("pre") + gateJob("post") +
			"{apiVersion: $NS.example.com/v1, kind: Widget, metadata: {name: early, annotations: {helm.sh/hook: pre-install}}}",
		"templates/random.yaml": `{apiVersion: v1, kind: ServiceAccount, metadata: {name: random, labels: {a: "{{ .Values.label }}"}, annotations: {a: "{{ uuidv4 }}"}}}`,
	})
	with := func(values string) { p.program(p.chart("app", values, "")) }
	with("label: not valid")
	p.pulumiFails("up", "--continue-on-error")
	p.ran("pre-install")
	with("")
	p.pulumi("up")
	p.ran("post-install")
	p.pulumi("up") // an object has a random value, but the program is the same
	p.ran()

	with("greeting: hi, pre: slow-5s")
	p.interrupt("up", killProvider, func(out string) bool { return strings.Contains(out, "Running pre-upgrade hook Job") })
	p.ran()
	p.pulumi("up")
	p.ran("pre-upgrade", "post-upgrade")

	with("greeting: ho, post: crash")
	p.pulumiFails("up")
	p.ran("pre-upgrade")
	Mentions(t, p.pulumiFails("up"), "post-upgrade hook Job post-gate failed")
	p.ran()
	with("greeting: hi")
	p.pulumi("up")
	p.ran("pre-upgrade", "post-upgrade")

	with("greeting: ho, pre: crash")
	p.pulumiFails("up")
	with("greeting: hi")
	p.pulumi("up")
	p.ran()
}

func TestAFailedPreDeleteHookKeepsTheObjects(t *testing.T) {
	p := installed(t, Files{"templates/gate.yaml": strings.Replace(gateJob("pre"), "pre-install,pre-upgrade,", "", 1)})
	p.program(p.chart("app", "pre: crash", ""))
	p.pulumi("up") // new values renew the hooks' random names
	p.ran()
	Mentions(t, p.pulumiFails("destroy", "--continue-on-error"), "pre-delete hook Job pre-gate failed", "pulumi state delete")
	p.ran("pre-delete")
	Equal(t, "the object stays", p.Object("v1", "ConfigMap", "app").Exists(), true)
	p.pulumi("state", "delete", "--yes", p.urn("app:hooks/delete"))
	p.pulumi("destroy")
	p.ran("post-delete")
}

func TestAChartTakesOverFromHelmWithItsSecretsAndNoHook(t *testing.T) {
	p := newHooked(t, generatingChart)
	p.env = append(p.env, "TENON_HELM_KEEP_GENERATED=true")
	p.Helm("install", "app", p.folder)
	p.ran("pre-install", "post-install")
	data := func() []any {
		return []any{p.Object("v1", "Secret", "login").At("data"), p.Object("v1", "Secret", "tls").At("data"), p.Object("v1", "ConfigMap", "trust").At("data")}
	}
	before := data()
	p.program(p.chart("app", "", ""))
	Mentions(t, p.pulumiFails("up"), "no hook was run", "upsertExistingObjects")
	p.env = append(p.env, upsert)
	p.pulumi("up")
	p.unchanged("up")
	p.ran()
	Equal(t, "generated values", data(), before)

	p.pulumi("up", "--replace", p.urn("app:generated/values"))
	p.ran("pre-upgrade", "post-upgrade")
	now := data()
	Equal(t, "certificates", now[1:], before[1:])
	Equal(t, "the password stays", doc.String(now[0], "password") == doc.String(before[0], "password"), false)
	Omits(t, p.pulumi("stack", "export"), doc.String(now[0], "password"))
}

func TestHooksWithASecretATransformAndProtection(t *testing.T) {
	t.Parallel()
	p := &hooked{project: newTypeScript(t)}
	p.folder = greetingChart(p.project, Files{
		"templates/guarded.yaml": generatingChart["templates/guarded.yaml"],
		"templates/hook.yaml": `{apiVersion: v1, kind: ConfigMap, metadata: {name: hook, labels: {a: "x{{ upper .Values.token }}"},
			annotations: {helm.sh/hook: "pre-install,pre-upgrade,pre-delete"}}}`,
	})
	p.env = append(p.env, "TENON_HELM_KEEP_GENERATED=true", "TENON_HELM_HOOKS=true")
	program := func(token string, protect bool) {
		p.script(fmt.Sprintf(`new k8s.helm.v4.Chart("app", {chart: %q, namespace: "$NS", values: {token: pulumi.secret(%q)}},
			{protect: %t, transforms: [a => { if (a.custom) a.props.metadata.labels = {team: "a"}; return a; }]});`, p.folder, token, protect))
	}
	program("hunter 22", true)
	out := p.pulumiFails("up")
	Mentions(t, out, "pre-install hook ConfigMap hook failed", "[secret]")
	program("hunter22", true)
	out += p.pulumi("preview") + p.pulumi("up") + p.pulumi("preview", "--expect-no-changes") + p.pulumi("stack", "export")
	Omits(t, strings.ToLower(out), "hunter")

	guarded := p.Object("v1", "Secret", "guarded")
	key := guarded.At("data key")
	p.pulumi("up", "--replace", "**::app:generated/values")
	Equal(t, "the value that lookup guards", guarded.At("data key"), key)
	guarded.Delete()
	p.pulumi("up", "--refresh", "--replace", "**::app:generated/values")
	Equal(t, "it stays without its Secret", guarded.At("data key") == key, false)
	Mentions(t, p.run("sh", "-c", "pulumi destroy --preview-only --diff || true"), "pre-delete")

	p.setHooks("false")
	p.pulumi("up") // the children that ran the hooks are not protected
}
