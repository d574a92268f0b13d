package e2e

import (
	"fmt"
	"strings"
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

const widgetCRD = `
	apiVersion: apiextensions.k8s.io/v1
	kind: CustomResourceDefinition
	metadata: {name: widgets.$NS.example.com}
	spec:
	  group: $NS.example.com
	  scope: Namespaced
	  names: {kind: Widget, plural: widgets}
	  versions:
	    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {
	        spec: {type: object, x-kubernetes-preserve-unknown-fields: true}}}}}
	`

// meshBase is shaped like a service mesh's base chart: CRDs, and a webhook that its controller tightens.
func meshBase(p *project, resource string) string {
	return p.Chart("base", Files{
		"crds/widgets.yaml":      strings.Replace(widgetCRD, "{type: object, x-", "{description: for "+resource+", type: object, x-", 1),
		"templates/account.yaml": "{apiVersion: v1, kind: ServiceAccount, metadata: {name: reader}}",
		"templates/webhook.yaml": `
			apiVersion: admissionregistration.k8s.io/v1
			kind: ValidatingWebhookConfiguration
			metadata: {name: "{{ .Release.Namespace }}", labels: {chart: "{{ .Chart.Version }}"}}
			webhooks:
			  - name: check.example.com
			    failurePolicy: Ignore
			    sideEffects: None
			    admissionReviewVersions: [v1]
			    clientConfig: {url: "https://127.0.0.1:1/check"}
			    rules: [{apiGroups: [unused.example.com], apiVersions: [v1], operations: [CREATE], resources: [` + resource + `]}]`,
	})
}

func TestAChartsWebhookStaysAsItsControllerLeftIt(t *testing.T) {
	t.Parallel()
	for version, c := range map[string]struct{ options, prefix string }{"v3": {"fetchOpts", ""}, "v4": {"repositoryOpts", "base:"}} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			p := newTypeScript(t)
			repository := p.Repository(false)
			repository.Publish(meshBase(p, "gadgets"), "base", "1.0.0")
			repository.Publish(meshBase(p, "gizmos"), "base", "1.1.0")
			program := func(chart string) {
				p.script(fmt.Sprintf(`const chart = new k8s.helm.%s.Chart("base", {chart: "base", version: %q, namespace: "$NS", %s: {repo: %q}});`,
					version, chart, c.options, repository.URL),
					`new k8s.apiextensions.CustomResource("widget", {apiVersion: "$NS.example.com/v1", kind: "Widget"}, {dependsOn: chart.ready ?? chart});`)
			}
			program("1.0.0")
			Omits(t, p.pulumi("preview"), "warning")
			p.pulumi("up")
			Equal(t, "children", p.children("base"), []string{c.prefix + "$NS", c.prefix + "$NS/reader", c.prefix + "widgets.$NS.example.com"})

			live := p.Object("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "$NS")
			live.Edit("pilot-discovery", `webhooks: [{name: check.example.com, failurePolicy: Fail, clientConfig: {caBundle: Y2E=}}]`)
			p.unchanged("preview")
			p.quiet(live)
			Equal(t, "requests to the repository: one for the archive, and one for the index in each run", repository.Requests.Load(), int64(6))

			program("1.1.0")
			Omits(t, p.pulumi("preview"), `"Fail" =>`)
			repository.Close()
			p.pulumi("up")
			Equal(t, "policy and bundle", []any{live.At(hook + "failurePolicy"), live.At(hook + "clientConfig caBundle")}, []any{"Fail", "Y2E="})
			Mentions(t, live.At(hook+"rules"), "gizmos")
			Mentions(t, p.Object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "widgets.$NS.example.com").At("spec"), "for gizmos")
		})
	}
}

func greetingChart(p *project, more Files) string {
	dir := p.Chart("app", Files{
		"values.yaml": "{greeting: hello, dropped: default}",
		"templates/map.yaml": `
			apiVersion: v1
			kind: ConfigMap
			metadata: {name: "{{ .Release.Name }}"}
			data: {greeting: "{{ .Values.greeting }}", dropped: "{{ .Values.dropped }}", version: "{{ .Chart.Version }}"}`,
	})
	p.Write(dir, more)
	return dir
}

func hookJob(name, event string) string {
	return fmt.Sprintf("apiVersion: batch/v1\nkind: Job\nmetadata: {name: %s, annotations: {helm.sh/hook: %q}}\n"+
		"spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: 'c:1'}]}}}\n---\n", name, event)
}

func TestAV4Chart(t *testing.T) {
	t.Parallel()
	p := newTypeScript(t)
	folder := greetingChart(p, Files{
		"templates/hooks.yaml": hookJob("before", "pre-install") + hookJob("after", "post-install") + hookJob("check", "test"),
		"templates/seen.yaml": `{apiVersion: v1, kind: ServiceAccount, metadata: {name: seen, annotations: {kube: "{{ .Capabilities.KubeVersion }}",
			has: "{{ .Capabilities.APIVersions.Has "apps/v1/Deployment" }}"}}}`,
		"templates/login.yaml": `
			{{- $old := lookup "v1" "Secret" .Release.Namespace "guarded" }}
			apiVersion: v1
			kind: Secret
			metadata: {name: guarded, annotations: {helm.sh/resource-policy: Keep}}
			data: {key: {{ if $old }}{{ $old.data.key }}{{ else }}{{ randAlphaNum 12 | b64enc }}{{ end }} }
			---
			apiVersion: v1
			kind: Secret
			metadata: {name: random}
			data: {key: {{ randAlphaNum 12 | b64enc }} }`,
	})
	p.write("values.yaml", "greeting: from a file\ndropped: null")
	p.write("edit", "#!/bin/sh\nsed \"s/version: .*}/version: $1}/\"")
	program := func(values string) {
		p.script(`new k8s.helm.v4.Chart("app", {chart: "` + folder + `", valueYamlFiles: [new pulumi.asset.FileAsset("values.yaml")],
			values: {` + values + `}, postRenderer: {command: "./edit", args: ["edited"]}},
			{transforms: [a => a.name.endsWith("/random") ? {props: a.props, opts: {...a.opts, ignoreChanges: ["data"]}} : undefined]});`)
	}
	program("")
	p.env = append(p.env, "TENON_HELM_HOOKS=false")
	out := p.pulumi("up")
	Mentions(t, out, "these are skipped", "Job before (pre-install)", "Job after (post-install)")
	Omits(t, out, "Job check")
	live := p.Object("v1", "ConfigMap", "app")
	Equal(t, "data", live.At("data"), any(Parse(t, "{greeting: from a file, dropped: '', version: edited}")))
	seen := p.Object("v1", "ServiceAccount", "seen")
	Mentions(t, p.Kubectl("get", "--raw=/version"), fmt.Sprintf("%q", seen.At("metadata annotations kube")))
	Equal(t, "it sees a kind", seen.At("metadata annotations has"), "true")
	p.unchanged("up", "--refresh")

	t.Log("a preview with an unknown value says that it is incomplete")
	program(`greeting: new k8s.core.v1.Pod("pod", {spec: {containers: [{name: "c", image: "c:1"}]}}).status.podIP`)
	Mentions(t, p.pulumi("preview"), "this preview is incomplete: values.greeting is not known yet")

	t.Log("one with no cluster passes, with a warning")
	program("")
	env := p.env
	p.env = append(p.env, "KUBECONFIG="+p.Unreachable())
	Mentions(t, p.pulumi("preview"), "rendered without the cluster's version")
	p.env = env

	p.pulumi("destroy")
	Equal(t, "exists: the ConfigMap, the kept Secret", []bool{live.Exists(), p.Object("v1", "Secret", "guarded").Exists()}, []bool{false, true})
}

func TestChartsFromEachSortOfPlace(t *testing.T) {
	t.Parallel()
	p := newTypeScript(t)
	folder, guarded := greetingChart(p, nil), p.Repository(true)
	archive := guarded.Publish(folder, "app", "2.0.0")
	secure, plain := p.Registry(registryServer, true), p.Registry(registryServer, false)
	secure.Push(archive)
	plain.Push(archive)
	parent := p.Folder(Files{"Chart.yaml": "{apiVersion: v2, name: parent, version: 1.0.0, dependencies: [{name: app, version: ^1, repository: 'file://" + folder + "'}]}"})
	p.script(
		fmt.Sprintf(`const login = {username: %q, password: pulumi.secret(%q)}, file = (path) => new pulumi.asset.FileAsset(path);`, Username, Password),
		fmt.Sprintf(`const [repo, cert, key, oci, ca] = [%q, %q, %q, "oci://%s/charts/app", %q];`, guarded.URL, guarded.Cert, guarded.Key, secure.Host, secure.CA), `
		const version = "2.0.0", {Release} = k8s.helm.v3, {Chart} = k8s.helm.v4;
		new Chart("archive", {chart: "`+archive+`"});
		new Chart("dependency", {chart: "`+parent+`", dependencyUpdate: true});
		new Chart("http-chart", {chart: "app", version, repositoryOpts: {...login, repo, caFile: file(cert), certFile: file(cert), keyFile: file(key)}});
		new Release("http", {name: "http-release", chart: "app", version, repositoryOpts: {...login, repo, caFile: cert, certFile: cert, keyFile: key}});
		new Chart("oci-chart", {chart: oci, version, repositoryOpts: {...login, caFile: file(ca)}});
		new Chart("oci-plain", {chart: "oci://`+plain.Host+`/charts/app:2.0.0", plainHttp: true, repositoryOpts: login});
		new Release("oci", {name: "oci-release", chart: oci, version, repositoryOpts: {...login, caFile: ca}});
		new k8s.helm.v3.Chart("oci-v3", {chart: oci, version, fetchOpts: {...login, caFile: ca}});`)
	out := p.pulumi("up", "--diff")
	for _, name := range strings.Fields("archive dependency http-chart http-release oci-chart oci-plain oci-release oci-v3") {
		want := map[bool]string{true: "1.0.0", false: "2.0.0"}[name == "dependency"]
		Equal(t, name, doc.String(p.Object("v1", "ConfigMap", name).At("data version")), want)
	}
	Omits(t, out+p.pulumi("stack", "export"), Password)

	t.Log("what is pinned works with the servers gone")
	guarded.Close()
	secure.Stop()
	plain.Stop()
	p.unchanged("up")
}

func TestAChartMovesFromV3ToV4WithItsObjects(t *testing.T) {
	t.Parallel()
	p := newTypeScript(t)
	folder := greetingChart(p, nil)
	p.write("service.yaml", "{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}")
	p.script(`new k8s.helm.v3.Chart("app", {path: "` + folder + `"}); new k8s.yaml.ConfigFile("file", {file: "service.yaml"});`)
	p.pulumi("up")
	uids := func() []string {
		return []string{p.Object("v1", "ConfigMap", "app").UID(), p.Object("v1", "Service", "web").UID()}
	}
	before := uids()
	alias := func(parent, kind, name string) string {
		return fmt.Sprintf(`aliases: ["urn:pulumi:%[1]s::%[1]s::kubernetes:%s$kubernetes:core/v1:%s::%s"]`, p.Name, parent, kind, name)
	}
	chart, service := alias("helm.sh/v3:Chart", "ConfigMap", "app"), alias("yaml:ConfigFile", "Service", "web")
	program := func(chartOptions, serviceOptions string) {
		p.script(`new k8s.helm.v4.Chart("app", {chart: "` + folder + `"},
			{transforms: [a => a.custom ? {props: a.props, opts: {...a.opts, ` + chartOptions + `}} : undefined]});
			new k8s.core.v1.Service("web", {metadata: {name: "web"}, spec: {ports: [{port: 80}]}}, {` + serviceOptions + `});`)
	}
	program("", "")
	out := p.pulumi("preview")
	Mentions(t, p.askDoctor(out, "ConfigMap")+p.askDoctor(out, "Service"), chart, service)
	Mentions(t, p.pulumiFails("up"), "Nothing was deleted")
	program(chart, service)
	p.pulumi("up")
	Equal(t, "UIDs", uids(), before)
}

func TestWhatATemplateMakesOfASecretIsInNoOutputAndNoPlainState(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	folder := p.Chart("app", Files{"templates/map.yaml": `
		apiVersion: v1
		kind: ConfigMap
		metadata: {name: "{{ .Release.Name }}", annotations: {sum: "{{ sha1sum .Values.tls.key | trunc 8 }}"}}
		data:
		  greeting: {{ .Values.greeting }}
		  url: db://u:{{ urlquery .Values.tls.key }}@db
		  tls: |{{ toYaml .Values.tls | nindent 4 }}`})
	var out string
	for _, n := range []string{"1", "2"} {
		values := `values: {greeting: hello-` + n + `, tls: {key: {fn::secret: "-----BEGIN KEY-----\nhidden` + n + `\n"}}}`
		p.program(release(folder, values, ""), `chart: {type: "kubernetes:helm.sh/v4:Chart", properties: {chart: "`+folder+`", `+values+`}}`)
		out += p.pulumi("preview") + p.pulumi("up", "--diff") + p.pulumi("stack", "export")
	}
	live := p.Object("v1", "ConfigMap", "chart")
	Mentions(t, live.At("data url"), "hidden2")
	Mentions(t, out, `data.greeting: "hello-1" => "hello-2"`, `"greeting": "hello-2"`)
	Omits(t, out, "hidden", fmt.Sprint(live.At("metadata annotations sum")))
}
