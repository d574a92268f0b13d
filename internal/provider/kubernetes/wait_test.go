package kubernetes_test

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
	"google.golang.org/protobuf/types/known/emptypb"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

func job(image, annotations string) string {
	return `{metadata: {annotations: {` + annotations + `}},
		spec: {backoffLimit: 0, template: {spec: {restartPolicy: Never, containers: [{name: c, image: "` + image + `"}]}}}}`
}

func TestEachKindIsWaitedFor(t *testing.T) {
	t.Parallel()
	slow := func(spec string) string { return deployment(spec, "", "image: 'web:slow-2s'") }
	for kind, c := range map[string]struct {
		apiVersion, program, proof string
		want                       any
	}{
		"Deployment":            {"apps/v1", slow("replicas: 2"), "status availableReplicas", int64(2)},
		"StatefulSet":           {"apps/v1", slow("replicas: 2"), "status readyReplicas", int64(2)},
		"DaemonSet":             {"apps/v1", slow(""), "status numberAvailable", int64(2)},
		"Job":                   {"batch/v1", job("c:slow-2s", ""), "status succeeded", int64(1)},
		"Pod":                   {"v1", "spec: {containers: [{name: c, image: 'c:slow-2s'}]}", "status phase", "Running"},
		"PersistentVolumeClaim": {"v1", "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}", "status phase", "Bound"},
		"ReplicationController": {"v1", strings.Replace(slow("replicas: 2"), "{matchLabels: {app: web}}", "{app: web}", 1), "status availableReplicas", int64(2)},
		"ResourceQuota":         {"v1", "spec: {hard: {pods: 2}}", "status hard pods", "2"},
		"Namespace":             {"v1", "{}", "status phase", "Active"},
	} {
		t.Run(kind, func(t *testing.T) {
			r := start(t).resource(c.apiVersion, kind, "$NS-subject")
			r.up(c.program)
			Equal(t, c.proof, Find(r.state().Object, c.proof), c.want)
			r.destroy()
			Equal(t, "exists", r.live.Exists(), false)
		})
	}

	t.Run("a StatefulSet's new image", func(t *testing.T) {
		r := start(t).resource("apps/v1", "StatefulSet", "web")
		r.up(deployment("replicas: 2", "", ""))
		r.up(slow("replicas: 2"))
		for _, name := range []string{"web-0", "web-1"} {
			pod := r.Object("v1", "Pod", name)
			Equal(t, name, []any{pod.At("spec containers web image"), pod.At("status phase")}, []any{"web:slow-2s", "Running"})
		}
	})
}

// unreadyPod makes a pod with the label app, and waits until the controller that lists endpoints knows of it.
// Before that, a new Service would be listed with no pods, and so be ready.
func (r *run) unreadyPod(app string) Object {
	pod := r.Object("v1", "Pod", app)
	pod.Create("someone", "{metadata: {labels: {app: "+app+"}}, spec: {containers: [{name: c, image: 'c:unready'}]}}")
	r.Object("v1", "Service", "probe").Create("someone", "spec: {clusterIP: None, selector: {app: "+app+"}}")
	Eventually(r.T, "the pod is listed as an endpoint", func() bool {
		return slices.ContainsFunc(r.List("discovery.k8s.io/v1", "EndpointSlice"), func(slice doc.Object) bool { return len(doc.List(slice, "endpoints")) > 0 })
	})
	return pod
}

func TestServices(t *testing.T) {
	run := start(t)
	const ports = "selector: {app: web}, ports: [{port: 80}]"
	run.resource("v1", "Service", "no-pods").up("spec: {" + ports + "}")
	balancer := run.resource("v1", "Service", "balancer")
	balancer.up("spec: {type: LoadBalancer, " + ports + "}")
	Mentions(t, Find(balancer.state().Object, "status loadBalancer ingress"), "hostname")

	pod := run.unreadyPod("web")
	run.resource("v1", "Service", "headless").up("spec: {clusterIP: None, " + ports + "}")
	service := run.resource("v1", "Service", "web")
	service.timeout = 3
	TimesOutWith(t, func() error { return service.tryUp("spec: {" + ports + "}") }, "none of its 1 pods is ready")
	pod.Edit("someone", "spec: {containers: [{name: c, image: 'c:1'}]}")
	service.timeout = 60
	service.up("spec: {" + ports + "}")
}

func TestAClaimThatWaitsForItsPodIsDone(t *testing.T) {
	r := start(t).resource("v1", "PersistentVolumeClaim", "claim")
	r.Object("storage.k8s.io/v1", "StorageClass", "$NS").Create("admin", "{provisioner: none, volumeBindingMode: WaitForFirstConsumer}")
	r.up("spec: {storageClassName: $NS, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}")
	Equal(t, "phase", r.live.At("status phase"), "Pending")
}

func TestWhatCannotRecoverFailsWithoutItsTimeout(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ apiVersion, kind, program, cause string }{
		"an invalid image":  {"apps/v1", "Deployment", deployment("", "", "image: Not/Valid!"), "InvalidImageName"},
		"a missed deadline": {"apps/v1", "Deployment", deployment("progressDeadlineSeconds: 1", "", "image: 'web:missing'"), "ProgressDeadlineExceeded"},
		"a failed Job":      {"batch/v1", "Job", job("c:crash", ""), "BackoffLimitExceeded"},
		"a failed Pod":      {"v1", "Pod", "spec: {restartPolicy: Never, containers: [{name: c, image: 'c:crash'}]}", "exited with code 1"},
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t).resource(c.apiVersion, c.kind, "subject")
			r.timeout = 0
			Mentions(t, r.tryUp(c.program), "cannot become ready", c.cause)
			Equal(t, "ID", r.id, r.Name+"/subject")
		})
	}
}

func TestATimeoutQuotesTheEventThatExplainsIt(t *testing.T) {
	r := start(t).resource("apps/v1", "DaemonSet", "web")
	r.timeout = 3
	program := deployment("", "serviceAccountName: absent", "")
	TimesOutWith(t, func() error { return r.tryUp(program) }, "FailedCreate", `serviceaccount "absent" not found`)
}

func TestAFailedJobRunsAgainOnlyIfAsked(t *testing.T) {
	r := start(t).resource("batch/v1", "Job", "job")
	program := job("c:crash", "pulumi.com/replaceUnready: 'true'")
	Mentions(t, r.tryUp(job("c:crash", "")), "BackoffLimitExceeded")
	uid := r.live.UID()
	Mentions(t, r.tryUp(job("c:crash", "")), "BackoffLimitExceeded")
	Equal(t, "the same Job", r.live.UID(), uid)
	Mentions(t, r.tryUp(program), "BackoffLimitExceeded")
	Equal(t, "a new Job", r.live.UID() != uid, true)
}

func TestSkipAwait(t *testing.T) {
	r := start(t).resource("apps/v1", "Deployment", "web")
	program := "metadata: {annotations: {pulumi.com/skipAwait: 'true'}}\n" + deployment("", "", "image: 'web:missing'")
	r.up(program)
	Equal(t, "log", r.logged(), "")
	r.settled(program)
	Mentions(t, r.logged(), "not ready at the moment") // a refresh says so, and does not fail
}

func TestWaitForFollowsTheGeneration(t *testing.T) {
	run := start(t)
	run.crd().up(crd("v1: " + size))
	r := run.resource(v1, "Widget", "w")
	for generation := 1; generation <= 2; generation++ {
		done := r.startUp(fmt.Sprintf("{metadata: {annotations: {pulumi.com/waitFor: condition=Ready}}, spec: {size: %d}}", generation))
		waitingFor := []string{"no condition Ready", "has not seen the change"}[generation-1]
		Eventually(t, "it waits", func() bool { return strings.Contains(run.logged(), waitingFor) })
		run.Object(v1, "Widget", "w").Edit("controller",
			fmt.Sprintf("status: {observedGeneration: %d, conditions: [{type: Ready, status: 'True'}]}", generation), "status")
		Must(t, done())
	}
	r.up("{metadata: {labels: {only: metadata}, annotations: {pulumi.com/waitFor: condition=Ready}}, spec: {size: 2}}")
}

func TestARolloutThatAnotherEditsFinishesWithTheLatest(t *testing.T) {
	r := start(t).resource("apps/v1", "Deployment", "web")
	r.up(deployment("", "", ""))
	done := r.startUp(deployment("", "", "image: 'web:slow-3s', resources: {limits: {cpu: 1}}"))
	Eventually(t, "the write arrives", func() bool { return r.live.At(container+"resources limits") != nil })
	r.live.Edit("injector", "spec: {template: {metadata: {annotations: {injected: x}}}}")
	Must(t, done())
	Equal(t, "the generation that was seen ready", Find(r.state().Object, "status observedGeneration"), int64(3))
}

func TestAStatefulSetThatUpdatesOnDeleteIsDone(t *testing.T) {
	r := start(t).resource("apps/v1", "StatefulSet", "web")
	r.up(deployment("updateStrategy: {type: OnDelete}", "", ""))
	program := deployment("updateStrategy: {type: OnDelete}", "", "image: 'web:2'")
	r.up(program)
	r.Object("v1", "Pod", "web-0").Delete()
	r.unready = true
	r.up(program)
	Equal(t, "available", Find(r.state().Object, "status availableReplicas"), int64(1))
}

func TestAnIngressWaitsOnlyForItsAddress(t *testing.T) {
	r := start(t).resource("networking.k8s.io/v1", "Ingress", "web")
	const program = "spec: {rules: [{host: a.example.com}], defaultBackend: {service: {name: absent, port: {number: 80}}}}"
	r.timeout = 3
	Mentions(t, r.tryUp(program), "no ingress controller")
	Mentions(t, r.logged(), "Waiting: no ingress controller", "skipAwait")
	r.Kubectl("patch", "ingress/web", "--subresource=status", `--patch={"status": {"loadBalancer": {"ingress": [{"hostname": "lb.invalid"}]}}}`)
	r.up(program)
	Mentions(t, r.logged(), "/absent, which does not exist yet")
}

func TestAWebhookThatIsNotUpYetIsWaitedForButADenialIsNot(t *testing.T) {
	run := start(t)
	run.crd().up(crd("v1: " + size))
	var up atomic.Bool
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		var review struct{ Request struct{ UID, Name string } }
		if json.NewDecoder(req.Body).Decode(&review) != nil || !up.Load() {
			panic(http.ErrAbortHandler)
		}
		fmt.Fprintf(w, `{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "response": {"uid": %q, "allowed": %t, "status": {"code": 403, "message": "containers cannot run as root"}}}`,
			review.Request.UID, review.Request.Name != "denied")
	}))
	defer server.Close()
	run.Object("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "$NS").Create("admin", `webhooks: [{name: a.example.com,
		sideEffects: None, admissionReviewVersions: [v1], rules: [{apiGroups: [$NS.example.com], apiVersions: [v1], operations: [CREATE], resources: [widgets]}],
		clientConfig: {url: "`+server.URL+`", caBundle: `+base64.StdEncoding.EncodeToString(CertificateOf(server))+`}}]`)
	r := run.resource(v1, "Widget", "w")
	Eventually(t, "the webhook is in force", func() bool {
		return r.tryPreview("{}") == nil && strings.Contains(run.logged(), "failed calling webhook")
	})
	done := r.startUp("{}")
	Eventually(t, "it says why it waits", func() bool { return strings.Contains(run.logged(), "Retrying: ") })
	up.Store(true)
	Must(t, done())
	denied := run.resource(v1, "Widget", "denied")
	err := denied.tryUp("{}")
	Mentions(t, err, "admission webhook", "cannot run as root")
	Omits(t, err, "Role")
	Equal(t, "attempts", denied.live.Writes(), 1)
}

func TestRolloutsFinishThoughTheirWatchIsCut(t *testing.T) {
	t.Parallel()
	space := Use(t)
	proxy := space.Proxy()
	run := configure(space, "kubeconfig: "+proxy.Kubeconfig(nil))
	proxy.Inject(func(w http.ResponseWriter, req *http.Request, server http.Handler) {
		if req.URL.Query().Has("watch") {
			ctx, cut := context.WithTimeout(req.Context(), 300*time.Millisecond)
			defer cut()
			req = req.WithContext(ctx)
		}
		server.ServeHTTP(w, req)
	})
	var all errgroup.Group
	for i := range 8 {
		r := run.resource("apps/v1", "Deployment", fmt.Sprint("web-", i))
		program := func(image string) string {
			return strings.ReplaceAll(deployment("revisionHistoryLimit: 0", "", "image: "+image), "app: web", fmt.Sprint("app: web-", i))
		}
		all.Go(func() error { return errors.Join(r.tryUp(program("web")), r.tryUp(program("web:slow-1s"))) })
	}
	Must(t, all.Wait())
}

func TestCancelEndsAWaitWithPartialState(t *testing.T) {
	r := start(t).resource("apps/v1", "Deployment", "web")
	run := r.run
	done := r.startUp(deployment("", "", "image: 'web:unready'"))
	Eventually(t, "it waits", func() bool { return strings.Contains(run.logged(), "Waiting") })
	_, err := run.provider.Cancel(t.Context(), &emptypb.Empty{})
	Must(t, err)
	Mentions(t, done(), "cancelled")
	Equal(t, "ID", r.id, r.Name+"/web")
}

func TestAnAccountThatMayNotWatchStillWaits(t *testing.T) {
	t.Parallel()
	space := Use(t)
	r := configure(space, "kubeconfig: "+space.Account("get", "create", "patch", "delete")).resource("apps/v1", "Deployment", "web")
	r.up(deployment("", "", "image: 'web:slow-1s'"))
	Equal(t, "available", Find(r.state().Object, "status availableReplicas"), int64(1))
	r.destroy()
	Equal(t, "exists", r.live.Exists(), false)
}

func TestAClaimsClassMayArriveAfterIt(t *testing.T) {
	r := start(t).resource("v1", "PersistentVolumeClaim", "claim")
	r.timeout = 30
	done := r.startUp("spec: {storageClassName: $NS, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}")
	Eventually(t, "it waits", func() bool { return strings.Contains(r.logged(), "Waiting") })
	r.Object("storage.k8s.io/v1", "StorageClass", "$NS").Create("admin", "{provisioner: none, volumeBindingMode: WaitForFirstConsumer}")
	Must(t, done())
}

func TestADeadlineThatWasMissedBeforeDoesNotEndANewWait(t *testing.T) {
	r := start(t).resource("apps/v1", "Deployment", "web")
	r.timeout = 0
	program := deployment("progressDeadlineSeconds: 1", "serviceAccountName: later", "")
	Mentions(t, r.tryUp(program), "ProgressDeadlineExceeded")
	r = r.anotherRun()
	var ended atomic.Bool
	done := Meanwhile(func() error { defer ended.Store(true); return r.tryUp(program) })
	Eventually(t, "it waits", func() bool { return ended.Load() || strings.Contains(r.logged(), "Waiting") })
	r.Object("v1", "ServiceAccount", "later").Create("admin", "{}")
	Must(t, done())
}

func TestAJobThatAQueueHasSuspendedIsWaitedFor(t *testing.T) {
	r := start(t).resource("batch/v1", "Job", "queued")
	r.timeout = 2
	program := job("c:slow-60s", "")
	done := r.startUp(program)
	Eventually(t, "it exists", r.live.Exists)
	r.live.Edit("queue", "spec: {suspend: true}")
	Mentions(t, done(), "not ready after")
	Mentions(t, r.tryUp(program), "it is suspended")
}
