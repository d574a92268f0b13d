package kubernetes_test

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

const upsert = "upsertExistingObjects: true"

// hookMap is a hook that leaves a ConfigMap named after its event.
func hookMap(event string) string {
	return "{apiVersion: v1, kind: ConfigMap, metadata: {name: " + event + ", annotations: {helm.sh/hook: " + event + "}}}\n---\n"
}

func (r *run) hasMap(name string) bool { return r.Object("v1", "ConfigMap", name).Exists() }

func (r *run) records() string {
	return r.Kubectl("get", "secrets", "--selector=owner=helm", "--output=name")
}

// account declares the object of accountChart as a resource of its own, as a Chart would.
func (r *run) account() *resource { return r.resource("v1", "ServiceAccount", "app") }

func accountChart(s Space, more Files) string {
	folder := webChart(s, greeting, Files{
		"templates/account.yaml": "{{ if not .Values.without }}\napiVersion: v1\nkind: ServiceAccount\nmetadata: {name: app, labels: {a: '{{ .Values.greeting }}', b: x}}\n{{ end }}",
		"templates/hooks.yaml":   hookMap("pre-delete") + hookMap("post-delete"),
	})
	s.Write(folder, more)
	return folder
}

const asInChart = "metadata: {labels: {a: hello, b: x}}"

func widgets(properties string) string {
	return "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: widgets.$NS.example.com}\n" + crd("v1: "+properties)
}

func TestAnObjectMovesOutOfAReleaseAndBack(t *testing.T) {
	release := start(t).release()
	chart := "chart: " + accountChart(release.Space, nil)
	release.up(chart)
	account := configure(release.Space).account()
	uid := account.live.UID()
	Mentions(t, account.tryUp(asInChart), "Helm release "+release.Name+"/app", "upsertExistingObjects")
	Mentions(t, release.in(account.run).tryDestroy(), "is not deleted", "upsertExistingObjects")

	account = account.anotherRun(upsert)
	account.up(asInChart)
	release.anotherRun().destroy()
	Equal(t, "what is left", []any{account.live.UID(), release.live.Exists(), release.records()}, []any{uid, false, ""})
	Equal(t, "a delete hook has run", release.hasMap("pre-delete") || release.hasMap("post-delete"), false)
	account.up("metadata: {labels: {a: changed}}")
	Equal(t, "labels", []any{account.live.At("metadata labels a"), account.live.At("metadata labels b")}, []any{"changed", nil})

	release = configure(release.Space).release()
	Mentions(t, release.tryUp(chart), "takeOwnership")
	Mentions(t, account.in(release.run).tryDestroy(), "is not deleted")
	release = release.anotherRun(upsert)
	release.up(chart)
	Mentions(t, release.logged(), "takes over existing objects (1)")
	account = account.anotherRun()
	account.refresh()
	manager := account.manager()
	account.destroy()
	Equal(t, "the object", []any{account.live.UID(), account.live.At("metadata labels a")}, []any{uid, "hello"})
	Omits(t, account.live.Get(), manager, "tenon-keeper", "tenon/journal")
	release.destroy()
	Equal(t, "exists, and the hook has run", []bool{account.live.Exists(), release.hasMap("pre-delete")}, []bool{false, true})
}

func TestAnObjectMovesToTheHelmCommandAndBack(t *testing.T) {
	account := start(t, upsert).account()
	folder := accountChart(account.Space, nil)
	account.up(asInChart)
	uid := account.live.UID()
	account.Helm("install", "app", folder, "--take-ownership")
	account.refresh()
	account.destroy()
	account.Helm("upgrade", "app", folder, "--set", "greeting=helms")
	Equal(t, "the object", []any{account.live.UID(), account.live.At("metadata labels a")}, []any{uid, "helms"})

	account.up(asInChart)
	account.up("metadata: {labels: {a: changed}}")
	Equal(t, "the object", []any{account.live.UID(), account.live.At("metadata labels b")}, []any{uid, nil})
	account.destroy()
	Equal(t, "one that had Helm's marks when it was adopted exists", account.live.Exists(), false)

	account.up("metadata: {labels: {app.kubernetes.io/managed-by: Helm}, annotations: {meta.helm.sh/release-name: app, meta.helm.sh/release-namespace: $NS}}")
	account.destroy()
	Equal(t, "one that declares them exists", account.live.Exists(), false)
}

func TestAnUpgradeSparesAnObjectThatHasMoved(t *testing.T) {
	release := start(t).release()
	chart := "chart: " + accountChart(release.Space, nil)
	release.up(chart)
	account := configure(release.Space, upsert).account()
	account.up(asInChart)
	release.up(chart + "\nvalues: {without: true}")
	Equal(t, "exists", account.live.Exists(), true)
}

func TestObjectsMoveBetweenReleasesOnlyWithTakeOwnership(t *testing.T) {
	old := start(t).release()
	chart := "chart: " + accountChart(old.Space, nil)
	old.up(chart)
	uid, next := old.live.UID(), configure(old.Space, upsert).release()
	next.urn += "-next"
	Mentions(t, next.tryUp(chart+"\nname: next"), "belongs to the release", "takeOwnership")
	next.anotherRun().up(chart + "\nname: next\ntakeOwnership: true")
	old.destroy()
	Equal(t, "the object, and whether a hook has run", []any{old.live.UID(), old.hasMap("pre-delete")}, []any{uid, false})
}

func TestAMoveKeepsTheCRDAndTheNamespaceOfItsObjects(t *testing.T) {
	definition := start(t).crd()
	definition.up(crd("v1: " + size))
	widget := definition.resource("$NS.example.com/v1", "Widget", "w")
	widget.up("{}")
	release := configure(definition.Space).release()
	release.up("takeOwnership: true\nchart: " + webChart(release.Space, greeting, Files{
		"crds/widgets.yaml":        widgets(size),
		"templates/widget.yaml":    "{apiVersion: $NS.example.com/v1, kind: Widget, metadata: {name: w}}",
		"templates/namespace.yaml": "{apiVersion: v1, kind: Namespace, metadata: {name: $NS-own}}",
		"templates/inside.yaml":    "{apiVersion: v1, kind: ConfigMap, metadata: {name: inside, namespace: $NS-own}}",
	}))
	widget.destroy()
	definition.destroy()
	Equal(t, "exist", []bool{definition.live.Exists(), widget.live.Exists()}, []bool{true, true})

	inside := configure(release.Space, upsert).resource("v1", "ConfigMap", "inside")
	inside.up("metadata: {namespace: $NS-own}")
	release.destroy()
	Mentions(t, release.logged(), "Namespace "+release.Name+"-own is not deleted")
	Equal(t, "exist", []bool{inside.live.In(release.Name + "-own").Exists(), widget.live.Exists()}, []bool{true, false})
}

func TestAMoveIntoAReleaseThatFailsLosesNothing(t *testing.T) {
	account := start(t).account()
	account.up(asInChart)
	uid := account.live.UID()
	program := "takeOwnership: true\natomic: true\nchart: " + accountChart(account.Space, Files{"templates/bad.yaml": badService})

	skipped := configure(account.Space).release()
	_, err := skipped.check(program)
	Must(t, err)
	Mentions(t, account.in(skipped.run).tryDestroy(), "is not deleted")
	for _, values := range []string{"", "\nvalues: {from: UNKNOWN}"} { // the engine may also skip a create by previewing it, with no Check
		previewed := configure(account.Space).release()
		_, _ = previewed.provider.Create(t.Context(), &pulumirpc.CreateRequest{Urn: previewed.urn, Properties: previewed.bag(program + "\nname: app" + values), Preview: true})
		Mentions(t, account.in(previewed.run).tryDestroy(), "is not deleted")
	}

	release := configure(account.Space).release()
	Mentions(t, release.tryUp(program), "Bogus")
	Mentions(t, account.in(release.run).tryDestroy(), "is not deleted")

	t.Log("the program goes back")
	account = account.anotherRun()
	account.up(asInChart)
	release.in(account.run).destroy()
	Equal(t, "the object, and whether a hook has run", []any{account.live.UID(), account.hasMap("pre-delete")}, []any{uid, false})
	account.destroy()
	Equal(t, "exists", account.live.Exists(), false)
}

func TestAnObjectThatAFailedMoveNeverWroteStaysWithItsResource(t *testing.T) {
	// The Secret is refused, and Helm's order puts it before the others.
	files := Files{"templates/more.yaml": "{{ if not .Values.without }}{apiVersion: v1, kind: Secret, metadata: {name: BAD}}\n---\n" +
		"{apiVersion: v1, kind: ConfigMap, metadata: {name: late}}\n---\n" +
		"{apiVersion: v1, kind: ConfigMap, metadata: {name: kept, annotations: {helm.sh/resource-policy: keep}}}\n---\n" + widgets(size) + "\n{{ end }}"}
	for _, c := range []struct {
		name                 string
		installed, uninstall bool
	}{
		{name: "an install, then an upgrade"},
		{name: "an install, then an uninstall", uninstall: true},
		{name: "an upgrade, then another", installed: true},
		{name: "an upgrade, then an uninstall", installed: true, uninstall: true},
	} {
		t.Run(c.name, func(t *testing.T) {
			definition := start(t).crd()
			late, kept := definition.resource("v1", "ConfigMap", "late"), definition.resource("v1", "ConfigMap", "kept")
			definition.up(crd("v1: " + size))
			late.up("{}")
			kept.up("{}")
			release := configure(late.Space).release()
			program := "takeOwnership: true\nchart: " + webChart(late.Space, greeting, files)
			if c.installed {
				release.up(program + "\nvalues: {without: true}")
			}
			Mentions(t, release.tryUp(program), "BAD")

			if release = release.anotherRun(); c.uninstall {
				release.destroy()
			} else {
				release.up(program + "\nvalues: {without: true}")
			}
			Equal(t, "exists once the release has let go", late.live.Exists(), true)
			for _, r := range []*resource{late, kept, definition} {
				r.in(release.run).destroy()
			}
			Equal(t, "exist", []bool{late.live.Exists(), kept.live.Exists(), definition.live.Exists()}, []bool{false, true, true})
		})
	}
}

const badService = "{apiVersion: v1, kind: Service, metadata: {name: bad}, spec: {type: Bogus, ports: [{port: 80}]}}"

func TestANamesakeReleaseIsNotRefreshedOrUpgraded(t *testing.T) {
	r := start(t).release()
	folder := webChart(r.Space, greeting, nil)
	r.up("chart: " + folder)
	r.up("values: {greeting: ours}\nchart: " + folder)
	r.Helm("uninstall", "app")
	r.Helm("install", "app", folder, "--set", "greeting=theirs")
	for range 2 {
		Mentions(t, r.tryUp("values: {greeting: hi}\nchart: "+folder), "another one has its name now", "upsertExistingObjects")
		id, err := r.readID()
		Must(t, err)
		Must(t, r.tryDestroy())
		Equal(t, "the ID and their data", []any{id, r.live.At("data greeting")}, []any{"", "theirs"})
		delete(r.outputs.GetFields(), "__tenon") // as the official provider stores it
	}
}

func TestAnUninstallAfterAFailedUpgradeLeavesNothing(t *testing.T) {
	r := start(t).release()
	folder := accountChart(r.Space, nil)
	r.up("chart: " + folder)
	r.Write(folder, Files{"templates/bad.yaml": badService})
	Mentions(t, r.tryUp("values: {without: true}\nchart: "+folder), "Bogus")
	r.destroy()
	Equal(t, "exists", r.account().live.Exists(), false)
}

// dieAt cuts a run off from the first request whose path has the text, as a kill would.
func dieAt(proxy *Proxy, method, text string) {
	var dead atomic.Bool
	proxy.Inject(func(w http.ResponseWriter, req *http.Request, server http.Handler) {
		if req.Method == method && strings.Contains(req.URL.Path, text) {
			dead.Store(true)
		}
		if dead.Load() {
			answering(403, "application/json", `{"kind":"Status","apiVersion":"v1","status":"Failure","reason":"Forbidden","code":403}`)(w, req, server)
			return
		}
		server.ServeHTTP(w, req)
	})
}

func TestAnInterruptedInstallRunsItsRemainingHooks(t *testing.T) {
	run, proxy := behindProxy(t)
	r := run.release()
	program := "chart: " + webChart(r.Space, greeting, Files{
		"templates/hooks.yaml": hookMap("pre-install") + hookMap("pre-upgrade") + "{{ if .Release.IsInstall }}\n" + hookMap("post-install") + "{{ end }}",
	})
	dieAt(proxy, http.MethodGet, "/post-install")
	Mentions(t, r.tryUp(program), "post-install")
	proxy.Inject(nil)
	Mentions(t, r.Helm("history", "app"), "pending-install")
	before := []string{r.live.UID(), r.Object("v1", "ConfigMap", "pre-install").UID()}

	r = configure(r.Space).release()
	r.up(program)
	Equal(t, "hooks that have run", []bool{r.hasMap("post-install"), r.hasMap("pre-upgrade")}, []bool{true, false})
	Equal(t, "UIDs", []string{r.live.UID(), r.Object("v1", "ConfigMap", "pre-install").UID()}, before)
	r.settled(program)
}

func TestAnUpgradeThatTheStateHasMissedIsUndone(t *testing.T) {
	r := start(t).release()
	folder := webChart(r.Space, greeting+"{{ if .Values.more }}, more: x{{ end }}", Files{
		"crds/widgets.yaml":     widgets("word: {type: string}"),
		"templates/widget.yaml": "{apiVersion: $NS.example.com/v1, kind: Widget, metadata: {name: w}, spec: {word: '{{ .Values.greeting }}'}}",
		"templates/more.yaml": "{{ if .Values.more }}{apiVersion: v1, kind: ConfigMap, metadata: {name: more}}\n---\n" +
			"{apiVersion: v1, kind: ConfigMap, metadata: {name: BAD, annotations: {helm.sh/hook: post-upgrade}}}{{ end }}",
	})
	program, widget := "chart: "+folder, r.Object("$NS.example.com/v1", "Widget", "w")
	r.up(program)
	rollBack := func() {
		t.Helper()
		r.refresh()
		r.up(program)
		Equal(t, "the objects", []any{r.live.At("data"), widget.At("spec word"), r.hasMap("more")}, []any{doc.Object{"greeting": "hello"}, "hello", false})
		r.settled(program)
	}
	Mentions(t, r.anotherRun().tryUp(program+"\nvalues: {greeting: new, more: true}"), "post-upgrade")
	Equal(t, "written", widget.At("spec word"), "new")
	rollBack()

	t.Log("an upgrade to an edited chart that Helm had finished")
	r.anotherRun().up("chart: " + webChart(r.Space, "edited: x", nil))
	rollBack()
}

func TestAnUpgradeLeavesToControllersWhatIsTheirs(t *testing.T) {
	r := start(t).release()
	chart := "skipAwait: true\nchart: " + webChart(r.Space, greeting, Files{"templates/webhook.yaml": `
		apiVersion: admissionregistration.k8s.io/v1
		kind: ValidatingWebhookConfiguration
		metadata: {name: $NS, labels: {a: "{{ .Values.greeting }}"}}
		webhooks:
		- {name: a.example.com, failurePolicy: Ignore, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: "https://localhost"}}`,
	}) + "\n"
	web, webhook := r.Object("apps/v1", "Deployment", "web"), r.Object("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", r.Name)
	r.up(chart + "values: {image: 'web:1'}")
	web.Edit("autoscaler", "spec: {replicas: 2}", "scale")
	r.Kubectl("patch", "validatingwebhookconfiguration", r.Name, "--field-manager=controller", `--patch={"webhooks":[{"name":"a.example.com","failurePolicy":"Fail"}]}`)
	generation := webhook.At("metadata generation")
	for _, program := range []string{"values: {image: 'web:2', greeting: a}", "forceUpdate: true\nvalues: {image: 'web:2', greeting: b}"} {
		r.up(chart + program)
		Equal(t, "the Deployment", []any{web.At("spec replicas"), web.At(container + "image")}, []any{int64(2), "web:2"})
		Equal(t, "the webhook's generation, which any change of its policy would raise", webhook.At("metadata generation"), generation)
	}
	Equal(t, "label", webhook.At("metadata labels a"), "b")

	web.Edit("kubectl", "spec: {replicas: 0}", "scale")
	r.up(chart + "values: {image: 'web:2'}")
	Equal(t, "replicas that a person had set", web.At("spec replicas"), int64(1))
}

func TestAChartsCRDSurvivesAHandOverToHelm3(t *testing.T) {
	run := start(t)
	definition := run.child("v4", "apiextensions.k8s.io/v1", "CustomResourceDefinition", "widgets.$NS.example.com")
	definition.up(crd("v1: " + size))
	run.Helm("install", "app", webChart(run.Space, greeting, Files{"crds/widgets.yaml": widgets(size)}), "--server-side=false", "--take-ownership")
	definition = definition.anotherRun()
	definition.destroy()
	Equal(t, "exists", isAlive(definition.live), true)
	Mentions(t, definition.logged(), "release "+run.Name+"/app has it now")
}

func TestAnObjectWithHelmsOldMarksSurvivesAHandOverToHelm3(t *testing.T) {
	account := start(t, upsert).account()
	folder := accountChart(account.Space, nil)
	account.Helm("install", "app", folder, "--server-side=false")
	account.up("metadata: {labels: {a: hello, b: x, app.kubernetes.io/managed-by: Helm}}")
	adopted := time.Now().Unix()
	Eventually(t, "the server's clock has moved on", func() bool { return time.Now().Unix() > adopted })
	account.Helm("upgrade", "app", folder, "--server-side=false")
	account.anotherRun().destroy()
	Equal(t, "exists", account.live.Exists(), true)
}

func TestAnUndoneRolloutDoesNotGiveADeploymentBackToHelm(t *testing.T) {
	r := start(t, upsert).release()
	r.up("values: {image: 'web:1'}\nchart: " + webChart(r.Space, greeting, nil))
	web := r.resource("apps/v1", "Deployment", "web")
	const labels = "metadata: {labels: {app.kubernetes.io/managed-by: Helm}}\n"
	web.up(labels + deployment("", "", ""))
	r.destroy()
	web.up(labels + deployment("", "", "image: 'web:2'"))
	r.Kubectl("rollout", "undo", "deployment/web")
	Mentions(t, web.live.At("metadata annotations"), "meta.helm.sh/release-name")
	web.anotherRun().destroy()
	Equal(t, "exists", web.live.Exists(), false)
}
