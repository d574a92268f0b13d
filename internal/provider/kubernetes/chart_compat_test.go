package kubernetes_test

import (
	"path/filepath"
	"strings"
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/provider/wire"
)

func TestAnEmptyListOfAPIVersionsMeansTheClusters(t *testing.T) {
	run := start(t)
	// Only a cluster lists kinds: Helm's built-in set has just the versions.
	folder := webChart(run.Space, `has: '{{ .Capabilities.APIVersions.Has "apps/v1/Deployment" }}'`, nil)
	for options, want := range map[string]string{
		"api_versions: []": "true", "api_versions: [], kube_version: 1.30.0": "true", "api_versions: null": "true", "api_versions: [extra/v1]": "false",
	} {
		objects, err := run.template(options + ", path: " + folder)
		Must(t, err)
		Equal(t, options, doc.String(objects[0], "data", "has"), want)
	}
}

func TestAChartIsLookedForInsideItsPath(t *testing.T) {
	run := start(t)
	folder := webChart(run.Space, versioned, nil)
	Equal(t, "in the subfolder", run.version("path: "+filepath.Dir(folder)+", chart: '"+filepath.Base(folder)+"'"), "1.0.0")
	Equal(t, "with no such subfolder", run.version("path: "+folder+", chart: web"), "1.0.0")
	_, err := run.template("path: " + filepath.Dir(folder) + ", chart: absent")
	Mentions(t, err, filepath.Join(filepath.Dir(folder), "absent"))
}

func TestAHookOfAnUnknownEventDoesNotRepeatAnObject(t *testing.T) {
	run := start(t)
	const widgets = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: widgets.example.com, annotations: {helm.sh/hook: crd-install}}\n"
	folder := run.Chart("web", Files{"crds/widgets.yaml": widgets, "templates/widgets.yaml": widgets, "templates/hook.yaml": hookJob("before", "Pre-Install, post-upgrade", "c:1")})
	objects, err := run.template("path: " + folder)
	Must(t, err)
	Equal(t, "objects", len(objects), 2)

	t.Log("one with no twin is dropped too, as Helm does")
	objects, err = run.template("skip_crd_rendering: true, path: " + folder)
	Must(t, err)
	Equal(t, "objects", len(objects), 1)
}

func TestAReleaseSeesTheNullsInItsChartsDefaults(t *testing.T) {
	r := start(t).release()
	chart := "chart: " + webChart(r.Space, `protocols: '{{ toJson .Values.protocols }}', `+greeting, Files{
		"values.yaml":                             "{greeting: hello, protocols: {grpc: null, http: null}}",
		"values.schema.json":                      `{"properties": {"protocols": {"required": ["grpc"]}}}`,
		"charts/sub/Chart.yaml":                   "{apiVersion: v2, name: sub, version: 1.0.0}",
		"charts/sub/values.yaml":                  "unset: null",
		"charts/sub/templates/deep/down/map.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: sub}\ndata: {has: '{{ hasKey .Values \"unset\" }}'}",
	}) + "\n"
	for _, program := range []string{"", "values: {greeting: hi}", "reuseValues: true\nvalues: {a: 1}", "reuseValues: true\nvalues: {a: 2}"} {
		r.up(chart + program)
		Equal(t, "protocols", r.live.At("data protocols"), `{"grpc":null,"http":null}`)
		Equal(t, "the subchart's null", r.Object("v1", "ConfigMap", "sub").At("data has"), "true")
		r.settled(chart + program)
	}
	Equal(t, "a reused value", r.live.At("data greeting"), "hi")
	Omits(t, r.Helm("get", "values", "app"), "protocols")
	Equal(t, "the stored templates", r.Helm("get", "all", "app", "--template={{ len .Release.Chart.Templates }}"), "2")
}

func TestAReleaseIgnoresALocalChartsVersionIfAsked(t *testing.T) {
	r := start(t).release()
	r.ignoreChanges = []string{"version"}
	folder := webChart(r.Space, greeting, nil)
	program := "chart: " + folder
	r.up(program)
	for _, version := range []string{"1.1.0", "1.2.0"} {
		r.Write(folder, Files{"Chart.yaml": "{apiVersion: v2, name: web, version: " + version + "}"})
		r.up(program)
		r.settled(program)
	}
	Equal(t, "revision", r.revision(), int64(1))

	r.Write(folder, Files{"values.yaml": "greeting: edited"})
	r.wantDiff(program, "UPDATE checksum")
	r.ignoreChanges = []string{"version", "checksum"}
	r.wantDiff(program)
	r.ignoreChanges = nil
	r.wantDiff(program, "UPDATE version")
}

func TestAReleaseDoesNotWaitForAStatefulSetThatUpdatesOnDelete(t *testing.T) {
	r := start(t).release()
	r.up("timeout: 20\nchart: " + webChart(r.Space, greeting, Files{"templates/set.yaml": `
		apiVersion: apps/v1
		kind: StatefulSet
		metadata: {name: db}
		spec:
		  updateStrategy: {type: OnDelete}
		  selector: {matchLabels: {app: db}}
		  template:
		    metadata: {labels: {app: db}}
		    spec: {containers: [{name: db, image: "db:missing"}]}`}))
	Equal(t, "status", doc.String(r.state().Object, "status", "status"), "deployed")
}

func TestTheLastOfAChartsRepeatedVariablesWins(t *testing.T) {
	r := start(t).resource("apps/v1", "Deployment", "web")
	r.urn = strings.Replace(r.urn, "::kubernetes:", "::kubernetes:helm.sh/v4:Chart$kubernetes:", 1)
	program := deployment("", "", "env: [{name: A, value: first}, {name: B, value: {SECRET: hidden}}, {name: A, value: last}]")
	r.up(program)
	r.settled(program)
	env := doc.Keys("spec", "template", "spec", "containers").Index(0).Key("env")
	inputs, err := wire.Decode(r.inputs)
	Must(t, err)
	Equal(t, "variables", env.Get(inputs.Object), Parse(t, "env: [{name: B, value: hidden}, {name: A, value: last}]")["env"])
	Equal(t, "secrets", inputs.Secrets, []doc.Path{env.Index(0).Key("value")})
	Mentions(t, r.logged(), "env[0] is left out", "same name, A")

	t.Log("one that another value refers to cannot be left out")
	const both = `env: [{name: A, value: x}, {name: A, value: "$(A):y"}]`
	r.up(deployment("", "", both))
	r.settled(deployment("", "", both))
	Equal(t, "variables", r.live.At(container+"env"), Parse(t, both)["env"])
}

// The first release rendered a chart without the nulls in its defaults.
func TestANullThatAChartNowPrintsIsNoChange(t *testing.T) {
	r := start(t).resource("apps/v1", "Deployment", "web")
	r.up(deployment("", "", "resources: {requests: {cpu: 1m}}"))
	r.wantDiff(deployment("", "", "resources: {limits: null, requests: {cpu: 1m}}"))
	r.up(deployment("", "", "resources: {}"))
	r.wantDiff(deployment("", "", "resources: {limits: null}"))
}
