package e2e

import (
	"net/http"
	"os"
	"strconv"
	"strings"
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

func TestWhichClusterAProviderLeadsTo(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	program := func(settings string) {
		p.program(`
			cluster: {type: "pulumi:providers:kubernetes", properties: {` + settings + `}}
			gone: {type: "kubernetes:core/v1:ConfigMap", properties: {metadata: {name: gone}}, options: {provider: "${cluster}"}}
			kept: {type: "kubernetes:core/v1:ConfigMap", properties: {metadata: {name: kept}}, options: {provider: "${cluster}"}}`)
	}
	first := p.Kubeconfig(nil)
	p.env = append(p.env, "KUBECONFIG="+first)
	program("kubeconfig: " + first) // as an SDK copies it in
	p.pulumi("up")
	kept := p.Object("v1", "ConfigMap", "kept")

	t.Log("KUBECONFIG no longer names that file, and the ambient one leads to another address")
	p.env = append(p.env, "KUBECONFIG="+p.Proxy().Kubeconfig(nil))
	program("")
	Omits(t, p.pulumi("up"), "replace")
	Equal(t, "writes", kept.Writes(), 1)

	t.Log("in state that lacks the cluster's UID, another of the stack's objects proves that it is the same cluster")
	p.editState(func(export doc.Object) {
		doc.Delete(named(export, "gone"), "outputs", "__tenon", "clusterUid")
		doc.Delete(named(export, "kept"), "outputs", "__tenon", "clusterUid")
	})
	p.Object("v1", "ConfigMap", "gone").Delete()
	p.pulumi("refresh")
	Equal(t, "it has left the state", p.stored("gone") == nil, true)

	t.Log("doctor reads a kubeconfig that is an object")
	content, err := os.ReadFile(first)
	Must(t, err)
	p.editState(func(export doc.Object) {
		doc.Set(named(export, "cluster"), Parse(t, string(content)), "inputs", "kubeconfig")
	})
	p.env = append(p.env, "KUBECONFIG="+p.Unreachable())
	Mentions(t, p.tenon("doctor"), "resources: 1. Findings: 0")

	t.Log("a malformed kubeconfig is not printed")
	program("clusterIdentifier: a, kubeconfig: " + strconv.Quote("kind: Config\ntoken: hidden-token: x\n"))
	out := p.pulumiFails("up")
	Mentions(t, out, "line 2")
	Omits(t, out, "hidden-token")
}

func TestAGatewayLosesNoRelease(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	proxy := p.Proxy()
	p.env = append(p.env, "KUBECONFIG="+proxy.Kubeconfig(nil))
	p.program(release(greetingChart(p, nil), "", ""))
	p.pulumi("up")
	answer := func(method, resource string, code int) {
		proxy.Inject(func(w http.ResponseWriter, req *http.Request, server http.Handler) {
			if req.Method != method || !strings.Contains(req.URL.Path, resource) {
				server.ServeHTTP(w, req)
				return
			}
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(code)
			_, _ = w.Write([]byte("{}"))
		})
	}
	answer(http.MethodGet, "/secrets", http.StatusOK)
	Mentions(t, p.pulumiFails("refresh"), "as a Kubernetes API server would")
	answer(http.MethodDelete, "/configmaps", http.StatusNotFound)
	p.pulumiFails("destroy")
	Equal(t, "it is in the state", p.stored("app") != nil, true)
	proxy.Inject(nil)
	p.pulumi("destroy")
	Equal(t, "what is left", p.Kubectl("get", "configmaps,secrets", "--field-selector=metadata.name!=kube-root-ca.crt", "--output=name"), "")
}
