package kubernetes_test

import (
	"fmt"
	"strings"
	"testing"

	"google.golang.org/protobuf/types/known/emptypb"

	. "tenon/internal/testbed"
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

func TestServices(t *testing.T) {
	run := start(t)
	const ports = "selector: {app: web}, ports: [{port: 80}]"
	run.resource("v1", "Service", "no-pods").up("spec: {" + ports + "}")
	balancer := run.resource("v1", "Service", "balancer")
	balancer.up("spec: {type: LoadBalancer, " + ports + "}")
	Mentions(t, Find(balancer.state().Object, "status loadBalancer ingress"), "hostname")

	pod := run.Object("v1", "Pod", "web")
	pod.Create("someone", "{metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: 'web:unready'}]}}")
	Eventually(t, "the pod has an address", func() bool { return pod.At("status podIP") != nil })
	run.resource("v1", "Service", "headless").up("spec: {clusterIP: None, " + ports + "}")
	service := run.resource("v1", "Service", "web")
	service.timeout = 3
	Mentions(t, service.tryUp("spec: {"+ports+"}"), "none of its 1 pods is ready")
	pod.Edit("someone", "spec: {containers: [{name: web, image: 'web:1'}]}")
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
	Mentions(t, r.tryUp(deployment("", "serviceAccountName: absent", "")), "FailedCreate", `serviceaccount "absent" not found`)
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
	r.settled(program)
	Equal(t, "log", r.logged(), "")
}

func TestWaitForFollowsTheGeneration(t *testing.T) {
	run := start(t)
	run.crd().up(crd("v1: " + size))
	r := run.resource(v1, "Widget", "w")
	for generation := 1; generation <= 2; generation++ {
		done := make(chan error)
		go func() {
			done <- r.tryUp(fmt.Sprintf("{metadata: {annotations: {pulumi.com/waitFor: condition=Ready}}, spec: {size: %d}}", generation))
		}()
		waitingFor := []string{"no condition Ready", "has not seen the change"}[generation-1]
		Eventually(t, "it waits", func() bool { return strings.Contains(run.logged(), waitingFor) })
		run.Object(v1, "Widget", "w").Edit("controller",
			fmt.Sprintf("status: {observedGeneration: %d, conditions: [{type: Ready, status: 'True'}]}", generation), "status")
		Must(t, <-done)
	}
}

func TestCancelEndsAWaitWithPartialState(t *testing.T) {
	r := start(t).resource("apps/v1", "Deployment", "web")
	run, done := r.run, make(chan error)
	go func() { done <- r.tryUp(deployment("", "", "image: 'web:unready'")) }()
	Eventually(t, "it waits", func() bool { return strings.Contains(run.logged(), "Waiting") })
	_, err := run.provider.Cancel(t.Context(), &emptypb.Empty{})
	Must(t, err)
	Mentions(t, <-done, "cancelled")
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

func TestADeleteNamesTheFinalizerThatBlocksIt(t *testing.T) {
	r := start(t).resource("v1", "ConfigMap", "c")
	r.up("metadata: {finalizers: [example.com/stuck]}")
	r.timeout = 2
	Mentions(t, r.tryDestroy(), "finalizer example.com/stuck", "stays in the state")
	r.live.Edit("controller", "metadata: {finalizers: null}")
	r.timeout = 60
	r.destroy()
	Equal(t, "exists", r.live.Exists(), false)
}

func TestManyAtOnceShareOneWatch(t *testing.T) {
	run := start(t)
	const count = 20
	errs := make(chan error)
	for i := range count {
		r := run.resource("apps/v1", "Deployment", fmt.Sprint("web-", i))
		program := strings.ReplaceAll(deployment("", "", ""), "app: web", fmt.Sprint("app: web-", i))
		go func() {
			err := r.tryUp(program)
			if err == nil {
				err = r.tryDestroy()
			}
			errs <- err
		}()
	}
	for range count {
		Must(t, <-errs)
	}
	Equal(t, "requests for the whole kind", run.Object("apps/v1", "Deployment", "").Requests(), []string{"list", "watch"})
}
