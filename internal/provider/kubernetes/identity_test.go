package kubernetes_test

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"k8s.io/client-go/tools/clientcmd/api"

	. "tenon/internal/dev/testbed"
)

// asOtherCluster shows the sandbox as a cluster with another kube-system, in which the space's objects are those of other.
// Package e2e has the same cases on two real clusters.
func asOtherCluster(space, other Space) Fault {
	return func(w http.ResponseWriter, req *http.Request, server http.Handler) {
		req.URL.Path = strings.NewReplacer("/kube-system", "/default", "/"+space.Name+"/", "/"+other.Name+"/").Replace(req.URL.Path)
		server.ServeHTTP(w, req)
	}
}

// forgetUID makes the resource's state what the first release would have stored.
func (r *resource) forgetUID() {
	delete(r.outputs.GetFields()["__tenon"].GetStructValue().GetFields(), "clusterUid")
}

func TestAnotherClusterAtTheSameAddressProvesNothing(t *testing.T) {
	run, proxy := behindProxy(t)
	absent, namesake, other := run.resource("v1", "ConfigMap", "absent"), run.resource("v1", "ConfigMap", "namesake"), Use(t)
	absent.up("{}")
	namesake.up("{}")
	other.Object("v1", "ConfigMap", "namesake").Create("someone", "{}")

	proxy.Inject(asOtherCluster(run.Space, other))
	later := through(run.Space, proxy)
	for _, r := range []*resource{absent.in(later), namesake.in(later)} {
		_, err := r.readID()
		for _, err := range []error{err, r.tryUp("metadata: {labels: {a: b}}"), r.tryDestroy()} {
			Mentions(t, err, "another cluster", "rebuilt", "PULUMI_K8S_DELETE_UNREACHABLE")
		}
		id, err := r.in(through(run.Space, proxy, "deleteUnreachable: true")).readID()
		Must(t, err)
		Equal(t, "ID", id, "")
	}
	Equal(t, "the namesake exists", other.Object("v1", "ConfigMap", "namesake").Exists(), true)
}

func TestAtAnotherAddressAbsenceNeedsTheUIDOrAWitness(t *testing.T) {
	run, proxy := behindProxy(t)
	gone, kept := run.resource("v1", "ConfigMap", "gone"), run.resource("v1", "ConfigMap", "kept")
	gone.up("{}")
	kept.up("{}")
	gone.live.Delete()
	proxy.Inject(func(w http.ResponseWriter, req *http.Request, server http.Handler) {
		http.StripPrefix("/clusters/b", server).ServeHTTP(w, req)
	})
	otherPath := "kubeconfig: " + run.Kubeconfig(func(cluster *api.Cluster, _ *api.AuthInfo) {
		cluster.Server, cluster.CertificateAuthorityData = proxy.URL+"/clusters/b", CertificateOf(proxy.Server)
	})
	wantGone := func(r *resource) {
		t.Helper()
		id, err := r.readID()
		Must(t, err)
		Equal(t, "ID", id, "")
	}
	wantGone(gone.in(configure(run.Space, otherPath)))

	gone.forgetUID()
	kept.forgetUID()
	later := configure(run.Space, otherPath)
	_, err := gone.in(later).readID()
	Mentions(t, err, "may lead to another cluster")
	Mentions(t, gone.in(later).tryDestroy(), "may lead to another cluster")
	kept.in(later).wantDiff("{}")
	wantGone(gone.in(later))
}

func TestTheClustersUIDCostsOneRequestAndIsNotNeeded(t *testing.T) {
	run, proxy := behindProxy(t)
	var all, forUID atomic.Int64
	proxy.Inject(func(w http.ResponseWriter, req *http.Request, server http.Handler) {
		if all.Add(1); strings.HasSuffix(req.URL.Path, "/kube-system") {
			forUID.Add(1)
		}
		server.ServeHTTP(w, req)
	})
	r := run.resource("v1", "ConfigMap", "a")
	r.up("{}")
	run.resource("v1", "ConfigMap", "b").up("{}")
	Equal(t, "requests for the UID", forUID.Load(), int64(1))
	all.Store(0)
	r.in(through(run.Space, proxy)).up("{}")
	Equal(t, "requests for an unchanged object", all.Load(), int64(0))

	limited := configure(run.Space, "kubeconfig: "+run.Kubeconfig(func(_ *api.Cluster, user *api.AuthInfo) { user.Impersonate = "nobody" }))
	Mentions(t, limited.resource("v1", "ConfigMap", "c").tryUp("{}"), "permission refused")
	proxy.Inject(onlyFor(pathHas("/kube-system"), answering(http.StatusForbidden, "text/plain", "no")))
	r.live.Delete()
	Must(t, r.in(through(run.Space, proxy)).tryDestroy())
}
