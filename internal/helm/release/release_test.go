package release

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"helm.sh/helm/v4/pkg/release/common"
	"k8s.io/client-go/tools/clientcmd"

	"tenon/internal/dev/rig"
	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/object"
	"tenon/internal/sandbox/parts"
)

func TestMain(m *testing.M) {
	Main(m, func(ctx context.Context) error { return rig.UseParts(ctx, parts.Helm, parts.Kubectl) })
}

// A bench is a release named app in a namespace of its own, behind a proxy, with what it has reported.
type bench struct {
	Space
	release Release
	proxy   *Proxy

	mu       sync.Mutex
	messages []string
}

func newBench(t *testing.T) *bench {
	t.Parallel()
	b := &bench{Space: Use(t)}
	b.proxy = b.Proxy()
	config, err := clientcmd.BuildConfigFromFlags("", b.proxy.Kubeconfig(nil))
	Must(t, err)
	c, err := cluster.New(config)
	Must(t, err)
	b.release = Release{
		Cluster: c, Report: b, Name: "app", Namespace: b.Name, Owner: "owner", Creator: "creator",
		Secrets: Secrets{
			Redactor: func([]string) func(string) string { return strings.Clone },
			Repeats:  func(any) bool { return false },
		},
		BeforeDelete: func(context.Context, doc.Object, []object.Ref) error { return nil },
		Wanted:       func(context.Context, []object.Ref) []object.Ref { return nil },
		IsDeclared:   func(object.Ref) bool { return false },
		IsComing:     func(object.Ref) bool { return false },
		PatchesOf:    func(context.Context, doc.Object) []string { return nil },
	}
	return b
}

func (b *bench) Status(string)    {}
func (b *bench) Warn(text string) { b.Info(text) }

func (b *bench) Info(text string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.messages = append(b.messages, text)
}

func (b *bench) last() *Revision {
	b.T.Helper()
	last, err := b.release.Last()
	Must(b.T, err)
	return last
}

func (b *bench) load(folder string) fetch.Chart {
	b.T.Helper()
	c, err := new(fetch.Store).Load(b.T.Context(), fetch.Source{Chart: folder})
	Must(b.T, err)
	return c
}

// write installs the chart in a folder, or upgrades to it.
func (b *bench) write(folder, values string) error {
	b.T.Helper()
	_, err := b.release.Write(b.T.Context(), b.load(folder), Parse(b.T, "{"+values+"}"), b.last(), false)
	return err
}

// mapChart has a ConfigMap named app with the given data, and perhaps more files.
func (b *bench) mapChart(data string, more Files) string {
	dir := b.Chart("web", Files{"templates/map.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: app}\ndata: {" + data + " }"})
	b.Write(dir, more)
	return dir
}

func (b *bench) data() any { return b.Object("v1", "ConfigMap", "app").At("data") }

func job(name, annotations, image string) string {
	return fmt.Sprintf("{apiVersion: batch/v1, kind: Job, metadata: {name: %s, annotations: {%s}},\n"+
		"spec: {backoffLimit: 0, template: {spec: {restartPolicy: Never, containers: [{name: c, image: %q}]}}}}\n---\n", name, annotations, image)
}

// refuse has the server refuse the chosen requests.
func (b *bench) refuse(chosen func(*http.Request) bool) {
	b.proxy.Inject(func(w http.ResponseWriter, req *http.Request, server http.Handler) {
		if !chosen(req) {
			server.ServeHTTP(w, req)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusForbidden)
		fmt.Fprint(w, `{"kind":"Status","apiVersion":"v1","status":"Failure","reason":"Forbidden","message":"no permission","code":403}`)
	})
}

func isRecordWrite(req *http.Request) bool {
	return req.Method != http.MethodGet && strings.Contains(req.URL.Path, "/secrets")
}

func TestAWaitDoesNotWriteTheRecord(t *testing.T) {
	b := newBench(t)
	var writes atomic.Int64
	b.proxy.Inject(func(w http.ResponseWriter, req *http.Request, server http.Handler) {
		if isRecordWrite(req) {
			writes.Add(1)
		}
		server.ServeHTTP(w, req)
	})
	b.release.Options.WaitForJobs = true
	Must(t, b.write(b.mapChart("", Files{"templates/job.yaml": job("work", "", "c:slow-3s")}), ""))
	Equal(t, "writes of the record", writes.Load(), int64(2))
}

// lock changes the newest record as the helm command does when it begins to uninstall.
func (b *bench) lock(since time.Time) {
	cfg, err := b.release.configuration()
	Must(b.T, err)
	record := b.last().record
	record.Info.Status, record.Info.Deleted, record.Info.LastDeployed = common.StatusUninstalling, since, since.Add(-24*time.Hour)
	Must(b.T, cfg.Releases.Update(record))
}

func TestAnUpgradeStopsAtAnotherToolsUninstallUntilThatIsOld(t *testing.T) {
	b := newBench(t)
	chart := b.mapChart(`a: "{{ .Values.a }}"`, nil)
	Must(t, b.write(chart, "a: one"))
	b.lock(time.Now())
	Mentions(t, b.write(chart, "a: two"), "revision 1 is uninstalling", "helm uninstall app")
	Equal(t, "data", b.data(), any(doc.Object{"a": "one"}))
	b.lock(time.Now().Add(-2 * time.Hour))
	Must(t, b.write(chart, "a: two"))
}

func TestOnlyTheResourcesOwnLockIsDead(t *testing.T) {
	for status, interrupt := range map[string]func(b *bench, chart string) error{
		"pending-upgrade": func(b *bench, chart string) error {
			b.refuse(func(req *http.Request) bool { return req.Method == http.MethodPut })
			return b.write(chart, "")
		},
		"uninstalling": func(b *bench, _ string) error {
			b.refuse(func(req *http.Request) bool { return req.Method == http.MethodDelete })
			return b.release.Uninstall(b.T.Context(), b.last())
		},
	} {
		t.Run(status, func(t *testing.T) {
			b := newBench(t)
			chart := b.mapChart("", nil)
			Must(t, b.write(chart, ""))
			Equal(t, "it fails", interrupt(b, chart) != nil, true)
			b.proxy.Inject(nil)
			b.release.Creator = "namesake"
			Mentions(t, b.write(chart, ""), "is "+status, "may still be working")
			b.release.Creator = "creator"
			Must(t, b.write(chart, ""))
		})
	}
}
