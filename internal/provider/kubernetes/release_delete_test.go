package kubernetes_test

import (
	"net/http"
	"strings"
	"testing"

	. "tenon/internal/dev/testbed"
)

func TestAGatewayCannotMakeAReleaseLeaveTheState(t *testing.T) {
	run, proxy := behindProxy(t)
	r := run.release()
	r.up("chart: " + webChart(r.Space, greeting, nil))
	isDelete := func(req *http.Request) bool { return req.Method == http.MethodDelete }
	for _, fault := range []Fault{plain404, onlyFor(pathHas("/secrets"), plain404), answering(200, "application/json", "{}")} {
		proxy.Inject(fault)
		_, err := r.readID()
		Mentions(t, err, notAnAPIServer)
		Mentions(t, r.tryDestroy(), notAnAPIServer)
	}
	for _, fault := range []Fault{onlyFor(pathHas("/configmaps"), plain404), onlyFor(isDelete, plain404)} {
		proxy.Inject(fault)
		Mentions(t, r.tryDestroy(), notAnAPIServer)
		Mentions(t, r.Helm("history", "app"), "web-1.0.0")
	}
	Equal(t, "exists", r.live.Exists(), true)
	proxy.Inject(nil)
	r.destroy()
	Equal(t, "exists", r.live.Exists(), false)
}

func TestAReleaseOnAnotherClusterIsLeftAlone(t *testing.T) {
	run, proxy := behindProxy(t)
	folder, empty, occupied := webChart(run.Space, greeting, nil), Use(t), Use(t)
	r := run.release()
	r.up("chart: " + folder)
	occupied.Helm("install", "app", folder)
	refuses := func(r *resource) {
		t.Helper()
		_, err := r.readID()
		for _, err := range []error{err, r.tryUp("values: {greeting: hi}\nchart: " + folder), r.tryDestroy()} {
			Mentions(t, err, "another cluster")
		}
	}
	elsewhere := func(other Space) *Proxy {
		second := run.Proxy()
		second.Inject(asOtherCluster(run.Space, other))
		return second
	}
	for _, other := range []Space{empty, occupied} {
		proxy.Inject(asOtherCluster(run.Space, other))
		refuses(r.in(through(run.Space, proxy)))
	}
	t.Log("a cluster at another address with a copy of the release is another cluster too")
	refuses(r.in(through(run.Space, elsewhere(run.Space))))
	t.Log("with the first release's state, the address and the install time tell")
	r.forgetUID()
	refuses(r.in(through(run.Space, elsewhere(occupied))))
	Equal(t, "data", []any{r.live.At("data greeting"), occupied.Object("v1", "ConfigMap", "app").At("data greeting")}, []any{"hello", "hello"})
}

func TestAnUninstallSparesWhatIsNoLongerOurs(t *testing.T) {
	r := start(t).release()
	folder := webChart(r.Space, greeting, nil)
	r.up("chart: " + folder)
	r.Helm("uninstall", "app")
	r.Helm("install", "app", folder)
	r.destroy()
	Mentions(t, r.logged(), "another one has its name now")
	Equal(t, "exists", r.live.Exists(), true)

	r.Helm("uninstall", "app")
	r.up("chart: " + folder)
	r.live.Edit("operator", "metadata: {labels: {app.kubernetes.io/managed-by: operator}}")
	r.destroy()
	Equal(t, "one whose label a controller has changed exists", r.live.Exists(), false)

	r.up("chart: " + folder)
	r.live.Edit("kubectl-replace", "metadata: {annotations: null}")
	r.destroy()
	Mentions(t, r.logged(), "ConfigMap "+r.Name+"/app: it is not deleted")
	Equal(t, "exists", r.live.Exists(), true)
}

func TestARenamedReleaseIsNotUninstalled(t *testing.T) {
	for name, rename := range map[string]func(old, renamed *resource, program string){
		"under the same name": func(_, renamed *resource, program string) {
			Mentions(renamed.T, renamed.tryUp(program), "already exists")
		},
		"under a new name": func(_, renamed *resource, program string) {
			Mentions(renamed.T, renamed.tryUp(program+"\nname: other"), "belongs to the release")
		},
		"when its create is skipped": func(_, renamed *resource, program string) {
			_, err := renamed.check(program)
			Must(renamed.T, err)
		},
		"to a plain object": func(old, _ *resource, _ string) {
			Mentions(old.T, old.resource("v1", "ConfigMap", "app").tryUp("{}"), "already exists")
		},
	} {
		t.Run(name, func(t *testing.T) {
			old := start(t).release()
			program := "chart: " + webChart(old.Space, greeting, nil)
			old.up(program)
			old = old.anotherRun()
			renamed := old.release()
			renamed.urn += "-renamed"
			rename(old, renamed, program)
			Mentions(t, old.tryDestroy(), "is not deleted", "aliases")
			Equal(t, "exists", old.live.Exists(), true)

			old.anotherRun().destroy()
			Equal(t, "exists", old.live.Exists(), false)
		})
	}
}

func TestAReleaseSaysWhatWouldBeLostWithItsCRDOrNamespace(t *testing.T) {
	r := start(t, "deleteGuard: true").release()
	chart := "skipAwait: true\nchart: " + webChart(r.Space, greeting, Files{
		"templates/crd.yaml": "{{ if .Values.crd }}\napiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\n" +
			"metadata: {name: widgets.$NS.example.com}\n" + crd("v1: "+size) + "\n{{ end }}",
		"templates/namespace.yaml": "{{ if .Values.namespace }}{apiVersion: v1, kind: Namespace, metadata: {name: $NS-own}}{{ end }}",
		"templates/inside.yaml":    "{apiVersion: v1, kind: ConfigMap, metadata: {name: inside, namespace: $NS-own}}",
		"templates/hook.yaml":      "{apiVersion: v1, kind: ConfigMap, metadata: {name: hook, annotations: {helm.sh/hook: 'pre-upgrade,pre-delete'}}}",
	}) + "\n"
	r.up(chart + "values: {crd: true, namespace: true}")
	definition, widget := r.crd().live, r.Object("$NS.example.com/v1", "Widget", "theirs")
	Eventually(t, "the kind is served", func() bool { return widget.TryApply("someone", "{}") == nil })
	lost := "1 object that this stack did not make: Widget " + r.Name + "/theirs"

	Must(t, r.tryPreview(chart+"values: {namespace: true}"))
	Mentions(t, r.logged(), "`pulumi up` would say: deleteGuard is on", lost)
	Mentions(t, r.tryUp(chart+"values: {namespace: true}"), "deleteGuard is on", lost)
	Mentions(t, r.tryUp(chart+"values: {crd: true}"), "deleteGuard is on", "does not mean to delete: ConfigMap "+r.Name+"-own/inside")
	Mentions(t, r.anotherRun("deleteGuard: true").tryDestroy(), "deleteGuard is on", lost)
	Equal(t, "a hook has run", r.Object("v1", "ConfigMap", "hook").Exists(), false)
	Equal(t, "revisions", strings.Count(r.Helm("history", "app"), "web-1.0.0"), 1)
	Equal(t, "exists", widget.Exists(), true)

	r = r.anotherRun()
	r.up(chart + "values: {namespace: true}")
	Mentions(t, r.logged(), "also deletes", lost)
	Eventually(t, "the CRD goes", func() bool { return !definition.Exists() })

	t.Log("the release's own objects do not count against an uninstall")
	r.anotherRun("deleteGuard: true").destroy()
	Equal(t, "exists", r.live.Exists(), false)
}

func TestAReleaseIsNotUninstalledIfItsFlagsCannotBeRead(t *testing.T) {
	run, proxy := behindProxy(t)
	r := run.release()
	r.up("skipAwait: true\nchart: " + webChart(r.Space, greeting, nil))
	r = r.in(through(r.Space, proxy))
	proxy.Inject(func(w http.ResponseWriter, req *http.Request, server http.Handler) {
		if req.Method == http.MethodGet && strings.Contains(req.URL.Path, "/secrets/sh.helm.release") {
			http.Error(w, "bad request", http.StatusBadRequest)
			return
		}
		server.ServeHTTP(w, req)
	})
	err := r.tryDestroy()
	Equal(t, "exists", r.live.Exists(), true)
	Mentions(t, err, "Helm's record could not be read")
	proxy.Inject(nil)
	r.destroy()
}
