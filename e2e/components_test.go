package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/kube/journal"
)

func configMap(name string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: " + name + "}\ndata: {key: café}\n"
}

func TestTheSDKsOwnComponents(t *testing.T) {
	t.Parallel()
	p := newTypeScript(t)
	p.Write(p.dir, Files{
		"file.yaml":            "\uFEFF# comment\r\n--- # one\r\n" + configMap("file"),
		"group/a.yaml":         configMap("group"),
		"k/kustomization.yaml": "{namespace: $NS, namePrefix: k-, resources: [a.yaml]}",
		"k/a.yaml":             configMap("built"),
	})
	p.script(`
		new k8s.yaml.ConfigFile("file", {file: "file.yaml", resourcePrefix: "p", transformations: [o => { o.data.key = "transformed"; }]});
		new k8s.yaml.ConfigGroup("all", {files: "group/*.yaml", yaml: '{"kind": "List", "apiVersion": "v1", "items": [{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "text"}}]}'});
		new k8s.kustomize.Directory("k", {directory: "k"});`)
	p.pulumi("up")
	Equal(t, "children", [][]string{p.children("p-file"), p.children("all"), p.children("k")}, [][]string{{"p-file"}, {"./group/a.yaml", "text"}, {"$NS/k-built"}})
	for name, want := range map[string]string{"file": "transformed", "group": "café", "k-built": "café"} {
		Equal(t, name, p.Object("v1", "ConfigMap", name).At("data key"), want)
	}
	p.unchanged("up", "--refresh")
}

func TestTheProvidersComponents(t *testing.T) {
	t.Parallel()
	p := newTypeScript(t)
	server := p.Repository(false)
	p.Write(server.Dir, Files{"remote.yaml": configMap("remote")})
	saved, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(p.Expand(`
		# The order is the wrong one.
		---
		apiVersion: apps/v1
		kind: Deployment
		metadata:
		  name: web
		  annotations: {config.kubernetes.io/depends-on: $NS.example.com/namespaces/$NS-new/Widget/w}
		spec:
		  selector: {matchLabels: &labels {app: web}}
		  template:
		    metadata: {labels: *labels}
		    spec:
		      containers: [{name: web, image: "web:1"}]
		      tolerations:
		      misplaced: {a: 1}
		      volumes: [{name: v, configMap: {name: bare, defaultMode: 0644}}]
		---
		apiVersion: $NS.example.com/v1
		kind: Widget
		metadata: {name: w, namespace: $NS-new}
		spec: {id: 9007199254740993}
		---
		apiVersion: v1
		kind: ConfigMap
		metadata: {name: bare}
		data:
		---
		{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: open}, spec: {podSelector: {}, policyTypes: [Ingress], ingress: [{}]}}
		---
		{apiVersion: v1, kind: Namespace, metadata: {name: $NS-new}}
		---` + widgetCRD))
	Must(t, err)
	Must(t, os.WriteFile(filepath.Join(p.dir, "app.yaml"), []byte(saved), 0o600))
	p.Write(p.dir, Files{
		"group/a.yaml":                        configMap("a"),
		"k/kustomization.yaml":                "{resources: [../outside.yaml], helmCharts: [{name: sub, releaseName: r, namespace: $NS-new, valuesInline: {key: inline}}]}",
		"outside.yaml":                        configMap("outside"),
		"k/charts/sub/Chart.yaml":             "{apiVersion: v2, name: sub, version: 1.0.0}",
		"k/charts/sub/values.yaml":            "key: default",
		"k/charts/sub/templates/objects.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: {{ .Release.Name }}, namespace: {{ .Release.Namespace }}}\ndata: {key: {{ .Values.key }}}",
	})
	p.script(`
		const app = new k8s.yaml.v2.ConfigFile("app", {file: "app.yaml"});
		new k8s.yaml.v2.ConfigGroup("group", {
		    files: ["group/*.yaml", "` + server.URL + `/remote.yaml"], resourcePrefix: "",
		    yaml: '{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "text"}, "stringData": {"key": "hidden-text"}}',
		    objs: [{apiVersion: "v1", kind: "ConfigMap", metadata: {name: "object"}, data: {key: pulumi.secret("hidden-object")}}],
		}, {transforms: [a => a.custom ? {props: {...a.props, metadata: {...a.props.metadata, labels: {seen: "yes"}}}, opts: a.opts} : undefined]});
		new k8s.kustomize.v2.Directory("k", {directory: "k"}, {dependsOn: app});
		const provider = new k8s.Provider("other", {namespace: "$NS-new"});
		new k8s.yaml.v2.ConfigFile("again", {file: "group/a.yaml", resourcePrefix: "p"}, {provider, dependsOn: app});
		export const kinds = app.resources.apply(all => pulumi.all(all.map(r => r.kind ?? r))).apply(kinds => kinds.join());`)
	out := p.pulumi("preview") + p.pulumi("up")
	Omits(t, out+p.pulumi("stack", "export"), "hidden-")
	Mentions(t, out, "spec.template.spec.misplaced is not a field of this kind")
	Mentions(t, out, "Namespace,CustomResourceDefinition,ConfigMap,NetworkPolicy,"+p.Name+"-new/w,Deployment") // a kind with no class comes as its ID
	for parent, want := range map[string][]string{
		"app":   {"app:$NS-new", "app:$NS-new/w", "app:$NS/bare", "app:$NS/open", "app:$NS/web", "app:widgets.$NS.example.com"},
		"group": {"$NS/a", "$NS/object", "$NS/remote", "$NS/text"},
		"k":     {"k:$NS-new/r", "k:$NS/outside"},
		"again": {"p:$NS-new/a"},
	} {
		Equal(t, "children of "+parent, p.children(parent), want)
	}
	Mentions(t, p.stored(p.Expand("app:$NS/web"))["dependencies"], "Widget")
	widget, elsewhere := p.Object("$NS.example.com/v1", "Widget", "w").In(p.Name+"-new"), p.Name+"-new"
	Equal(t, "the integer", widget.At("spec id"), int64(9007199254740993))
	Equal(t, "the mode", p.Object("apps/v1", "Deployment", "web").At(podSpec+"volumes v configMap defaultMode"), int64(420))
	Equal(t, "the rules", p.Object("networking.k8s.io/v1", "NetworkPolicy", "open").At("spec ingress"), any([]any{doc.Object{}}))
	Equal(t, "the transform's label", p.Object("v1", "ConfigMap", "remote").At("metadata labels seen"), "yes")
	Equal(t, "the inflated chart", p.Object("v1", "ConfigMap", "r").In(elsewhere).At("data key"), "inline")
	Equal(t, "the second copy", p.Object("v1", "ConfigMap", "a").In(elsewhere).At("data key"), "café")
	p.quiet(widget)

	t.Log("a broken or missing file deletes nothing")
	p.write("group/a.yaml", configMap("a")+"---\na: 1\n b: 2")
	Mentions(t, p.pulumiFails("up"), "group/a.yaml:7")
	p.write("group/a.yaml", configMap("a"))
	Must(t, os.Remove(filepath.Join(server.Dir, "remote.yaml")))
	Mentions(t, p.pulumiFails("up"), "remote.yaml: the server answered 404")
	Equal(t, "exists", p.Object("v1", "ConfigMap", "remote").Exists(), true)
	p.Write(server.Dir, Files{"remote.yaml": configMap("remote")})
	p.write("group/a.yaml", "")
	Mentions(t, p.pulumi("preview"), "it has no objects")
}

func TestRenderYamlToDirectory(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.env = append(p.env, "KUBECONFIG="+filepath.Join(p.dir, "absent"))
	p.pulumi("config", "set", "kubernetes:renderYamlToDirectory", "out")
	chart := `chart: {type: "kubernetes:helm.sh/v4:Chart", properties: {includeHooks: true, chart: "` +
		greetingChart(p, Files{"crds/a.yaml": widgetCRD, "templates/hook.yaml": hookJob("before", "pre-install")}) + `"}}`
	files := func() string { return p.shell("find out -type f | sort") }
	const service = `web: {type: "kubernetes:core/v1:Service", properties: {metadata: {name: web}, spec: {ports: [{port: 80}]}}}`
	p.program(chart, service)
	p.pulumi("preview")
	Omits(t, p.run("ls"), "out")
	p.pulumi("up")
	Equal(t, "files", files(), p.Expand(`out/0-crd/apiextensions.k8s.io_v1-customresourcedefinition-default-widgets.$NS.example.com.yaml
		out/1-manifest/batch_v1-job-default-before.yaml
		out/1-manifest/v1-configmap-default-chart.yaml
		out/1-manifest/v1-service-default-web.yaml
		`))
	Equal(t, "the Service", p.run("cat", "out/1-manifest/v1-service-default-web.yaml"),
		"apiVersion: v1\nkind: Service\nmetadata:\n  name: web\nspec:\n  ports:\n  - port: 80\n")
	p.unchanged("up", "--refresh")

	p.program(`escape: {type: "kubernetes:core/v1:ConfigMap", properties: {metadata: {name: "../../../escape"}}}`)
	Mentions(t, p.pulumiFails("up"), "metadata.name")
	p.program(chart)
	p.pulumi("up")
	Omits(t, files(), "service", "escape")
}

func TestASmallObjectThatWaitsCannotHoldUpALargeCRD(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write("objects.yaml", `
		{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.$NS.example.com}, spec: {
		  group: $NS.example.com, scope: Namespaced, names: {kind: Widget, plural: widgets},
		  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, description: `+strings.Repeat("x", 100_000)+`}}}]}}
		---
		{apiVersion: $NS.example.com/v1, kind: Widget, metadata: {name: one}}
		---
		{apiVersion: v1, kind: ConfigMap, metadata: {name: waiting, annotations: {pulumi.com/waitFor: "jsonpath={.data.seen}", pulumi.com/timeoutSeconds: "55"}}}`)
	p.program("all: {type: 'kubernetes:yaml/v2:ConfigFile', properties: {file: objects.yaml}}")
	crd, waiting := p.Object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "widgets.$NS.example.com").In(""), p.Object("v1", "ConfigMap", "waiting")
	wait := Meanwhile(p.command("pulumi", "up", "--yes", "--skip-preview").Run)
	Eventually(t, "the CRD is created while the ConfigMap still waits", crd.Exists)
	// Any mark is cleared after a minute, but by then the ConfigMap's wait has failed.
	Eventually(t, "the CRD is marked as stored", func() bool { return journal.Stored.IsOn(crd.Get()) })
	Eventually(t, "the ConfigMap exists", waiting.Exists)
	waiting.Edit("operator", "data: {seen: 'yes'}")
	Must(t, wait())
}

// Each workload keeps one of the engine's workers while it waits, and its pods cannot start without their account.
func TestAComponentsWorkloadsDoNotWaitForAnAccountThatIsQueuedBehindThem(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	var workloads []string
	accounts := []string{"{apiVersion: v1, kind: Namespace, metadata: {name: $NS-new}}"} // all the others become ready to go at once
	for _, name := range strings.Fields("a b c d e f") {
		workloads = append(workloads, strings.ReplaceAll(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: NAME, namespace: $NS-new}, spec: {selector: {matchLabels: {app: NAME}},
			template: {metadata: {labels: {app: NAME}}, spec: {serviceAccountName: NAME, containers: [{name: web, image: "web:1"}]}}}}`, "NAME", name))
		accounts = append(accounts, "{apiVersion: v1, kind: ServiceAccount, metadata: {name: "+name+", namespace: $NS-new}}")
	}
	p.write("all.yaml", strings.ReplaceAll(strings.Join(append(workloads, accounts...), "\n---\n"), "\t", " "))
	p.program(`all: {type: "kubernetes:yaml/v2:ConfigFile", properties: {file: all.yaml}}`)
	Omits(t, p.pulumi("up", "--parallel=2"), "not found")
	Equal(t, "children", len(p.children("all")), 13)
}
