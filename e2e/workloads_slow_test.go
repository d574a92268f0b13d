//go:build slow

package e2e

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

// killAt kills an update at the first write whose method and path end as given. If isStored, the cluster gets that write.
func (p *project) killAt(method, path string, isStored bool) {
	p.T.Helper()
	proxy, env := p.Proxy(), p.env
	var hasCome atomic.Bool
	proxy.Inject(func(w http.ResponseWriter, req *http.Request, server http.Handler) {
		if req.Method != method || !strings.HasSuffix(req.URL.Path, path) || req.URL.Query().Has("dryRun") {
			server.ServeHTTP(w, req)
			return
		}
		if isStored {
			server.ServeHTTP(httptest.NewRecorder(), req)
		}
		hasCome.Store(true)
		<-p.T.Context().Done()
	})
	p.env = append(p.env, "KUBECONFIG="+proxy.Kubeconfig(nil))
	p.interrupt("up", killEngine, func(string) bool { return hasCome.Load() })
	p.env = env
	p.pulumi("cancel", "--yes")
}

func TestARotationRestartsThePodsOnceWhateverHappens(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	program := func(password string, more ...string) {
		p.program(append(more,
			`app: {type: "kubernetes:core/v1:Secret", properties: {metadata: {name: app}, stringData: {password: {"fn::secret": "`+password+`"}}}}`,
			`web: {type: "kubernetes:apps/v1:Deployment", properties: {metadata: {name: web}, spec: {`+
				strings.NewReplacer("\n", " ", "name: app", `name: "${app.metadata.name}"`).Replace(readsApp)+`}}}`)...)
	}
	secret, web := p.Object("v1", "Secret", "app"), p.Object("apps/v1", "Deployment", "web")
	up := func(restarts string, args ...string) {
		t.Helper()
		p.pulumi(append([]string{"up"}, args...)...)
		Equal(t, "the revision", web.At("metadata annotations deployment.kubernetes.io/revision"), restarts)
	}
	program("first")
	up("1")

	t.Log("a kill in the Secret's write, and a revert")
	program("second")
	p.killAt(http.MethodPatch, "/secrets/app", true)
	program("first")
	up("2", "--refresh")
	Equal(t, "the data", secret.At("data password"), "Zmlyc3Q=")

	t.Log("the same, and a retry")
	program("third")
	p.killAt(http.MethodPatch, "/secrets/app", true)
	up("3")

	t.Log("a kill between the two writes")
	program("fourth")
	p.killAt(http.MethodPatch, "/deployments/web", false)
	up("4")

	t.Log("somebody's edit")
	secret.Edit("kubectl-edit", "stringData: {password: edited}")
	up("5", "--refresh")

	t.Log("a value that the preview does not know")
	program("${seed.metadata.uid}", `seed: {type: "kubernetes:core/v1:ServiceAccount"}`)
	Mentions(t, p.pulumi("preview"), "2 to update", "rolling restart")
	up("6")
	p.unchanged("up", "--refresh")
}

func TestAResizeSurvivesAKilledEngine(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	program := func(size string) {
		p.program(`db: {type: "kubernetes:apps/v1:StatefulSet", properties: {metadata: {name: db}, spec: {selector: {matchLabels: {app: db}}, ` +
			`template: {metadata: {labels: {app: db}}, spec: {containers: [{name: db, image: "db:1"}]}}, ` +
			`volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: ` + size + `}}}}]}}}`)
	}
	pod, set := p.Object("v1", "Pod", "db-0"), p.Object("apps/v1", "StatefulSet", "db")
	program("8Gi")
	p.pulumi("up")
	uid := pod.UID()
	for _, next := range []string{"8Gi", "20Gi"} { // a revert, and a retry
		program("20Gi")
		p.killAt(http.MethodPost, "/statefulsets", false)
		program(next)
		p.pulumi("up")
		size := Find(doc.List(set.At("spec volumeClaimTemplates"))[0], "spec resources requests storage")
		Equal(t, "the pod and the size", []any{pod.UID(), size}, []any{uid, next})
	}
	p.unchanged("up", "--refresh")
}

func TestTheSDKsOwnComponentRestartsItsWorkloads(t *testing.T) {
	t.Parallel()
	p := newTypeScript(t)
	p.script(`new k8s.yaml.ConfigFile("file", {file: "app.yaml"});`)
	write := func(password string) {
		p.write("app.yaml", `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {`+readsApp+"}}\n---\n"+
			`{apiVersion: v1, kind: Secret, metadata: {name: app}, stringData: {password: `+password+`}}`)
	}
	write("first")
	p.pulumi("up")
	write("second")
	if out := p.pulumi("up"); !strings.Contains(out, "rolling restart") { // the SDK registers its children in no fixed order
		t.Log("the Deployment came first")
		Mentions(t, out, "dependsOn")
		Mentions(t, p.pulumi("up"), "rolling restart")
	}
	Equal(t, "the revision", p.Object("apps/v1", "Deployment", "web").At("metadata annotations deployment.kubernetes.io/revision"), "2")
	p.unchanged("up")
}
