package e2e

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"k8s.io/client-go/tools/clientcmd/api"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

// A trial is a stack behind a proxy: an auto-named account, a Deployment, and a
// Patch that takes one of a vendor's fields.
type trial struct {
	*project
	proxy       *Proxy
	web, theirs Object
}

func newTrial(t *testing.T) trial {
	t.Parallel()
	return trialOf(newProject(t))
}

func trialOf(p *project) trial {
	tr := trial{p, p.Proxy(), p.Object("apps/v1", "Deployment", "web"), p.Object("v1", "ConfigMap", "theirs")}
	p.env = append(p.env, "KUBECONFIG="+tr.proxy.Kubeconfig(nil))
	tr.theirs.Apply("vendor", "data: {taken: vendor, kept: vendor}")
	return tr
}

func (tr trial) declare(tag string) {
	tr.program(web("web:"+tag, "", ""), `
		account: {type: "kubernetes:core/v1:ServiceAccount", properties: {metadata: {labels: {tag: "`+tag+`"}}}}
		patch:
		  type: kubernetes:core/v1:ConfigMapPatch
		  properties: {metadata: {name: theirs, annotations: {pulumi.com/patchForce: "true"}}, data: {taken: "`+tag+`"}}`)
}

// accounts lists the tag of each of the stack's accounts on the cluster.
func (tr trial) accounts() string {
	return tr.Kubectl("get", "serviceaccounts", "--selector=tag", "--output=jsonpath={.items[*].metadata.labels.tag}")
}

// converged checks that the cluster is as declared, with nothing twice and nothing of another's changed.
func (tr trial) converged(tag string) {
	tr.T.Helper()
	Equal(tr.T, "the Deployment", []any{tr.web.At(podSpec + "containers web image"), tr.web.At("status updatedReplicas"), tr.web.At("status unavailableReplicas")},
		[]any{"web:" + tag, int64(1), nil})
	Equal(tr.T, "accounts", tr.accounts(), tag)
	Equal(tr.T, "the vendor's", []any{tr.theirs.At("data taken"), tr.theirs.At("data kept"), tr.theirs.Owners("data kept")}, []any{tag, "vendor", []string{"vendor"}})
}

// gone checks that nothing is left, and that the vendor has its field back.
func (tr trial) gone() {
	tr.T.Helper()
	Equal(tr.T, "what is left", []any{tr.web.Exists(), tr.accounts()}, []any{false, ""})
	Equal(tr.T, "the vendor's", []any{tr.theirs.At("data taken"), tr.theirs.Owners("data taken")}, []any{"vendor", []string{"vendor"}})
}

// life creates, updates and destroys the stack. Each run must succeed at its first try.
func (tr trial) life(before func()) {
	tr.T.Helper()
	for _, tag := range []string{"slow-500ms", "slow-600ms"} {
		before()
		tr.declare(tag)
		tr.pulumi("up", "--refresh")
		tr.converged(tag)
	}
	before()
	tr.pulumi("destroy")
	tr.gone()
}

func refuse(w http.ResponseWriter, code int, reason string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(code)
	fmt.Fprintf(w, `{"kind": "Status", "apiVersion": "v1", "status": "Failure", "code": %d, "reason": %q, "message": "injected"}`, code, reason)
}

func isWatch(req *http.Request) bool { return req.URL.Query().Has("watch") }

func TestPassingFaultsAreRiddenOut(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]Fault{
		"429": func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
			refuse(w, http.StatusTooManyRequests, "TooManyRequests")
		},
		"500": func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
			refuse(w, http.StatusInternalServerError, "InternalError")
		},
		"a reset connection": func(http.ResponseWriter, *http.Request, http.Handler) { panic(http.ErrAbortHandler) },
		"a reply lost after the write was stored": func(w http.ResponseWriter, req *http.Request, server http.Handler) {
			if req.Method == http.MethodGet {
				server.ServeHTTP(w, req)
				return
			}
			server.ServeHTTP(httptest.NewRecorder(), req)
			panic(http.ErrAbortHandler)
		},
		"an expired watch": func(w http.ResponseWriter, req *http.Request, server http.Handler) {
			if !isWatch(req) {
				server.ServeHTTP(w, req)
				return
			}
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprintln(w, `{"type": "ERROR", "object": {"kind": "Status", "apiVersion": "v1", "status": "Failure", "reason": "Expired", "code": 410}}`)
		},
	} {
		t.Run(name, func(t *testing.T) {
			tr := newTrial(t)
			tr.life(func() {
				var seen sync.Map // each different request of a run meets the fault once
				tr.proxy.Inject(func(w http.ResponseWriter, req *http.Request, server http.Handler) {
					if _, again := seen.LoadOrStore(fmt.Sprint(req.Method, req.URL.Path, isWatch(req), req.Header.Get("Content-Type")), true); again {
						server.ServeHTTP(w, req)
					} else {
						fault(w, req, server)
					}
				})
			})
		})
	}
}

func TestAnOutageThatOutlastsTheRetriesLosesNothing(t *testing.T) {
	tr := newTrial(t)
	tr.proxy.Inject(func(w http.ResponseWriter, req *http.Request, server http.Handler) {
		if req.Method == http.MethodGet {
			server.ServeHTTP(w, req)
		} else {
			refuse(w, http.StatusInternalServerError, "InternalError")
		}
	})
	tr.declare("1")
	Mentions(t, tr.pulumiFails("up"), "injected")
	tr.proxy.Inject(nil)
	tr.pulumi("up")
	tr.converged("1")
}

func TestCredentialsThatExpireAreRenewed(t *testing.T) {
	tr := newTrial(t)
	var token string
	file := filepath.Join(tr.dir, "token")
	tr.write("login", "#!/bin/sh\n"+`echo '{"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": {"token": "'$(cat `+file+`)'"}}'`)
	tr.env = append(tr.env, "KUBECONFIG="+tr.proxy.Kubeconfig(func(user *api.AuthInfo) {
		token, user.Token = user.Token, ""
		user.Exec = &api.ExecConfig{APIVersion: "client.authentication.k8s.io/v1", Command: filepath.Join(tr.dir, "login"), InteractiveMode: api.NeverExecInteractiveMode}
	}))
	var valid atomic.Int64
	renew := func() { _ = os.WriteFile(file, fmt.Append(nil, valid.Add(1)), 0o600) }
	renew()
	tr.life(func() {
		var once sync.Once // the token expires with each run's first write
		tr.proxy.Inject(func(w http.ResponseWriter, req *http.Request, server http.Handler) {
			if req.Method != http.MethodGet {
				once.Do(renew)
			}
			if req.Header.Get("Authorization") != "Bearer "+strconv.FormatInt(valid.Load(), 10) {
				refuse(w, http.StatusUnauthorized, "Unauthorized")
				return
			}
			req.Header.Set("Authorization", "Bearer "+token)
			server.ServeHTTP(w, req)
		})
	})
	Equal(t, "tokens", valid.Load(), int64(4))
}

func TestAnotherManagerWritesThroughout(t *testing.T) {
	tr := newTrial(t)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	last := make(chan int, 1)
	go func() {
		count := 0
		for ; ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
			count++
			_ = tr.web.TryEdit("busy", fmt.Sprintf("metadata: {labels: {count: '%d'}}", count)) // it may not be there
			if err := tr.theirs.TryEdit("busy", fmt.Sprintf("data: {count: '%d'}", count)); err != nil && ctx.Err() == nil {
				t.Error(err)
			}
		}
		last <- count
	}()
	tr.life(func() {})
	stop()
	count := strconv.Itoa(<-last)
	Equal(t, "the other's field", []any{tr.theirs.At("data count"), tr.theirs.Owners("data count")}, []any{count, []string{"busy"}})
}

func TestLimitedAccounts(t *testing.T) {
	t.Parallel()
	for name, verbs := range map[string]string{"one namespace": "get list watch create patch delete", "no list or watch": "get create patch delete"} {
		t.Run(name, func(t *testing.T) {
			tr := newTrial(t)
			tr.env = append(tr.env, "KUBECONFIG="+tr.Account(strings.Fields(verbs)...))
			tr.life(func() {})
		})
	}
}

func TestAnInterruptedRunIsMendedByTheNext(t *testing.T) {
	t.Parallel()
	for name, strike := range map[string]blow{"the provider is killed": killProvider, "Ctrl-C": ctrlC} {
		t.Run(name, func(t *testing.T) {
			tr := newTrial(t)
			// interrupt strikes when the server has stored a write to the Deployment, and before its answer arrives.
			interrupt := func(command, method string) {
				var stored atomic.Bool
				struck := make(chan struct{})
				tr.proxy.Inject(func(w http.ResponseWriter, req *http.Request, server http.Handler) {
					if req.Method != method || !strings.HasSuffix(req.URL.Path, "/web") {
						server.ServeHTTP(w, req)
						return
					}
					answer := httptest.NewRecorder()
					server.ServeHTTP(answer, req)
					stored.Store(true)
					select {
					case <-struck:
					case <-t.Context().Done(): // or the proxy could never close
					}
					time.Sleep(500 * time.Millisecond) // for the blow to land
					Forward(w, answer)
				})
				tr.interrupt(command, func(pulumi *os.Process) error {
					defer close(struck)
					return strike(pulumi)
				}, func(string) bool { return stored.Load() })
				tr.proxy.Inject(nil)
			}
			tr.declare("0")
			tr.pulumi("up", "--exclude", "**::web")

			t.Log("during a create")
			interrupt("up", http.MethodPatch)
			uid := tr.web.UID()
			if name == "Ctrl-C" {
				Equal(t, "the state has it", doc.String(tr.stored("web"), "id"), tr.Name+"/web")
			} else {
				report, _ := tr.fails("tenon", "doctor")
				Mentions(t, report, "orphan", tr.Name+"/web")
			}
			tr.pulumi("up")
			tr.converged("0")

			t.Log("during an update")
			tr.declare("1")
			interrupt("up", http.MethodPatch)
			tr.pulumi("up")
			tr.converged("1")

			t.Log("during a wait")
			tr.declare("slow-3s")
			tr.interrupt("up", strike, waiting)
			tr.pulumi("up")
			tr.converged("slow-3s")
			Equal(t, "UID", tr.web.UID(), uid)

			t.Log("during a delete")
			interrupt("destroy", http.MethodDelete)
			tr.pulumi("destroy")
			tr.gone()
		})
	}
}

// These would disturb every other test, so they share a cluster of their own.
func TestTroubleWithAWholeCluster(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	home := p.Space
	other, cluster := home.Elsewhere()
	p.Space = other
	tr := trialOf(p)
	tr.env = append(tr.env, "KUBECONFIG="+other.Kubeconfig(nil))
	tr.declare("1")
	tr.pulumi("up")

	t.Log("the kubeconfig is switched to a cluster that has namesakes")
	namesake := home.Object("apps/v1", "Deployment", "web")
	namesake.Create("someone", "spec: {replicas: 0, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: c}]}}}")
	tr.env = append(tr.env, "KUBECONFIG="+home.Kubeconfig(nil))
	for _, command := range []string{"up", "refresh", "destroy"} {
		Mentions(t, tr.pulumiFails(command), "another cluster", "current-context")
	}
	Equal(t, "writes to the namesake", namesake.Writes(), 0)
	tr.env = tr.env[:len(tr.env)-1]
	tr.unchanged("up", "--refresh")

	t.Log("the two share a gateway, and differ only in the address's path")
	toHome := home.Proxy().Config.Handler
	tr.proxy.Inject(func(w http.ResponseWriter, req *http.Request, server http.Handler) {
		if strings.HasPrefix(req.URL.Path, "/home/") {
			http.StripPrefix("/home", toHome).ServeHTTP(w, req)
		} else {
			http.StripPrefix("/other", server).ServeHTTP(w, req)
		}
	})
	use := func(space Space, path string) {
		tr.env = append(tr.env, "KUBECONFIG="+space.Kubeconfig(func(cluster *api.Cluster, _ *api.AuthInfo) {
			cluster.Server, cluster.CertificateAuthorityData = tr.proxy.URL+path, CertificateOf(tr.proxy.Server)
		}))
	}
	use(other, "/other")
	tr.unchanged("refresh")
	use(home, "/home")
	Mentions(t, tr.pulumiFails("destroy", "--refresh"), "another cluster")
	Equal(t, "writes to the namesake", namesake.Writes(), 0)
	tr.env = tr.env[:len(tr.env)-2]

	t.Log("the API server restarts in mid-rollout")
	tr.declare("slow-3s")
	out := tr.interrupt("up", func(*os.Process) error { return cluster.RestartAPIServer() }, waiting)
	Omits(t, out, "error")
	tr.converged("slow-3s")

	t.Log("an aggregated API is broken")
	broken := other.Object("apiregistration.k8s.io/v1", "APIService", "v1.broken.example.com")
	broken.Create("admin", "spec: {group: broken.example.com, version: v1, groupPriorityMinimum: 1, versionPriority: 1, service: {namespace: $NS, name: absent}}")
	Eventually(t, "the server knows", func() bool { return strings.Contains(fmt.Sprint(broken.At("status")), "ServiceNotFound") })
	tr.declare("2")
	chart := greetingChart(tr.project, nil)
	tr.write("Main.yaml", tr.run("cat", "Main.yaml")+"\n  "+release(chart, "", "")+"\n  chart: {type: 'kubernetes:helm.sh/v4:Chart', properties: {chart: "+chart+"}}")
	tr.pulumi("up", "--refresh")
	tr.converged("2")
	Mentions(t, tr.tenon("doctor"), "Findings: 0")
	tr.pulumi("destroy")
	tr.gone()
}
