package kubernetes_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/provider/wire"
)

func (r *run) invoke(token string, args doc.Object) ([]any, error) {
	bag, err := structpb.NewStruct(args)
	Must(r.T, err)
	response, err := r.provider.Invoke(r.T.Context(), &pulumirpc.InvokeRequest{Tok: "kubernetes:" + token, Args: bag})
	result, decodeErr := wire.Decode(response.GetReturn())
	Must(r.T, decodeErr)
	return doc.List(result.Object, "result"), err
}

// template takes the entries of jsonOpts as YAML.
func (r *run) template(options string) ([]any, error) {
	return r.invoke("helm:template", doc.Object{"jsonOpts": JSON(r.T, Parse(r.T, r.Expand("{release_name: app, "+options+"}")))})
}

// version is that of the versioned chart that the options lead to.
func (r *run) version(options string) string {
	r.T.Helper()
	objects, err := r.template(options)
	Must(r.T, err)
	return doc.String(objects[0], "data", "version")
}

const versioned = `version: "{{ .Chart.Version }}"`

func TestAChartRendersAsWithHelmTemplate(t *testing.T) {
	run := start(t)
	folder := run.Chart("parent", Files{
		"Chart.yaml": `{apiVersion: v2, name: parent, version: 1.2.3, appVersion: "4", dependencies: [
			{name: sub, version: 1.0.0, import-values: [shared]}, {name: sub, version: 1.0.0, alias: twin}, {name: sub, version: 1.0.0, alias: unused, condition: unused.enabled}]}`,
		"values.yaml":            "{global: {tier: gold}, unused: {enabled: false}, gone: x, list: [1, 2], twin: {name: second}}",
		"files/a.txt":            "café\nline\n",
		"crds/widgets.yaml":      "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: widgets.example.com}\n",
		"templates/_helpers.tpl": `{{ define "name" }}{{ .Release.Name }}-{{ .Chart.Name }}{{ end }}`,
		"templates/NOTES.txt":    "Not: [yaml",
		"templates/empty.yaml":   "# nothing\n---\n{{ if false }}a: b{{ end }}",
		"templates/web.yaml":     webTemplate,
		"templates/hooks.yaml":   hookJob("before", "pre-install", "c:1") + hookJob("check", "test", "c:1"),
		"templates/many.yaml": `
			{{- range .Values.list }}
			--- # item {{ . }}
			apiVersion: v1
			kind: Service
			metadata: {name: s{{ . }}}
			{{- end }}
			---
			apiVersion: a.example.com/v1
			kind: Widget
			metadata: {name: {{ include "name" . }}}
			spec:
			  values: {{ toJson .Values }}
			  release: {{ toJson (pick .Release "Name" "Namespace" "Service" "IsInstall" "Revision") }}
			  kube: {{ .Capabilities.KubeVersion.Minor | quote }}
			  apis: [{{ .Capabilities.APIVersions.Has "extra/v1" }}, {{ .Capabilities.APIVersions.Has "apps/v1" }}]
			  big: "{{ .Values.big }}"
			  mode: 0644
			  file: |
			{{ .Files.Get "files/a.txt" | indent 4 }}`,
		"charts/sub/Chart.yaml":       "{apiVersion: v2, name: sub, version: 1.0.0}",
		"charts/sub/values.yaml":      "{name: first, exports: {shared: {imported: x}}}",
		"charts/sub/templates/a.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: {{ .Values.name }}}\ndata: {tier: {{ .Values.global.tier }}}",
		"mine.yaml":                   "{image: 'web:1', gone: null, big: 20161216, global: {tier: silver}}",
	})
	want := ParseAll(t, strings.ReplaceAll(run.Helm("template", "app", folder, "--values", filepath.Join(folder, "mine.yaml"),
		"--include-crds", "--kube-version=1.30.0", "--api-versions=extra/v1"), `"`+run.Name+`"`, `"default"`))
	const options = ", kube_version: 1.30.0, api_versions: [extra/v1], values: {image: 'web:1', gone: null, big: 20161216, global: {tier: silver}}"
	have, err := run.template("include_test_hook_resources: true, path: " + folder + options)
	Must(t, err)
	Equal(t, "objects", have, want)
	Equal(t, "their number", len(have), 9)

	have, err = run.template("skip_crd_rendering: true, path: " + folder + options)
	Must(t, err)
	Equal(t, "objects, without CRDs and tests", have, want[1:8])
}

func TestAChartSeesTheCluster(t *testing.T) {
	run := start(t)
	run.crd().up(crd("v1: " + size))
	folder := webChart(run.Space, versioned+`, kube: "{{ .Capabilities.KubeVersion }}", has: "{{ .Capabilities.APIVersions.Has "$NS.example.com/v1/Widget" }}"`, nil)
	Eventually(t, "the chart sees the CRD", func() bool {
		objects, err := run.template("path: " + folder)
		Must(t, err)
		Mentions(t, run.Kubectl("get", "--raw=/version"), `"`+doc.String(objects[0], "data", "kube")+`"`)
		return doc.String(objects[0], "data", "has") == "true"
	})
	Omits(t, run.logged(), "without")
	renderer := configure(run.Space, "renderYamlToDirectory: "+t.TempDir())
	objects, err := renderer.template("path: " + folder)
	Must(t, err)
	Equal(t, "a provider that renders sees it too", doc.String(objects[0], "data", "has"), "true")
	release := renderer.release()
	release.up("chart: " + folder)
	Equal(t, "and installs a Release there", release.live.Exists(), true)

	offline := configure(run.Space, "kubeconfig: "+run.Unreachable())
	Equal(t, "version", offline.version("path: "+folder), "1.0.0")
	Mentions(t, offline.logged(), "without the cluster's version")
}

func TestATemplatesErrorNamesItsFileAndLine(t *testing.T) {
	run := start(t)
	for template, want := range map[string]string{
		"a: 1\n---\nb: 1\n c: 2": "web/templates/bad.yaml as rendered:4",
		"a: 1\nb: {{ .A.B.C }}":  "web/templates/bad.yaml:2",
		yamlBomb():               "limit of 64 MiB",
	} {
		_, err := run.template("path: " + run.Chart("web", Files{"templates/bad.yaml": template}))
		Mentions(t, err, want)
	}
}

func TestRepositories(t *testing.T) {
	run := start(t)
	folder, open, guarded := webChart(run.Space, versioned, nil), run.Repository(false), run.Repository(true)
	for _, version := range []string{"1.0.0", "1.1.0", "2.0.0-rc.1"} {
		open.Publish(folder, "web", version)
	}
	guarded.Publish(folder, "web", "3.0.0")
	from := func(fetch string) string { return "chart: web, fetch_opts: {repo: '" + open.URL + "', " + fetch + "}" }
	Equal(t, "versions", []string{run.version(from("")), run.version(from("devel: true")), run.version(from("version: ~1.0"))}, []string{"1.1.0", "2.0.0-rc.1", "1.0.0"})
	Equal(t, "by URL", run.version("chart: '"+open.URL+"/web-1.1.0.tgz'"), "1.1.0")
	_, err := run.template(from("version: 9.0.0"))
	Mentions(t, err, `no version "9.0.0"`, "2.0.0-rc.1, 1.1.0")

	t.Log("each part of a login counts, and none is shown")
	login := []string{"username: " + Username, "password: " + Password, "caFile: " + guarded.Cert, "cert_file: " + guarded.Cert + ", key_file: " + guarded.Key}
	with := func(parts ...string) string {
		return "chart: web, fetch_opts: {repo: '" + guarded.URL + "', " + strings.Join(parts, ", ") + "}"
	}
	for want, options := range map[string]string{
		"401 Unauthorized": with(login[0], login[2], login[3]), "unknown authority": with(login[0], login[1], login[3]), "index.yaml": with(login[:3]...),
	} {
		_, err := configure(run.Space).template(options)
		Mentions(t, err, want)
		Omits(t, err, Password)
	}
	Equal(t, "version", run.version(with(login...)), "3.0.0")

	t.Log("Helm's configuration names repositories, whatever the state of its cache")
	config := filepath.Join(run.Folder(Files{"repositories.yaml": fmt.Sprintf(`repositories: [{name: lost, url: "http://127.0.0.1:1"},
		{name: mine, url: %q, username: %s, password: %s, caFile: %s, certFile: %[4]s, keyFile: %s}]`, guarded.URL, Username, Password, guarded.Cert, guarded.Key)}), "repositories.yaml")
	named := configure(run.Space, "helmReleaseSettings: {repositoryConfigPath: "+config+"}")
	Equal(t, "versions", []string{named.version("chart: web, repo: mine"), named.version("chart: mine/web"), named.version(from(""))}, []string{"3.0.0", "3.0.0", "1.1.0"})

	t.Log("a pinned chart needs no server any more")
	open.Close()
	Equal(t, "version", configure(run.Space).version(from("version: 1.0.0")), "1.0.0")
	_, err = configure(run.Space).template(from(""))
	Mentions(t, err, open.URL+"/index.yaml", "refused")
}

func TestOnlyAChartWithAGoodSignatureVerifies(t *testing.T) {
	run := start(t)
	repository, signer, stranger := run.Repository(false), run.Keyring(), run.Keyring()
	repository.Publish(webChart(run.Space, versioned, nil), "web", "1.0.0", "--sign", "--key", "charts", "--keyring", signer)
	options := func(keyring string) string {
		return "chart: web, version: 1.0.0, fetch_opts: {verify: true, repo: '" + repository.URL + "', keyring: " + keyring + "}"
	}
	Equal(t, "version", run.version(options(signer)), "1.0.0")
	_, err := run.template(options(stranger))
	Mentions(t, err, "signature does not verify")
}

func TestALockedDependencyIsFetchedAndTheFolderLeftAsItIs(t *testing.T) {
	run := start(t)
	repository, sub := run.Repository(false), webChart(run.Space, versioned, nil)
	repository.Publish(sub, "web", "1.0.0")
	parent := run.Folder(Files{"Chart.yaml": "{apiVersion: v2, name: parent, version: 1.0.0, dependencies: [{name: web, version: ^1, repository: '" + repository.URL + "'}]}"})
	run.Helm("dependency", "update", parent)
	Must(t, os.RemoveAll(filepath.Join(parent, "charts")))
	repository.Publish(sub, "web", "1.1.0")
	Equal(t, "version", run.version("path: "+parent), "1.0.0")
	files, err := os.ReadDir(parent)
	Must(t, err)
	Equal(t, "files in the folder", len(files), 2)

	r := run.release()
	r.up("dependencyUpdate: true\nchart: " + parent)
	Equal(t, "version, with dependencyUpdate", r.live.At("data version"), "1.1.0")
}

func TestAKustomizationBuildsAsWithKubectl(t *testing.T) {
	run := start(t)
	large := "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: large.example.com}\nspec:\n  properties:\n"
	for i := range 2000 {
		large += fmt.Sprintf("    field%d: {type: string, description: %s}\n", i, strings.Repeat("x", 200))
	}
	folder := run.Folder(Files{
		"base/kustomization.yaml": "resources: [web.yaml, large.yaml]\nconfigMapGenerator: [{name: settings, files: [a.txt], literals: [b=1]}]",
		"base/a.txt":              "one\r\ntwo\r\n",
		"base/large.yaml":         large,
		"base/web.yaml": "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\n" + deployment("", "", "envFrom: [{configMapRef: {name: settings}}]") +
			"\n---\napiVersion: v1\nkind: Namespace\nmetadata: {name: old}",
		"prod/kustomization.yaml": `
			resources: [../base]
			namespace: prod
			namePrefix: p-
			images: [{name: web, newTag: "2"}]
			labels: [{pairs: {tier: gold}, includeSelectors: true}]
			secretGenerator: [{name: login, literals: [a=b]}]
			patches: [{target: {kind: Deployment}, patch: '[{"op": "add", "path": "/spec/replicas", "value": 3}]'}]`,
		"escape/kustomization.yaml": "resources: [../base/web.yaml]",
	})
	have, err := run.invoke("kustomize:directory", doc.Object{"directory": filepath.Join(folder, "prod")})
	Must(t, err)
	Equal(t, "objects", have, ParseAll(t, run.Kubectl("kustomize", filepath.Join(folder, "prod"))))
	Equal(t, "their number", len(have), 5)
	_, err = run.invoke("kustomize:directory", doc.Object{"directory": filepath.Join(folder, "escape")})
	Mentions(t, err, "is not in or below")
}

func TestDecodeFillsANamespaceOnlyWhereTheSDKsNamesHaveOne(t *testing.T) {
	run := start(t)
	text := Dedent(`
		{apiVersion: v1, kind: ConfigMap}
		---
		{apiVersion: v1, kind: Namespace}
		---
		{apiVersion: unknown.example.com/v1, kind: Gizmo}
		---
		{apiVersion: v1, kind: Secret, metadata: {namespace: own}}
		---
		{no: kind}`)
	for namespace, want := range map[string][]string{"": {"", "", "", "own"}, "given": {"given", "", "given", "own"}} {
		objects, err := run.invoke("yaml:decode", doc.Object{"text": text, "defaultNamespace": namespace})
		Must(t, err)
		var have []string
		for _, obj := range objects {
			have = append(have, doc.String(obj, "metadata", "namespace"))
		}
		Equal(t, "namespaces", have, want)
	}
}
