package kubernetes_test

import (
	"strings"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	. "tenon/internal/dev/testbed"
)

// child declares a resource as the child of a Chart of the given version.
func (r *run) child(version, apiVersion, kind, name string) *resource {
	res := r.resource(apiVersion, kind, name)
	res.urn = strings.Replace(res.urn, "::kubernetes:", "::kubernetes:helm.sh/"+version+":Chart$kubernetes:", 1)
	return res
}

const keep = "metadata: {annotations: {helm.sh/resource-policy: keep}}\n"

func TestAKeptObjectIsTakenUpByItsOwnResourceAlone(t *testing.T) {
	first := start(t).resource("v1", "ConfigMap", "kept")
	first.up(keep + "data: {a: one}")
	uid, last := first.live.UID(), first.run
	again := func(old, now string, settings ...string) *resource { // the engine sends no delete for a retained resource
		last.host.End()
		last = configure(first.Space, settings...)
		r := last.resource("v1", "ConfigMap", "kept")
		r.urn = strings.Replace(r.urn, old, now, 1)
		return r
	}
	for old, now := range map[string]string{"::subject": "::other", "::test::": "::other::", "pulumi:" + first.Name: "pulumi:other"} {
		Mentions(t, again(old, now).tryUp(keep+"data: {a: one}"), "already exists")
	}
	Mentions(t, again("", "").tryUp("data: {a: one}"), "already exists")
	for _, value := range []string{"two", "three"} {
		r := again("", "")
		r.up(keep + "data: {a: " + value + "}")
		Mentions(t, r.logged(), "takes it up again")
		Equal(t, "the object", []any{r.live.UID(), r.live.At("data a"), r.live.Owners("data a")}, []any{uid, value, first.live.Owners("data a")})
		r.settled(keep + "data: {a: " + value + "}")
	}

	t.Log("once another resource has adopted it, it is that one's")
	again("::subject", "::other", upsert).up(keep + "data: {a: four}")
	Mentions(t, again("", "").tryUp(keep+"data: {a: one}"), "already exists")
	again("::subject", "::other").up(keep + "data: {a: five}")

	t.Log("and once Helm has, Helm's")
	first.Helm("install", "app", first.Chart("app", Files{"templates/map.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: kept}}"}), "--take-ownership")
	Mentions(t, again("::subject", "::other").tryUp(keep+"data: {a: five}"), "already exists", "Helm release")
}

func webhookProgram(label string) string {
	return "metadata: {name: $NS, labels: {a: " + label + "}}\n" +
		`webhooks: [{name: a.example.com, failurePolicy: Ignore, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: "https://localhost"}}]`
}

func TestAChartTakesOverFromEachEarlierOwner(t *testing.T) {
	t.Parallel()
	webProgram := func(container string) string {
		return `metadata: {name: web, annotations: {pulumi.com/skipAwait: "true"}}` + "\n" + deployment("replicas: 1", "", container)
	}
	const variable = "env: [{name: A, value: x}]"
	children := func(r *run, version string) (web, webhook, definition *resource) {
		return r.child(version, "apps/v1", "Deployment", "web"), r.child(version, "admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "$NS"),
			r.child(version, "apiextensions.k8s.io/v1", "CustomResourceDefinition", "widgets.$NS.example.com")
	}
	for name, c := range map[string]struct {
		install  func(r *run, folder string)
		warnings int
	}{
		"Helm 3":             {func(r *run, folder string) { r.Helm("install", "app", folder, "--server-side=false") }, 1},
		"Helm 4":             {func(r *run, folder string) { r.Helm("install", "app", folder) }, 1},
		"a retained Release": {func(r *run, folder string) { r.release().up("skipAwait: true\nchart: " + folder) }, 0},
		"a retained Chart": {func(r *run, _ string) {
			web, webhook, definition := children(r, "v3")
			web.up(webProgram(variable))
			webhook.up(webhookProgram("old"))
			definition.up(crd("v1: " + size))
		}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			old := start(t)
			folder := old.Chart("app", Files{
				"crds/widgets.yaml":      widgets(size),
				"templates/web.yaml":     "apiVersion: apps/v1\nkind: Deployment\n" + webProgram(variable),
				"templates/webhook.yaml": "apiVersion: admissionregistration.k8s.io/v1\nkind: ValidatingWebhookConfiguration\n" + webhookProgram("old"),
			})
			c.install(old, folder)
			web, webhook, definition := children(configure(old.Space, upsert), "v4")
			web.live.Edit("autoscaler", "spec: {replicas: 2}", "scale")
			webhook.live.Edit("pilot-discovery", "webhooks: [{name: a.example.com, failurePolicy: Fail}]")
			uids, generation := []string{web.live.UID(), webhook.live.UID(), definition.live.UID()}, webhook.live.At("metadata generation")

			web.up(webProgram(variable))
			webhook.up(webhookProgram("moved"))
			definition.up(crd("v1: " + size))
			command := "kubectl delete secret --namespace " + old.Name + " --selector owner=helm,name=app"
			Equal(t, "warnings of the record", strings.Count(web.logged(), command), c.warnings)

			web.up(webProgram(`image: "web:2"`))
			webhook.up(webhookProgram("later"))
			definition.up(crd("v1: word: {type: string}"))
			Equal(t, "the Deployment", []any{web.live.At("spec replicas"), web.live.At(container + "image"), web.live.At(container + "env")}, []any{int64(2), "web:2", nil})
			Equal(t, "the webhook's generation, which any change of its policy would raise", webhook.live.At("metadata generation"), generation)
			Equal(t, "UIDs", []string{web.live.UID(), webhook.live.UID(), definition.live.UID()}, uids)
			web.settled(webProgram(`image: "web:2"`))
			old.Kubectl(strings.Fields(command)[1:]...)
			Equal(t, "releases", strings.TrimSpace(old.Helm("list", "--short")), "")

			t.Log("and on into a Release")
			configure(old.Space, upsert).release().up("skipAwait: true\nchart: " + folder)
			for _, child := range []*resource{web, webhook, definition} {
				child.destroy()
			}
			Equal(t, "replicas, image, generation and UIDs",
				[]any{web.live.At("spec replicas"), web.live.At(container + "image"), webhook.live.At("metadata generation"), []string{web.live.UID(), webhook.live.UID(), definition.live.UID()}},
				[]any{int64(2), "web:1", generation, uids})
		})
	}
}

func TestAMoveFromAReleaseRemovesWhatTheProgramDropsWithIt(t *testing.T) {
	t.Parallel()
	webProgram := func(container string) string {
		return `metadata: {name: web, annotations: {pulumi.com/skipAwait: "true"}}` + "\n" + deployment("replicas: 1", "", container)
	}
	byRelease := func(r *run, folder string) { r.release().up("skipAwait: true\nchart: " + folder) }
	for name, c := range map[string]struct {
		install         func(r *run, folder string)
		isPlain, isKept bool
	}{
		"into a Chart":          {install: byRelease},
		"from the helm command": {install: func(r *run, folder string) { r.Helm("install", "app", folder) }, isKept: true},
		// Such a resource may declare only a part of an object that stays in its release.
		"into a plain resource": {install: byRelease, isPlain: true, isKept: true},
	} {
		t.Run(name, func(t *testing.T) {
			old := start(t)
			c.install(old, old.Chart("app", Files{
				"templates/web.yaml":   "apiVersion: apps/v1\nkind: Deployment\n" + webProgram("env: [{name: A, value: x}], readinessProbe: {tcpSocket: {port: 80}}"),
				"templates/login.yaml": "{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {kept: a, dropped: b, taken: c}}",
			}))
			r := configure(old.Space, upsert)
			web, login := r.child("v4", "apps/v1", "Deployment", "web"), r.child("v4", "v1", "Secret", "login")
			if c.isPlain {
				web, login = r.resource("apps/v1", "Deployment", "web"), r.resource("v1", "Secret", "login")
			}
			login.live.Edit("operator", "stringData: {taken: theirs, added: theirs}")
			web.up(webProgram(""))
			login.up("stringData: {kept: a}")
			for _, v := range []any{web.live.At(container + "env"), web.live.At(container + "readinessProbe"), login.live.At("data dropped")} {
				Equal(t, "a dropped field stays", v != nil, c.isKept)
			}
			Equal(t, "the other keys", []any{login.live.At("data kept"), login.live.At("data taken"), login.live.At("data added")}, []any{"YQ==", "dGhlaXJz", "dGhlaXJz"})
			web.settled(webProgram(""))
			login.settled("stringData: {kept: a}")
		})
	}
}

func TestGoingBackFromAHalfDoneMoveBetweenChartsLosesNothing(t *testing.T) {
	old := start(t).child("v3", "v1", "ConfigMap", "app")
	old.up("data: {a: one}")
	uid, next := old.live.UID(), configure(old.Space, upsert).child("v4", "v1", "ConfigMap", "app")
	next.up("data: {a: one}")

	old = old.anotherRun()
	old.up("data: {a: one}")
	next.in(old.run).destroy()
	Equal(t, "the object", []any{old.live.UID(), old.live.At("data a")}, []any{uid, "one"})
	old.up("data: {b: two}")
	Equal(t, "data", old.live.At("data"), any(Parse(t, "{b: two}")))
	old.destroy()
	Equal(t, "exists", old.live.Exists(), false)
}

func TestAHandOverToTheHelmCommandSurvivesARefresh(t *testing.T) {
	r := start(t, upsert)
	folder := accountChart(r.Space, Files{"crds/widgets.yaml": widgets(size)})
	account, definition := r.account(), r.crd()
	account.live.Apply("someone", "{}")
	account.up(asInChart)
	definition.up(crd("v1: " + size))
	r.Helm("install", "app", folder, "--take-ownership")
	for _, res := range []*resource{account, definition} {
		res.refresh()
		res.destroy()
		Equal(t, res.urn+" exists", res.live.Exists(), true)
	}
}

func TestAReleaseMovesToTheHelmCommand(t *testing.T) {
	release := start(t).release()
	folder := accountChart(release.Space, nil)
	release.up("chart: " + folder) // it then leaves the program with retainOnDelete, for which the engine makes no call
	uid := release.live.UID()
	release.Helm("upgrade", "app", folder, "--set", "greeting=helms")
	Equal(t, "the object", []any{release.live.UID(), release.live.At("data greeting")}, []any{uid, "helms"})

	release = configure(release.Space).release()
	Mentions(t, release.tryUp("chart: "+folder), "upsertExistingObjects")
	release.anotherRun(upsert).up("chart: " + folder)
	Equal(t, "the object, and whether a hook has run", []any{release.live.UID(), release.live.At("data greeting"), release.hasMap("pre-delete")}, []any{uid, "hello", false})
}

// With --continue-on-error, the engine only previews a create whose dependency has failed, with no Check, and then goes on to the deletes.
func TestAnObjectStaysIfItsNewResourceWasOnlyPreviewed(t *testing.T) {
	old := start(t).child("v3", "v1", "ConfigMap", "app")
	old.up("data: {a: one}")
	next := configure(old.Space).child("v4", "v1", "ConfigMap", "app")
	_, err := next.provider.Create(t.Context(), &pulumirpc.CreateRequest{Urn: next.urn, Properties: old.inputs, Preview: true})
	Must(t, err)
	Mentions(t, old.in(next.run).tryDestroy(), "is not deleted")
	Equal(t, "exists", old.live.Exists(), true)
}
