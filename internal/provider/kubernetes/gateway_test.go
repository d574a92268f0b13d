package kubernetes_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"sync"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"golang.org/x/sync/errgroup"

	. "tenon/internal/dev/testbed"
)

// behindProxy starts a provider whose requests go through a proxy.
func behindProxy(t *testing.T, settings ...string) (*run, *Proxy) {
	t.Parallel()
	space := Use(t)
	proxy := space.Proxy()
	return through(space, proxy, settings...), proxy
}

func through(space Space, proxy *Proxy, settings ...string) *run {
	return configure(space, append(settings, "kubeconfig: "+proxy.Kubeconfig(nil))...)
}

// in returns a copy of the resource for another run.
func (r *resource) in(other *run) *resource {
	moved := *r
	moved.run = other
	return &moved
}

// readID returns the ID that a refresh would leave in the state.
func (r *resource) readID() (string, error) {
	read, err := r.provider.Read(r.T.Context(), &pulumirpc.ReadRequest{Urn: r.urn, Id: r.id, Inputs: r.inputs, Properties: r.outputs})
	return read.GetId(), err
}

// answering returns a fault that answers every request in the same way.
func answering(code int, contentType, body string) Fault {
	return func(w http.ResponseWriter, req *http.Request, _ http.Handler) {
		w.Header().Set("Content-Type", contentType)
		w.WriteHeader(code)
		fmt.Fprint(w, strings.ReplaceAll(body, "$NAME", path.Base(req.URL.Path)))
	}
}

// onlyFor passes on the requests that do not match.
func onlyFor(matches func(*http.Request) bool, fault Fault) Fault {
	return func(w http.ResponseWriter, req *http.Request, server http.Handler) {
		if matches(req) {
			fault(w, req, server)
		} else {
			server.ServeHTTP(w, req)
		}
	}
}

func pathHas(text string) func(*http.Request) bool {
	return func(req *http.Request) bool { return strings.Contains(req.URL.Path, text) }
}

func redirectingTo(location string) Fault {
	return func(w http.ResponseWriter, req *http.Request, _ http.Handler) {
		if req.URL.Path == "/login" {
			fmt.Fprint(w, "<html>Log in</html>")
		} else {
			http.Redirect(w, req, location, http.StatusFound)
		}
	}
}

const notAnAPIServer = "as a Kubernetes API server would"

var plain404 = answering(http.StatusNotFound, "text/plain", "404 page not found")

func TestAGatewaysAnswerProvesNothing(t *testing.T) {
	run := start(t)
	run.crd().up(crd("v1: " + size))
	resources := []*resource{run.resource("v1", "ConfigMap", "c"), run.resource("rbac.authorization.k8s.io/v1", "Role", "r"), run.resource(v1, "Widget", "w")}
	for _, r := range resources {
		r.up("{}")
	}
	const json, status = "application/json", `{"kind": "Status", "apiVersion": "v1", `
	answers := map[string]Fault{
		"a plain 404":            plain404,
		"a 404 in JSON":          answering(404, json, `{"message": "no route"}`),
		"a Status of its own":    answering(404, json, status+`"status": "Failure", "reason": "NotFound", "code": 404, "details": {"name": "$NAME", "kind": "clusters"}}`),
		"an empty 200":           answering(200, json, ""),
		"an empty document":      answering(200, json, "{}"),
		"a Status of success":    answering(200, json, status+`"status": "Success"}`),
		"a login page":           redirectingTo("/login"),
		"a redirect to itself":   redirectingTo("/again"),
		"a redirect to the void": redirectingTo("https://127.0.0.1:1/"),
	}
	var all errgroup.Group
	try := func(name string, fault Fault, refresh bool, resources ...*resource) {
		proxy := run.Proxy()
		proxy.Inject(fault)
		later := through(run.Space, proxy, "deleteUnreachable: true")
		for _, r := range resources {
			want := func(verb string, err error) {
				if err == nil || !strings.Contains(err.Error(), notAnAPIServer) {
					t.Errorf("%s, %s of %s: %v", name, verb, r.id, err)
				}
			}
			all.Go(func() error { want("delete", r.in(later).tryDestroy()); return nil })
			if refresh {
				all.Go(func() error { _, err := r.in(later).readID(); want("refresh", err); return nil })
			}
		}
	}
	isDelete := func(req *http.Request) bool { return req.Method == http.MethodDelete }
	for name, answer := range answers {
		try(name, answer, true, resources...)
		try(name+" for objects", onlyFor(pathHas("/namespaces/"+run.Name), answer), true, resources...)
		try(name+" for one group", onlyFor(pathHas("/apis/"+run.Name), answer), true, resources[2])
		try(name+" for deletes", onlyFor(isDelete, answer), false, resources[0])
	}
	Must(t, all.Wait())
	for _, r := range resources {
		Equal(t, "exists", r.live.Exists(), true)
	}
}

func TestAGatewaysAnswerIsNoSchema(t *testing.T) {
	Since(t, "1.24", "OpenAPI v3")
	run, proxy := behindProxy(t)
	run.crd().up(crd("v1: " + size))
	r := run.resource(v1, "Widget", "w")
	r.up("spec: {size: 1}")
	Eventually(t, "the schema is published", func() bool { return strings.Contains(run.Kubectl("get", "--raw=/openapi/v3"), run.Name+".example.com") })
	for _, fault := range []Fault{onlyFor(pathHas("/openapi"), plain404), onlyFor(pathHas("/openapi/v3/"), answering(200, "application/json", "{}"))} {
		proxy.Inject(fault)
		Mentions(t, r.in(through(run.Space, proxy)).tryPreview("spec: {size: 2}"), "/openapi/v3", notAnAPIServer)
	}
}

func TestAKindIsGoneOnlyWithItsCRD(t *testing.T) {
	run, proxy := behindProxy(t)
	definition, r := run.crd(), run.resource(v1, "Widget", "w")
	definition.up(crd("v1: " + size))
	r.up("{}")

	starting := run.Proxy() // as a server whose discovery does not have the group yet
	starting.Inject(func(w http.ResponseWriter, req *http.Request, server http.Handler) {
		if req.URL.Path != "/apis" {
			onlyFor(pathHas("/apis/"+run.Name), plain404)(w, req, server)
			return
		}
		req.Header.Del("Accept-Encoding")
		groups := httptest.NewRecorder()
		server.ServeHTTP(groups, req)
		answering(200, "application/json", strings.ReplaceAll(groups.Body.String(), run.Name+".", "other."))(w, req, server)
	})
	early := r.in(through(run.Space, starting))
	early.timeout = 1
	Mentions(t, early.tryDestroy(), "widgets."+run.Name, "exists")

	definition.destroy()
	for _, later := range []*resource{r, r.in(through(run.Space, proxy))} { // one that knew the kind, and one that never did
		id, err := later.readID()
		Must(t, err)
		Equal(t, "ID", id, "")
		Must(t, later.tryDestroy())
	}
}

func TestDiscoveryAndSchemasAreRetriedInADiff(t *testing.T) {
	run, proxy := behindProxy(t)
	run.crd().up(crd("v1: " + size))
	web, widget := run.resource("apps/v1", "Deployment", "web"), run.resource(v1, "Widget", "w")
	web.up(skipAwait + deployment("replicas: 0", "", ""))
	widget.up("spec: {size: 1}")
	for _, code := range []int{http.StatusServiceUnavailable, http.StatusUnauthorized} {
		var seen sync.Map
		proxy.Inject(onlyFor(func(req *http.Request) bool {
			_, again := seen.LoadOrStore(req.URL.Path, true)
			return !again
		}, answering(code, "text/plain", "try again")))
		later := through(run.Space, proxy)
		web.in(later).wantDiff(skipAwait+deployment("replicas: 1", "", ""), "UPDATE spec.replicas")
		widget.in(later).wantDiff("spec: {size: 2}", "UPDATE spec.size")
	}
}
