package kubernetes_test

import (
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sync/errgroup"

	. "tenon/internal/dev/testbed"
)

func isWatch(req *http.Request) bool { return req.URL.Query().Has("watch") }

func isWrite(req *http.Request) bool { return req.Method != http.MethodGet }

// neverAnswers takes a request, and holds it until the caller gives up.
func neverAnswers(_ http.ResponseWriter, req *http.Request, _ http.Handler) {
	_, _ = io.Copy(io.Discard, req.Body)
	<-req.Context().Done()
}

// silentStream opens a watch, and delivers nothing.
func silentStream(w http.ResponseWriter, req *http.Request, _ http.Handler) {
	w.Header().Set("Content-Type", "application/json")
	_ = http.NewResponseController(w).Flush()
	<-req.Context().Done()
}

func TestWaitsEndThoughTheirWatchIsSilent(t *testing.T) {
	run, proxy := behindProxy(t)
	proxy.Inject(onlyFor(isWatch, silentStream))
	const selects = "spec: {selector: {app: backend}, ports: [{port: 80}]}"
	pod := run.unreadyPod("backend")
	web, service := run.resource("apps/v1", "Deployment", "web"), run.resource("v1", "Service", "backend")
	web.timeout, service.timeout = 0, 0 // so only a verifying read can end them in time

	var all errgroup.Group
	all.Go(func() error { return web.tryUp(deployment("", "", "image: 'web:slow-1s'")) })
	all.Go(func() error { return service.tryUp(selects) })
	Eventually(t, "the Service waits", func() bool { return strings.Contains(run.logged(), "none of its 1 pods") })
	pod.Edit("someone", "spec: {containers: [{name: c, image: 'c:1'}]}")
	Must(t, all.Wait())
	web.destroy()
}

func TestAWaitReadsOnceMoreBeforeItTimesOut(t *testing.T) {
	run, proxy := behindProxy(t)
	r := run.resource("v1", "ConfigMap", "c")
	proxy.Inject(onlyFor(isWatch, func(w http.ResponseWriter, req *http.Request, server http.Handler) {
		_ = r.live.TryEdit("controller", "data: {done: x}") // after the listing, so only a read can show it
		silentStream(w, req, server)
	}))
	r.timeout = 4 // less than the pause before the first verification
	Must(t, r.tryUp("metadata: {annotations: {pulumi.com/waitFor: 'jsonpath={.data.done}'}}"))
}

func TestAGatewayDoesNotEndTheWaitForADeletion(t *testing.T) {
	run, proxy := behindProxy(t)
	r := run.resource("v1", "ConfigMap", "c")
	r.up("metadata: {finalizers: [example.com/hold]}")
	proxy.Inject(func(w http.ResponseWriter, req *http.Request, server http.Handler) {
		proxy.Inject(plain404)
		server.ServeHTTP(w, req)
	})
	r.timeout = 3
	Mentions(t, r.tryDestroy(), "still being deleted", "reading it again failed")
}

func TestAJobThatIsRemovedWhenItEnds(t *testing.T) {
	run, proxy := behindProxy(t)
	fleeting := func(image string) string {
		return strings.Replace(job(image, ""), "backoffLimit: 0", "backoffLimit: 0, ttlSecondsAfterFinished: 0", 1)
	}
	Must(t, run.resource("batch/v1", "Job", "watched").tryUp(fleeting("c:1")))
	Mentions(t, run.resource("batch/v1", "Job", "failed").tryUp(fleeting("c:crash")), "BackoffLimitExceeded")

	// lookLate lets the provider look only once the Job has gone.
	lookLate := func(name string, watch Fault) error {
		r := through(run.Space, proxy).resource("batch/v1", "Job", name)
		// Only the first read waits, since a later one can outlive the test.
		awaitGone := sync.OnceFunc(func() { Eventually(t, "the Job has gone", func() bool { return !r.live.Exists() }) })
		proxy.Inject(func(w http.ResponseWriter, req *http.Request, server http.Handler) {
			if req.Method == http.MethodGet && strings.Contains(req.URL.Path, "/jobs") {
				awaitGone()
			}
			onlyFor(func(req *http.Request) bool { return watch != nil && isWatch(req) }, watch)(w, req, server)
		})
		return r.tryUp(fleeting("c:1"))
	}
	Must(t, lookLate("late", nil))
	Mentions(t, lookLate("unseen", answering(http.StatusForbidden, "text/plain", "no")), "vanished before it was seen to finish", "ttlSecondsAfterFinished")
}

func TestATimeoutEndsAWriteThatIsNeverAnswered(t *testing.T) {
	run, proxy := behindProxy(t, "deleteUnreachable: true")
	old, doomed := run.resource("v1", "ConfigMap", "old"), run.resource("v1", "ConfigMap", "doomed")
	fresh, annotated := run.resource("v1", "ConfigMap", "new"), run.resource("v1", "ConfigMap", "annotated")
	old.up("{}")
	doomed.up("{}")
	proxy.Inject(onlyFor(isWrite, neverAnswers))
	old.timeout, doomed.timeout, fresh.timeout, annotated.timeout = 2, 2, 2, 0
	for _, done := range []func() error{
		fresh.startUp("{}"), annotated.startUp("metadata: {annotations: {pulumi.com/timeoutSeconds: '2'}}"),
		old.startUp("metadata: {labels: {a: b}}"), Meanwhile(doomed.tryDestroy),
	} {
		err := done()
		Mentions(t, err, "timed out after 2s", "did not answer in time")
		Omits(t, err, "no answer came") // the limit that every request has
	}
}

func TestAReplacementThatGetsNoVerdictIsNotCalledRefused(t *testing.T) {
	t.Parallel()
	unavailable := answering(http.StatusServiceUnavailable, "application/json",
		`{"kind": "Status", "apiVersion": "v1", "status": "Failure", "reason": "ServiceUnavailable", "code": 503, "message": "etcd is down"}`)
	for says, fault := range map[string]Fault{"did not answer in time": neverAnswers, "etcd is down": unavailable} {
		t.Run(says, func(t *testing.T) {
			run, proxy := behindProxy(t, "deleteUnreachable: true")
			r := run.resource("v1", "ConfigMap", "c")
			r.up("{}")
			uid := r.live.UID()
			proxy.Inject(onlyFor(func(req *http.Request) bool { return req.URL.Query().Has("dryRun") }, fault))
			r.timeout = 2
			err := r.tryDeleteFirst("data: {a: b}")
			Mentions(t, err, "could not be checked", "left as it is", "timed out after 2s", says)
			Omits(t, err, "would be refused")
			Equal(t, "UID", r.live.UID(), uid)
		})
	}
}
