package apply_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/kube/apply"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

// behindProxy returns a resource for the ConfigMap c, which it has created with the key a.
func behindProxy(t *testing.T) (*subject, *Proxy, Object) {
	t.Parallel()
	space := Use(t)
	proxy := space.Proxy()
	s := newSubject(space, proxy.Kubeconfig(nil))
	Must(t, s.create(s.settings("data: {a: one}")))
	return s, proxy, s.Object("v1", "ConfigMap", "c")
}

func (s *subject) settings(content string) doc.Object {
	return doc.Overlay(Parse(s.T, s.Expand("{apiVersion: v1, kind: ConfigMap, metadata: {name: c, namespace: $NS}}")), Parse(s.T, content))
}

// onFirst passes on every request but the first that has the method.
func onFirst(method string, fault Fault) Fault {
	var met atomic.Bool
	return func(w http.ResponseWriter, req *http.Request, server http.Handler) {
		if req.Method == method && !met.Swap(true) {
			fault(w, req, server)
		} else {
			server.ServeHTTP(w, req)
		}
	}
}

func TestAnUpdateThatChangesNothingWritesNothing(t *testing.T) {
	s, _, live := behindProxy(t)
	Must(t, s.update(s.settings("data: {a: one}")))
	Equal(t, "requests", live.Requests(), []string{"patch", "get"})
}

func TestAWriteWhoseAnswerIsLostIsNotSentAgain(t *testing.T) {
	s, proxy, live := behindProxy(t)
	proxy.Inject(onFirst(http.MethodPatch, func(w http.ResponseWriter, req *http.Request, server http.Handler) {
		server.ServeHTTP(httptest.NewRecorder(), req)
		http.Error(w, "try again", http.StatusServiceUnavailable)
	}))
	Must(t, s.update(s.settings("data: {a: two}")))
	Equal(t, "requests", live.Requests(), []string{"patch", "get", "patch", "get"})
	Equal(t, "the result", doc.String(s.last.Live, "data", "a"), "two")
}

func TestALostRaceIsPlannedAgainFromWhatIsLive(t *testing.T) {
	s, proxy, live := behindProxy(t)
	live.Edit("kubectl-edit", "data: {a: edited}")
	proxy.Inject(onFirst(http.MethodPatch, func(w http.ResponseWriter, req *http.Request, server http.Handler) {
		_ = live.TryEdit("rival", "data: {a: theirs}") // the check below fails if this does
		server.ServeHTTP(w, req)
	}))
	Mentions(t, s.update(s.settings("data: {a: two}")), "another manager owns", "rival (Update)")
	Equal(t, "the value", live.At("data a"), "theirs")
}

func TestAnUpdateNeitherMakesItsObjectAgainNorTouchesANamesake(t *testing.T) {
	s, _, live := behindProxy(t)
	live.Delete()
	Mentions(t, s.update(s.settings("data: {a: two}")), "deleted outside Pulumi")
	live.Create("someone", "data: {a: theirs}")
	Mentions(t, s.update(s.settings("data: {a: two}")), "another object has its name")
	Equal(t, "the value", live.At("data a"), "theirs")
}

func TestADryRunStoresNothingThoughOwnershipWouldMove(t *testing.T) {
	s, _, live := behindProxy(t)
	live.Rename("subject", "pulumi-kubernetes", "Update")
	before := object.ResourceVersion(live.Get())
	s.job.Writer = apply.DryRun{Writer: s.job.Writer}
	Must(t, s.update(s.settings("data: {b: two}")))
	Equal(t, "the preview, and the version", []any{s.last.Live["data"], object.ResourceVersion(live.Get())}, []any{doc.Object{"b": "two"}, before})
}

func TestOnlyAnOperationRepeatsTheReadsInIt(t *testing.T) {
	s, proxy, _ := behindProxy(t)
	var reads atomic.Int64
	proxy.Inject(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		reads.Add(1)
		http.Error(w, "try again", http.StatusServiceUnavailable)
	})
	s.job.Timeout = 1 // it is over after the first attempt
	Mentions(t, s.update(s.settings("data: {a: two}")), "timed out")
	Equal(t, "reads", reads.Load(), int64(1))

	proxy.Inject(onFirst(http.MethodGet, func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		http.Error(w, "try again", http.StatusServiceUnavailable)
	}))
	_, err := s.last.Resource.Get(t.Context(), object.RefOf(s.last.Live))
	Must(t, err)
}

func TestATrialGivesTheServersVerdictAndChangesNothing(t *testing.T) {
	s, _, live := behindProxy(t)
	for content, want := range map[string]cluster.Admission{
		"data: {a: two}":                 cluster.Admitted,
		"data: {'no key': two}":          cluster.ContentRefused,
		"dta: {a: two}":                  cluster.ContentRefused,
		"metadata: {namespace: nowhere}": cluster.Obstructed,
	} {
		trial := s.job.TryCreate(t.Context(), s.settings(content), s.last.Live)
		Equal(t, content, []any{trial.Admission, trial.Works}, []any{want, want == cluster.Admitted})
	}
	Equal(t, "writes", live.Writes(), 1)
}

func TestMetadataIsReadOnceForAllWhoAsk(t *testing.T) {
	s, _, _ := behindProxy(t)
	listing := cluster.Listing{GVK: object.GVK(s.last.Live), Namespace: s.Name}
	s.Object("v1", "ConfigMap", "strangers").Create("someone", "{}")
	for range 2 {
		found, err := s.job.Cluster.SharedMetadata(t.Context(), listing)
		Must(t, err)
		Equal(t, "objects, UID and data", []any{len(found), object.UID(found["c"]), found["c"]["data"]}, []any{1, object.UID(s.last.Live), nil})
	}
	Equal(t, "requests", s.Object("v1", "ConfigMap", "").Requests(), []string{"list"})

	_, err := newSubject(s.Space, s.Unreachable()).job.Cluster.SharedMetadata(t.Context(), listing)
	Equal(t, fmt.Sprint(err), cluster.FaultOf(err), cluster.Unreachable)
}

// The Deployment controller answers each change of an annotation with a write of the status.
func TestAControllerThatAnswersEachWriteDoesNotKeepAValueFromBeingGivenBack(t *testing.T) {
	t.Parallel()
	space := Use(t)
	proxy, live := space.Proxy(), space.Object("v1", "Service", "s")
	live.Apply("vendor", "{metadata: {labels: {tier: theirs}}, spec: {type: ExternalName, externalName: example.com}}")
	s := newSubject(space, proxy.Kubeconfig(nil))
	s.job.Scope, s.job.Options.Force, s.job.Timeout = plan.Patch, true, 5*time.Second
	patch := func(labels string) doc.Object {
		return Parse(t, s.Expand("{apiVersion: v1, kind: Service, metadata: {name: s, namespace: $NS, labels: {"+labels+"}}}"))
	}
	var err error
	s.last, err = s.job.CreatePatch(t.Context(), patch("tier: ours, team: ours"), false)
	Must(t, err)

	proxy.Inject(func(w http.ResponseWriter, req *http.Request, server http.Handler) {
		before, answer := JSON(t, live.At("metadata annotations")), httptest.NewRecorder()
		server.ServeHTTP(answer, req)
		if now := live.Get(); JSON(t, Find(now, "metadata annotations")) != before {
			live.Edit("controller", "status: {conditions: [{type: Seen, status: 'True', reason: Seen, lastTransitionTime: '2020-01-01T00:00:00Z', message: '"+
				object.ResourceVersion(now)+"'}]}", "status")
		}
		Forward(w, answer)
	})
	Must(t, s.update(patch("team: ours")))
	Equal(t, "the value and its owners", []any{live.At("metadata labels tier"), live.Owners("metadata labels tier")}, []any{"theirs", []string{"vendor"}})
}
