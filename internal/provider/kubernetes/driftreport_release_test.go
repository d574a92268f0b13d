package kubernetes_test

import (
	"slices"
	"strings"
	"testing"

	"tenon/internal/cli/doctor"
	"tenon/internal/cli/inspect"
	. "tenon/internal/dev/testbed"
)

// wantProblems checks doctor's findings. It looks with an account that may only read the namespace, which keeps its search for orphans short.
func (r *run) wantProblems(reader string, stored []inspect.Stored, want ...doctor.Problem) string {
	r.T.Helper()
	var options doctor.Options
	options.Target.Kubeconfig = reader
	report, err := doctor.Examine(r.T.Context(), stored, options)
	Must(r.T, err)
	var problems []doctor.Problem
	for _, f := range report.Findings {
		problems = append(problems, f.Problem)
	}
	slices.Sort(problems)
	Equal(r.T, "problems", problems, want)
	return JSON(r.T, report.Findings)
}

func TestDriftReportOnAReleasesObjects(t *testing.T) {
	r := start(t)
	reader := r.Account("get", "list")
	app := r.release()
	program := "skipAwait: true\nvalues: {image: 'web:1', token: {SECRET: hidden-token}}\nchart: " + webChart(r.Space, greeting+`, digest: "{{ sha256sum .Values.token }}"`, Files{
		"templates/more.yaml": "{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 80}]}}\n---\n" +
			"{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {password: hidden-first}}\n---\n" +
			"{apiVersion: v1, kind: ServiceAccount, metadata: {name: web}}",
	})
	app.up(program)
	Mentions(t, app.drifts(), "No drift in 6 objects")
	digest := app.live.At("data digest").(string)

	web := r.Object("apps/v1", "Deployment", "web")
	web.Edit("autoscaler", "spec: {replicas: 4}", "scale")
	r.Kubectl("set", "image", "deploy/web", "web=web:fix")
	r.Kubectl("set", "env", "deploy/web", "DEBUG=1")
	r.Object("v1", "Service", "web").Edit("kubectl-edit", "spec: {selector: {app: web, track: canary}}")
	r.Object("v1", "Secret", "db").Edit("kubectl-edit", "stringData: {password: hidden-second}")
	r.Object("v1", "ServiceAccount", "web").Delete()
	app.live.Edit("stranger", "data: {digest: hidden-other}")
	staying := []string{"yield changed spec.replicas", "leave added containers[name=web].env[name=DEBUG].value", "leave added spec.selector.track"}
	all := func(action string) []string {
		return append([]string{
			action + " changed containers[name=web].image", action + " changed stringData.password", action + " changed data.digest", action + " missing",
		}, staying...)
	}
	requests := len(r.Requests())
	byDefault := append([]string{"restore changed containers[name=web].image", "restore changed stringData.password", "leave changed data.digest", "restore missing"}, staying...)
	out := app.drifts(byDefault...)
	Mentions(t, out, `is "web:fix", set by kubectl-set (Update)`, r.Expand("Deployment $NS/web, declared by Release $NS/app"))
	Omits(t, out, "hidden", "aGlkZGVu", digest)
	Equal(t, "writes", slices.DeleteFunc(r.Requests()[requests:], func(verb string) bool {
		return verb == "get" || verb == "list" || verb == "dry-run patch"
	}), []string{})
	r.wantDrift(r.stackOf("kubeconfig: "+reader, app), byDefault...)
	r.wantProblems(reader, r.stackOf("", app))
	app.run = configure(r.Space, "helmDrift: report")
	app.refresh()
	app.up(program)
	r.wantDrift(r.stackOf("helmDrift: report", app), all("leave")...)

	r.wantDrift(r.stackOf("helmDrift: mend", app), all("restore")...)
	app.run = configure(r.Space, "helmDrift: mend")
	app.refresh()
	app.up(program)
	app.drifts(staying...)

	t.Log("what a Patch of the same stack declares is no drift")
	patch := r.resource("v1", "ConfigMapPatch", "app")
	patch.up("{metadata: {annotations: {pulumi.com/patchForce: 'true'}}, data: {greeting: patched}}")
	r.wantDrift(r.stackOf("", app, patch), staying...)
}

func TestDriftReportOnAReleaseItself(t *testing.T) {
	r := start(t)
	reader := r.Account("get", "list")
	app, chart := r.release(), webChart(r.Space, greeting, Files{"templates/hook.yaml": "{{ if .Values.fail }}" + hookJob("Invalid", "pre-upgrade", "x") + "{{ end }}"})
	program := "values: {greeting: hi}\nchart: " + chart
	app.up(program)
	mended := func() {
		t.Helper()
		app.refresh()
		app.up(program)
		Equal(t, "greeting", app.live.At("data greeting"), "hi")
		app.drifts()
	}

	killed := r.stackOf("", app)
	killed[1].Outputs, killed[1].OutputSecrets, killed[1].Creating = nil, nil, true
	Mentions(t, r.wantProblems(reader, killed, doctor.Orphan), "helm uninstall app -n "+r.Name)
	r.wantProblems(reader, append(r.stackOf("", app), killed[1]))
	encrypted, err := inspect.ReadExport([]byte(strings.ReplaceAll(r.exportOf("", app), `"plaintext"`, `"ciphertext"`)))
	Must(t, err)

	r.Helm("upgrade", "app", chart, "--set", "greeting=hey")
	Mentions(t, app.drifts("restore revised", "restore changed values.greeting"), `is "hey", and becomes "hi"`)
	r.wantProblems(reader, encrypted)
	app.refresh()
	app.drifts("restore revised", "restore changed values.greeting")
	mended()

	r.Helm("rollback", "app", "1")
	app.drifts("leave revised")
	mended()
	Equal(t, "revision", app.revision(), int64(4))

	Mentions(t, app.tryUp("values: {greeting: hi, fail: true}\nchart: "+chart), "Invalid")
	app.refresh()
	app.drifts("restore unfinished")
	r.wantProblems(reader, r.stackOf("", app), doctor.UnfinishedRelease)
	r.wantProblems(reader, encrypted, doctor.UnfinishedRelease)
	mended()

	r.Helm("uninstall", "app")
	app.drifts("restore missing")
	r.wantProblems(reader, r.stackOf("", app))
	r.Helm("install", "app", chart)
	app.drifts("conflict namesake")
	r.wantProblems(reader, r.stackOf("", app))
	app.refresh()
	Equal(t, "the update works", app.tryUp(program) == nil, false)
}
