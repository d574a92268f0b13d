package kubernetes_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

// killedIn carries out an up whose result never reaches the state, and goes on with a new provider.
func (r *resource) killedIn(program string) {
	r.T.Helper()
	lost := *r
	Must(r.T, lost.tryUp(program))
	r.run = configure(r.Space)
}

// journals returns the values of an object's journal annotations.
func journals(o Object) []string {
	var values []string
	for key, v := range doc.Map(o.Get(), "metadata", "annotations") {
		if strings.HasPrefix(key, "tenon/journal-") {
			values = append(values, doc.String(v))
		}
	}
	return values
}

const (
	noWait = `metadata: {annotations: {pulumi.com/skipAwait: "true"}}, `
	forced = `metadata: {annotations: {pulumi.com/patchForce: "true", pulumi.com/skipAwait: "true"}}, `
)

func idle(container string) string {
	return "{" + noWait + deployment("replicas: 0", "", container) + "}"
}

func containerPatch(container string) string {
	return "{" + forced + "spec: {template: {spec: {containers: [{name: web, " + container + "}]}}}}"
}

// patchOf returns a Patch, with a URN of its own, for a vendor's object.
func (r *run) patchOf(apiVersion, kind, name, resourceName string) *resource {
	patch := r.resource(apiVersion, kind+"Patch", name)
	prefix, _, _ := strings.Cut(patch.urn, "::subject")
	patch.urn = prefix + "::" + resourceName
	return patch
}

func TestARevertAfterAKilledUpdateIsCarriedOut(t *testing.T) {
	for name, prepare := range map[string]func(web *resource){
		"our own state": func(*resource) {},
		"the official provider's state": func(web *resource) {
			web.live.Edit("kubectl", `metadata: {annotations: {$patch: replace, pulumi.com/skipAwait: "true"}}`)
			web.inherit(idle(""), web.manager())
		},
	} {
		t.Run(name, func(t *testing.T) {
			web := start(t).resource("apps/v1", "Deployment", "web")
			web.up(idle(""))
			prepare(web)
			web.killedIn(idle(`image: "web:2", env: [{name: NEW, value: x}]`))
			web.refresh()
			web.refresh() // the second must not take the drift for the server's answer
			Mentions(t, web.diff(idle("")), "UPDATE spec.template.spec.containers")
			web.up(idle(""))
			Equal(t, "image and env", []any{web.live.At(container + "image"), web.live.At(container + "env")}, []any{"web:1", nil})
			web.settled(idle(""))
		})
	}
}

func TestAnUpdateAfterAKilledOneNamesWhatItUndoes(t *testing.T) {
	settings := start(t).resource("v1", "ConfigMap", "settings")
	settings.up("data: {a: one}")
	settings.killedIn("data: {a: two, b: new}")
	Must(t, settings.tryPreview("data: {a: one, c: other}"))
	Mentions(t, settings.logged(), `data.a is "two"`, `data.b is "new"`, "and is removed")
	settings.up("data: {a: one, c: other}")
	Equal(t, "data", settings.live.At("data"), Parse(t, "{a: one, c: other}"))
}

func TestAWriteWithNoClearAnswerIsTriedAgainEvenAfterARevert(t *testing.T) {
	t.Parallel()
	space := Use(t)
	proxy := space.Proxy()
	settings := configure(space, "kubeconfig: "+proxy.Kubeconfig(nil)).resource("v1", "ConfigMap", "settings")
	settings.up("data: {a: one}")
	stored := false
	proxy.Inject(func(w http.ResponseWriter, req *http.Request, server http.Handler) {
		switch {
		case req.Method == http.MethodPatch:
			server.ServeHTTP(httptest.NewRecorder(), req)
			stored = true
			w.WriteHeader(http.StatusGatewayTimeout)
		case stored:
			w.WriteHeader(http.StatusTeapot) // which is not tried again
		default:
			server.ServeHTTP(w, req)
		}
	})
	Mentions(t, settings.tryUp("data: {a: two, b: new}"), "may have been stored")
	Equal(t, "data after the fault", settings.live.At("data"), Parse(t, "{a: two, b: new}"))
	proxy.Inject(nil)
	settings.up("data: {a: one}")
	Equal(t, "data", settings.live.At("data"), Parse(t, "{a: one}"))
	settings.settled("data: {a: one}")
}

func TestASecretsKeyThatAnotherApplyChangedIsDrift(t *testing.T) {
	secret := start(t).resource("v1", "Secret", "login")
	const program = "stringData: {password: ours-0001}"
	secret.up(program)
	secret.live.Apply("rotator", "stringData: {password: theirs-0002}")
	Must(t, secret.tryPreview("stringData: {password: ours-0001, user: me}"))
	Mentions(t, secret.logged(), "data.password is [secret], set by rotator")
	secret.refresh()
	secret.wantDiff(program, "UPDATE data.password")
	secret.up(program)
	Equal(t, "password", secret.live.At("data password"), "b3Vycy0wMDAx")
	secret.settled(program)
}

func TestAKilledPatchGivesBack(t *testing.T) {
	const vendors = `args: [vendor], livenessProbe: {tcpSocket: {port: 80}}`
	first, second := containerPatch("env: [{name: A, value: a}]"), containerPatch("env: [{name: A, value: a}], args: [ours], livenessProbe: {exec: {command: [ok]}}")
	for name, story := range map[string]func(patch *resource){
		"in its create":                func(patch *resource) { patch.killedIn(second); patch.up(second) },
		"in its create, then edited":   func(patch *resource) { patch.killedIn(second); patch.up(first) },
		"in its update":                func(patch *resource) { patch.up(first); patch.killedIn(second); patch.up(second) },
		"in its update, then deleted":  func(patch *resource) { patch.up(first); patch.killedIn(second) },
		"in its update, then reverted": func(patch *resource) { patch.up(first); patch.killedIn(second); patch.refresh(); patch.up(first) },
		"as it changes its manager's name, then reverted": func(patch *resource) {
			patch.up(second)
			patch.killedIn(strings.Replace(second, "annotations: {", "annotations: {pulumi.com/patchFieldManager: named, ", 1))
		},
	} {
		t.Run(name, func(t *testing.T) {
			patch := start(t).patchOf("apps/v1", "Deployment", "web", "patch")
			patch.live.Apply("vendor", deployment("replicas: 0", "", vendors))
			before := patch.live.At("spec")
			story(patch)
			patch.destroy()
			Equal(t, "spec", patch.live.At("spec"), before)
			Equal(t, "owners", patch.live.Owners("spec"), []string{"vendor"})
			Equal(t, "owners of the args and the probe", [][]string{patch.live.Owners(container + "args"), patch.live.Owners(container + "livenessProbe tcpSocket port")},
				[][]string{{"vendor"}, {"vendor"}})
			Equal(t, "journals", journals(patch.live), []string(nil))
		})
	}
}

func TestASecretValueThatAKilledPatchTookStaysOutOfTheJournal(t *testing.T) {
	patch := start(t).patchOf("v1", "Secret", "login", "patch")
	patch.live.Apply("vendor", "data: {password: dmVuZG9yLTAwMDE=}")
	program := "{" + forced + "stringData: {password: ours-0002}}"
	patch.killedIn(program)
	Omits(t, journals(patch.live), "dmVuZG9yLTAwMDE", "vendor-0001")
	patch.up(program)
	patch.destroy()
	Equal(t, "password", patch.live.At("data password"), "b3Vycy0wMDAy")
	Mentions(t, patch.logged(), "data.password cannot be given back")
}

func TestARenamedPatchStillGivesBack(t *testing.T) {
	named := strings.Replace(forced, "annotations: {", "annotations: {pulumi.com/patchFieldManager: named, ", 1)
	for name, programs := range map[string][2]string{
		"with the same values":  {forced + "data: {Corefile: ours, extra: x}", forced + "data: {Corefile: ours, extra: x}"},
		"with other values":     {forced + "data: {Corefile: ours, extra: x}", forced + "data: {Corefile: newer, extra: z}"},
		"under a fixed manager": {named + "data: {Corefile: ours, extra: x}", named + "data: {Corefile: newer, extra: x}"},
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t)
			old, renamed := r.patchOf("v1", "ConfigMap", "dns", "old"), r.patchOf("v1", "ConfigMap", "dns", "new")
			old.live.Apply("vendor", "data: {Corefile: vendors}")
			old.up("{" + programs[0] + "}")
			renamed.up("{" + programs[1] + "}")
			old.destroy()
			Equal(t, "data after the rename", old.live.At("data"), Parse(t, "{"+programs[1]+"}")["data"])
			renamed.destroy()
			Equal(t, "data", old.live.At("data"), Parse(t, "{Corefile: vendors}"))
			Equal(t, "owners", old.live.Owners("data"), []string{"vendor"})
			Equal(t, "journals", journals(old.live), []string(nil))
		})
	}
}

func TestAWriteThatIsRefusedForItsJournalGoesWithoutIt(t *testing.T) {
	settings := start(t).resource("v1", "ConfigMap", "settings")
	full := "metadata: {annotations: {a: " + strings.Repeat("x", 256<<10-10) + "}}"
	settings.up("{" + full + "}")
	settings.up("{" + full + ", data: {a: one}}")
	Equal(t, "data and journals", []any{settings.live.At("data a"), journals(settings.live)}, []any{"one", []string(nil)})
	Mentions(t, settings.logged(), "only without the annotation tenon/journal-")
}
