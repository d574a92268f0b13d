package kubernetes_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

const (
	serviceTemplate = "{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {clusterIP: '', ports: [{port: 80}]}}"
	imageField      = "spec.template.spec.containers[name=web].image"
	hotFix          = "spec: {template: {spec: {containers: [{name: web, image: 'web:fix'}]}}}"
)

// driftingRelease installs a chart with a Deployment, a Service and a hook for each event.
func driftingRelease(t *testing.T) (r *resource, program string, web, service Object) {
	r = start(t).release()
	program = "skipAwait: true\nchart: " + webChart(r.Space, greeting, Files{
		"templates/service.yaml": serviceTemplate, "templates/hooks.yaml": hookMap("pre-upgrade") + hookMap("post-upgrade"),
	}) + "\nvalues: {image: 'web:1'"
	r.up(program + "}")
	return r, program, r.Object("apps/v1", "Deployment", "web"), r.Object("v1", "Service", "web")
}

func TestAReleasesDriftIsReportedOrMended(t *testing.T) {
	r, program, web, service := driftingRelease(t)
	r, program = r.anotherRun("helmDrift: report"), program+"}"
	web.Edit("autoscaler", "spec: {replicas: 4}", "scale")
	web.Edit("kubectl-label", "metadata: {labels: {added: by-hand}}")
	r.settled(program)
	Omits(t, r.logged(), "differ")

	web.Edit("kubectl-set", hotFix)
	service.Delete()
	r.settled(program)
	Mentions(t, r.logged(), "Deployment web "+imageField+` is "web:fix", set by kubectl-set (Update); the release has "web:1"`, "Service web is missing", "helmDrift")
	Omits(t, r.logged(), "spec.replicas", "by-hand")

	off, reads := r.anotherRun("helmDrift: 'off'"), len(web.Requests())
	off.settled(program)
	Equal(t, "what off logs and reads", []any{off.logged(), len(web.Requests())}, []any{"", reads})

	r = r.anotherRun("helmDrift: mend")
	r.wantDiff(program, "DELETE drift")
	Must(t, r.tryPreview(program))
	Mentions(t, r.logged(), `and becomes "web:1"`, "Service web is missing, and is made again")
	Equal(t, "the preview has made the Service", service.Exists(), false)
	r.up(program)
	Equal(t, "the objects", []any{web.At(container + "image"), web.At("spec replicas"), web.At("metadata labels added"), service.Exists()},
		[]any{"web:1", int64(4), "by-hand", true})
	Equal(t, "records, and whether a hook has run", []any{strings.Count(r.records(), "sh.helm"), r.hasMap("pre-upgrade")}, []any{1, false})
	r.settled(program)

	t.Log("a change under the release's own manager is drift too")
	web.Edit("pulumi-resource-kubernetes", hotFix)
	r.refresh()
	r.wantDiff(program, "DELETE drift")
	r.ignoreChanges = []string{"drift"}
	r.wantDiff(program)
}

func TestAnUpgradeNamesWhatItOverwrites(t *testing.T) {
	r, program, web, service := driftingRelease(t)
	web.Edit("kubectl-set", hotFix)
	service.Delete()
	for _, step := range []func(*resource, string) error{(*resource).tryPreview, (*resource).tryUp} {
		r = r.anotherRun()
		Must(t, step(r, program+", greeting: hi}"))
		Mentions(t, r.logged(), "overwrites changes", imageField+` is "web:fix", set by kubectl-set (Update), and becomes "web:1"`, "Service web is missing")
	}
	Equal(t, "the objects", []any{web.At(container + "image"), service.Exists()}, []any{"web:1", true})
}

func TestAReleaseLeavesWhatTheProgramsPatchHasDone(t *testing.T) {
	r, program, web, _ := driftingRelease(t)
	r = r.anotherRun("helmDrift: mend")
	r.resource("apps/v1", "DeploymentPatch", "web").up(`metadata: {annotations: {pulumi.com/patchForce: "true", pulumi.com/skipAwait: "true"}}` + "\n" + hotFix)
	r.resource("v1", "ConfigMapPatch", "app").up(`metadata: {annotations: {tenon/remove: '["data.greeting"]'}}`)
	r.settled(program + "}")
	r.up(program + ", greeting: hi}")
	Equal(t, "the objects", []any{web.At(container + "image"), r.live.At("data")}, []any{"web:fix", nil})
}

func TestDriftShowsNoSecret(t *testing.T) {
	r := start(t, "helmDrift: mend").release()
	program := "chart: " + webChart(r.Space, `url: "db://{{ .Values.password | b64enc }}", `+greeting, Files{
		"templates/secret.yaml": "{apiVersion: v1, kind: Secret, metadata: {name: app}, stringData: {key: plain-hidden}}",
		"templates/keyed.yaml":  "{apiVersion: v1, kind: ConfigMap, metadata: {name: keyed}, data: {a: b, {{ .Values.password }}: x}}",
	}) + "\nvalues: {password: {SECRET: very-hidden}}"
	r.up(program)
	secret := r.Object("v1", "Secret", "app")
	secret.Apply("other", "stringData: {key: their-hidden}")
	r.live.Edit("kubectl-edit", "data: {url: url-hidden, greeting: edited}")
	r.Object("v1", "ConfigMap", "keyed").Edit("kubectl-edit", "data: {very-hidden: null}")
	r.refresh()
	drift := r.state().Object["drift"]
	r.up(program)
	Mentions(t, drift, "data.url is [secret]", "stringData.key is [secret], set by other", `"edited"`, "keyed data lacks a key whose name is secret")
	Omits(t, []any{drift, r.logged()}, "hidden", "dmVyeS1oaWRkZW4", "cGxhaW4taGlkZGVu", "dGhlaXItaGlkZGVu")
	Equal(t, "data", secret.At("data key"), "cGxhaW4taGlkZGVu")
}

func TestWhatIsNotDrift(t *testing.T) {
	r := start(t, "helmDrift: mend").release()
	program := "chart: " + webChart(r.Space, greeting, Files{
		"templates/service.yaml": serviceTemplate,
		"templates/job.yaml": `{apiVersion: batch/v1, kind: Job, metadata: {name: once},
			spec: {ttlSecondsAfterFinished: 0, template: {spec: {restartPolicy: Never, containers: [{name: c, image: c, imagePullPolicy: ""}]}}}}`,
		"templates/odd.yaml": `{apiVersion: apps/v1, kind: Deployment, metadata: {name: odd, annotations: null}, spec: {replicas: 0, stray: x, selector: {matchLabels: {a: b}},
			template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: c, resources: {limits: {cpu: 0.5}}, env: [{name: A, value: a}, {name: A, value: b}]}]}}}}`,
	})
	r.up(program)
	Eventually(t, "the Job expires", func() bool { return !r.Object("batch/v1", "Job", "once").Exists() })
	r.settled(program)
	reader := r.anotherRun("helmDrift: mend", "kubeconfig: "+r.Account("get", "list"))
	reader.settled(program)
	Omits(t, r.logged()+reader.logged(), "differ", "unseen")

	t.Log("an object that cannot be read is named")
	blind := r.anotherRun("kubeconfig: " + r.Account("list"))
	blind.refresh()
	Mentions(t, blind.logged(), "drift may go unseen", "ConfigMap app")
}

func TestAPreviewFailsOnlyIfTheUpdateWould(t *testing.T) {
	r := start(t).release()
	chart := func(template string) string {
		return "chart: " + webChart(r.Space, greeting, Files{"templates/more.yaml": template}) + "\n"
	}
	for want, program := range map[string]string{
		"Bogus":          chart(badService),
		`"Bogus"`:        chart(badService) + "namespace: $NS-new\ncreateNamespace: true",
		"nil pointer":    chart("{{ .Values.a.b }}"),
		"set the host":   chart(`{{ if .Capabilities.APIVersions.Has "a.example.com/v1" }}{{ end }}{{ required "set the host" .Values.host }}`),
		"does not serve": chart("{apiVersion: apps/v1beta1, kind: Deployment, metadata: {name: old}}"),
		"the hook Job":   chart(hookJob("BAD", "post-install", "c")),
	} {
		Mentions(t, r.tryPreview(program), want)
	}
	widget := "{apiVersion: $NS.example.com/v1, kind: Widget, metadata: {name: w}}"
	for warning, program := range map[string]string{
		"install the operator": chart(`{{ if not (.Capabilities.APIVersions.Has "a.example.com/v1/A") }}{{ fail "install the operator" }}{{ end }}`),
		"create the Secret":    chart(`{{ required "create the Secret" (lookup "v1" "Secret" .Release.Namespace "later").data }}`),
		"does not serve":       chart(widget),
		"not found":            chart("") + "namespace: $NS-absent",
	} {
		Must(t, r.tryPreview(program))
		Mentions(t, r.logged(), warning)
	}
	r.resource("v1", "ConfigMap", "early").up("{}")
	Must(t, r.tryPreview(chart(`{{ required "the program may add data" (lookup "v1" "ConfigMap" .Release.Namespace "early").data }}`)))
	reader := r.anotherRun("kubeconfig: " + r.Account("get", "list"))
	Must(t, reader.tryPreview(chart(badService)))
	Mentions(t, reader.logged(), "permission refused")

	r = r.anotherRun()
	Must(t, r.tryPreview("namespace: $NS-new\ncreateNamespace: true\nchart: "+webChart(r.Space, greeting, Files{"crds/w.yaml": widgets(size), "templates/w.yaml": widget})))
	Omits(t, r.logged(), "could not confirm")
	Mentions(t, r.logged(), "the install of the release", "+ Widget")

	t.Log("an immutable field, unless a hook may delete the object first")
	role := "{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: b}, roleRef: {kind: Role, name: '{{ .Values.greeting }}'}}\n---\n"
	r.up(chart(role))
	Mentions(t, r.tryPreview(chart(role)+"values: {greeting: hi}"), "RoleBinding b", "cannot change roleRef")
	Must(t, r.tryPreview(chart(role+hookJob("first", "pre-upgrade", "c"))+"values: {greeting: hi}"))
	Mentions(t, r.logged(), "these hooks run: Job first", "cannot change roleRef")
}

func TestAnUpgradesPreviewIsShort(t *testing.T) {
	r := start(t).release()
	program := "chart: " + r.Chart("many", Files{
		"templates/maps.yaml": `{{ range until 20 }}
			---
			{apiVersion: v1, kind: ConfigMap, metadata: {name: m{{ . }}, labels: {version: "{{ $.Values.v }}"}}}
			{{ end }}`,
		"templates/text.yaml": `{apiVersion: v1, kind: ConfigMap, metadata: {name: text}, data: {conf: "{{ repeat 50 "same line\\n" }}port {{ .Values.v }}\n"}}`,
		"templates/crd.yaml":  widgets("{{ .Values.v }}: {type: string}"),
	}) + "\nvalues: "
	r.up(program + "{v: one}")
	r = r.anotherRun()
	Must(t, r.tryPreview(program+"{v: two}"))
	Equal(t, "preview", r.logged(), r.Expand(strings.Join([]string{
		"the upgrade of the release $NS/app changes these objects:",
		`~ ConfigMap m0 and 19 other objects metadata.labels.version: "one" => "two"`,
		"~ ConfigMap text data.conf:", "      same line", "    - port one", "    + port two",
		`~ CustomResourceDefinition widgets.$NS.example.com spec.versions[name=v1].schema.openAPIV3Schema.properties.spec.properties.one: {"type":"string"} => (absent)`,
		`~ CustomResourceDefinition widgets.$NS.example.com spec.versions[name=v1].schema.openAPIV3Schema.properties.spec.properties.two: (absent) => {"type":"string"}`,
	}, "\n  ")+"\nSome names or values are left out: `tenon preview --full` shows all."))
}

func TestAPreviewOfManyTextsSaysWhatItLeavesOut(t *testing.T) {
	r := start(t).release()
	program := "chart: " + r.Chart("texts", Files{"templates/maps.yaml": `{{ range $i := until 10 }}
		---
		{apiVersion: v1, kind: ConfigMap, metadata: {name: m{{ $i }}}, data: {conf: "{{ range until 8 }}{{ $i }} {{ . }} {{ $.Values.v }}\n{{ end }}"}}
		{{ end }}`}) + "\nvalues: "
	r.up(program + "{v: one}")
	r = r.anotherRun()
	Must(t, r.tryPreview(program+"{v: two}"))
	Mentions(t, r.logged(), "+ 0 7 two", "~ ConfigMap m9 changes in data.conf", "`tenon preview --full` shows all")
	Equal(t, "lines", strings.Count(strings.TrimSpace(r.logged()), "\n"), 91)
}

func TestCRDsAreUpgradedAfterTheFact(t *testing.T) {
	r := start(t).release()
	const conversion = ", conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {url: 'https://localhost', caBundle: ''}}}}"
	definition := func(properties string) Files {
		return Files{"crds/widgets.yaml": strings.TrimSuffix(widgets(properties), "}") + conversion}
	}
	folder, live := webChart(r.Space, greeting, definition(size)), r.crd().live
	r.up("chart: " + folder)
	ca := doc.String(r.Kubectl("config", "view", "--raw", "--flatten", "--output=jsonpath={.clusters[0].cluster.certificate-authority-data}"))
	live.Apply("cainjector", "spec: {conversion: {webhook: {clientConfig: {caBundle: "+ca+"}}}}")
	r.Write(folder, definition(size+", added: {type: string}"))
	r.up("chart: " + folder)
	Mentions(t, r.logged(), "is stale: v1 changes")
	r.settled("chart: " + folder)

	r = r.anotherRun("helmUpgradeCrds: true")
	r.wantDiff("chart: "+folder, "UPDATE crds")
	r.up("chart: " + folder)
	Mentions(t, live.At("spec versions"), "added")
	Equal(t, "the CA and the revision", []any{live.At("spec conversion webhook clientConfig caBundle"), r.revision()}, []any{ca, int64(2)})
	requests := len(live.Requests())
	r.settled("chart: " + folder)
	Equal(t, "requests", len(live.Requests()), requests)
}

func TestHelmRollsBackWhatWeHaveUpgraded(t *testing.T) {
	r := start(t, upsert).release()
	folder := webChart(r.Space, greeting+"{{ if .Values.more }}, more: x{{ end }}", nil)
	r.Helm("install", "app", folder, "--set", "image=web:1")
	web := r.Object("apps/v1", "Deployment", "web")
	web.Edit("pulumi-resource-kubernetes", hotFix) // as the official provider's upgrade would
	r.up("skipAwait: true\nvalues: {image: 'web:fix', greeting: hi, more: true}\nchart: " + folder)
	r.Helm("rollback", "app", "1")
	Equal(t, "the objects", []any{r.live.At("data"), web.At(container + "image")}, []any{doc.Object{"greeting": "hello"}, "web:1"})
}

func TestATightenedWebhookIsNeverLaxAgain(t *testing.T) {
	r := start(t, "helmDrift: mend").release()
	program := "atomic: true\nchart: " + webChart(r.Space, greeting, Files{
		"templates/hook.yaml": "{{ if .Values.fail }}" + hookMap("post-upgrade") + "{apiVersion: v1, kind: ConfigMap, metadata: {name: post-upgrade, " +
			"annotations: {helm.sh/hook: post-upgrade, helm.sh/hook-delete-policy: hook-failed}}}{{ end }}",
		"templates/webhook.yaml": `
			apiVersion: admissionregistration.k8s.io/v1
			kind: ValidatingWebhookConfiguration
			metadata: {name: $NS, labels: {a: "{{ .Values.greeting }}"}}
			webhooks:
			- name: a.example.com
			  {{ if not .Values.silent }}failurePolicy: Ignore{{ end }}
			  sideEffects: None
			  admissionReviewVersions: [v1]
			  clientConfig: {url: "https://localhost"}`,
	}) + "\n"
	webhook := r.Object("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", r.Name)
	r.up(program)
	r.Kubectl("patch", "validatingwebhookconfiguration", r.Name, "--field-manager=pilot-discovery", `--patch={"webhooks":[{"name":"a.example.com","failurePolicy":"Fail"}]}`)
	generation := webhook.At("metadata generation") // any change of the policy, however brief, would raise it
	r.settled(program)
	Mentions(t, r.tryUp(program+"values: {silent: true, fail: true}"), "rolled back")
	r.up(program + "values: {silent: true, greeting: b}")
	r.up(program + "values: {greeting: c}")
	webhook.Edit("kubectl-label", "metadata: {labels: {a: edited}}")
	r.refresh()
	r.up(program + "values: {greeting: c}")
	Equal(t, "label and generation", []any{webhook.At("metadata labels a"), webhook.At("metadata generation")}, []any{"c", generation})
}

func TestARolledBackUpgradeIsTriedAgainAfterARefresh(t *testing.T) {
	r := start(t).release()
	folder := webChart(r.Space, greeting, nil)
	program := "atomic: true\nchart: " + folder
	r.up(program)
	r.Write(folder, Files{"templates/bad.yaml": badService})
	Mentions(t, r.tryUp(program), "rolled back")
	r.refresh()
	r.wantDiff(program, "UPDATE checksum")
}

func TestAnUpgradeThatHelm3WouldMakeSucceeds(t *testing.T) {
	Since(t, "1.25", "validation rules in CRDs")
	r := start(t).release()
	definition := r.crd()
	fixed := "fixed: {type: string, x-kubernetes-validations: [{rule: \"oldSelf != 'locked' || self == 'locked'\"}]}, word: {type: string}"
	definition.up(crd("v1: " + fixed))
	program := "chart: " + webChart(r.Space, greeting, Files{
		"templates/widget.yaml": "{apiVersion: '$NS.example.com/{{ .Values.version }}', kind: Widget, metadata: {name: w}, spec: {fixed: open, word: '{{ .Values.greeting }}'}}",
		"templates/named.yaml":  "{apiVersion: v1, kind: ConfigMap, metadata: {name: named, generateName: named-}}",
		"templates/hook.yaml":   "{apiVersion: v1, kind: ConfigMap, metadata: {generateName: bye-, annotations: {helm.sh/hook: pre-delete}}, stray: x}",
	}) + "\n"
	r.up(program + "values: {version: v1}")
	widget := r.Object("$NS.example.com/v1", "Widget", "w")
	widget.Edit("operator", "spec: {fixed: theirs}")
	r.up(program + "values: {version: v1, greeting: first}")
	Equal(t, "what an operator has set", widget.At("spec fixed"), "theirs")
	widget.Edit("kubectl-edit", "spec: {fixed: locked}")
	r.up(program + "values: {version: v1, greeting: hi}")
	Equal(t, "spec", widget.At("spec"), any(doc.Object{"fixed": "locked", "word": "hi"}))
	Mentions(t, r.logged(), "what others have changed in it stays")

	t.Log("the stored manifest names a version that is no longer served")
	definition.up(strings.Replace(crd("v1: "+fixed, "v2: "+fixed), "served: true", "served: false", 1))
	r, widget = r.anotherRun(), r.Object("$NS.example.com/v2", "Widget", "w")
	Eventually(t, "v2 is served", func() bool { return r.tryUp(program+"values: {version: v2, greeting: new}") == nil })
	Equal(t, "word", widget.At("spec word"), "new")
	r.destroy()
	Equal(t, "exists", widget.Exists(), false)
	Mentions(t, r.Kubectl("get", "configmaps", "--output=name"), "bye-")
}

func TestAReleasesPostRendererSeesWhatHelm3GaveIt(t *testing.T) {
	r := start(t).release()
	seen := r.Folder(Files{"filter": "#!/bin/sh\ntee \"$0.input\""})
	program := "postrender: " + seen + "/filter\nchart: " + accountChart(r.Space, nil)
	Must(t, r.tryUp(program))
	input, err := os.ReadFile(seen + "/filter.input")
	Must(t, err)
	Omits(t, string(input), "postrenderer.helm.sh", "annotations")
	Equal(t, "sources", regexp.MustCompile(`# Source: .*`).FindAllString(string(input), -1), []string{"# Source: web/templates/account.yaml", "# Source: web/templates/map.yaml"})
}

func TestAnInstallShowsWhatItChangesInAKeptObject(t *testing.T) {
	r := start(t).release()
	program := "chart: " + r.Chart("kept", Files{
		"templates/map.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: app, annotations: {helm.sh/resource-policy: keep}}, data: {a: ours}}",
	})
	r.up(program)
	r.destroy()
	r.live.Edit("kubectl-edit", "data: {a: edited}")
	Must(t, r.tryPreview(program))
	Mentions(t, r.logged(), `~ ConfigMap app data.a: "edited" => "ours"`)
}

func TestAnInstallShowsWhatItTakesOverThoughADryRunIsRefused(t *testing.T) {
	r := start(t).release()
	r.live.Create("kubectl-create", "data: {greeting: theirs}")
	reader := r.anotherRun("kubeconfig: " + r.Account("get", "list"))
	Must(t, reader.tryPreview("takeOwnership: true\nchart: "+webChart(r.Space, greeting, nil)))
	Mentions(t, reader.logged(), `~ ConfigMap app data.greeting: "theirs" => "hello"`)
}

func TestACRDAndItsResourceAreUpgradedTogether(t *testing.T) {
	r := start(t, "helmUpgradeCrds: true").release()
	chart := func(edition, properties, spec string) string {
		return "chart: " + webChart(r.Space, greeting, Files{
			"crds/widgets.yaml":     strings.Replace(widgets(properties), "metadata: {", "metadata: {annotations: {edition: "+edition+"}, ", 1),
			"templates/widget.yaml": "{apiVersion: $NS.example.com/v1, kind: Widget, metadata: {name: w}, spec: {" + spec + "}}",
		})
	}
	const word, both = "word: {type: string}", "word: {type: string}, added: {type: string}"
	r.up(chart("first", word, "word: a"))
	r.up(chart("second", word, "word: a"))
	Equal(t, "an annotation that is the only change", r.crd().live.At("metadata annotations edition"), "second")

	t.Log("the server's present schema does not judge a field that the upgrade adds")
	r = r.anotherRun("helmUpgradeCrds: true")
	Must(t, r.tryPreview(chart("second", both, "word: a, added: b")))
	Mentions(t, r.logged(), `~ Widget w spec.added: (absent) => "b"`)
	Omits(t, r.logged(), "unknown field")

	t.Log("it does if the CRD stays as it is")
	Since(t, "1.25", "the server's warning of an unknown field")
	r = r.anotherRun("helmUpgradeCrds: true")
	Must(t, r.tryPreview(chart("second", word, "word: a, added: b")))
	Mentions(t, r.logged(), "Widget "+r.Name+`/w: unknown field "spec.added"`)
	Mentions(t, r.anotherRun("helmUpgradeCrds: true").tryPreview(chart("second", word, "word: 5")), "spec.word")
}
