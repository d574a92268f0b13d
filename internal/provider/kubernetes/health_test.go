package kubernetes_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"tenon/internal/cli/health"
	"tenon/internal/cli/inspect"
	. "tenon/internal/dev/testbed"
)

const widgetTemplate = "{apiVersion: $NS.example.com/v1, kind: Widget, metadata: {name: charted}, spec: {size: 1}}"

// reportOn writes a Widget's status as its controller would.
func reportOn(widget Object, generation int, isReady, message string) {
	widget.Edit("controller", fmt.Sprintf(`status: {observedGeneration: %d, conditions: [{type: Ready, status: %q, message: %q}]}`, generation, isReady, message), "status")
}

func TestAnUpdateEndsByNamingWhatIsNotHealthy(t *testing.T) {
	r := start(t)
	r.crd().up(crd("v1: size: {type: integer}, key: {type: string}"))
	good, bad, release := r.resource("$NS.example.com/v1", "Widget", "good"), r.resource("$NS.example.com/v1", "Widget", "bad"), r.release()
	good.up("spec: {size: 1}")
	bad.up("spec: {key: {SECRET: hunter22}}")
	r.resource("apps/v1", "Deployment", "hasty").up(`{metadata: {annotations: {pulumi.com/skipAwait: "true"}}, spec: {selector: {matchLabels: {a: b}},
		template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: "c:missing"}]}}}}`)
	release.up("chart: " + webChart(r.Space, greeting, Files{"templates/widget.yaml": r.Expand(widgetTemplate)}))
	Omits(t, r.logged(), "not healthy")

	reportOn(good.live, 1, "True", "")
	reportOn(bad.live, 1, "False", "the key hunter22 is refused")
	bad.refresh()
	good.refresh()
	release.refresh()
	refreshed := r.logged()
	Mentions(t, refreshed, "not ready at the moment: Ready is False (the key [secret] is refused)", "/charted: it has no status yet")
	Equal(t, "objects that the refresh names", strings.Count(refreshed, "at the moment"), 2)

	r.host.Take()
	r.host.End()
	last := r.logged()
	Mentions(t, last, "these are not healthy", "/bad: Ready is False (the key [secret] is refused)", "/charted: it has no status yet", "/hasty: ")
	Omits(t, last, "/good", "hunter22")
}

func TestAKindMayReportWithoutAStatusSubresource(t *testing.T) {
	for field, isNamed := range map[string]bool{"phase": true, "tokens": false} {
		t.Run(field, func(t *testing.T) {
			r := start(t)
			r.crd().up(strings.NewReplacer("subresources: {status: {}}, ", "", "x-kubernetes-preserve-unknown-fields: true",
				"properties: {"+field+": {type: string}}").Replace(crd("v1: " + size)))
			schemas := "/openapi/v2"
			if IsAtLeast(t, "1.24") {
				schemas = "/openapi/v3"
			}
			Eventually(t, "the schema is published", func() bool { return strings.Contains(r.Kubectl("get", "--raw", schemas), r.Name+".example.com") })
			r.resource(v1, "Widget", "w").up("spec: {size: 1}")
			r.host.End()
			Equal(t, "it is named", strings.Contains(r.logged(), "/w: it has no status yet"), isNamed)
		})
	}
}

func TestAwaitAllWaitsForCustomResources(t *testing.T) {
	r := start(t, "awaitAll: true", `healthRules: {"Widget.$NS.example.com": {ready: condition=Ready, failed: "@.status.doomed"}}`)
	r.crd().up(crd("v1: size: {type: integer}"))
	widget, charted := r.resource("$NS.example.com/v1", "Widget", "w"), r.Object(r.Expand("$NS.example.com/v1"), "Widget", "charted")
	chart := "chart: " + webChart(r.Space, greeting, Files{"templates/widget.yaml": r.Expand(widgetTemplate)})
	for _, c := range []struct {
		res     *resource
		program string
		live    Object
	}{{widget, "spec: {size: 1}", widget.live}, {r.release(), chart, charted}} {
		finish := c.res.startUp(c.program)
		Eventually(t, "a wait", func() bool { return strings.Contains(r.logged(), "Waiting: it has no status yet") })
		reportOn(c.live, 1, "True", "")
		Must(t, finish())
		r.host.Take()
	}

	finish := widget.startUp("spec: {size: 2}")
	Eventually(t, "a wait", func() bool { return strings.Contains(r.logged(), "has not seen the change") })
	widget.live.Edit("controller", "status: {observedGeneration: 2, doomed: for ever}", "status")
	Mentions(t, finish(), "cannot become ready", "status.doomed is for ever")
}

func TestAFailedJobLeadsToItsLogAndToANewAttempt(t *testing.T) {
	r := start(t)
	failing := r.resource("batch/v1", "Job", "migrate")
	for range 2 {
		Mentions(t, failing.tryUp(job("c:crash", "")), "kubectl logs migrate-", "-c c -n "+r.Name, "kubectl delete job.batch/migrate", "replaceUnready")
	}
	chart := webChart(r.Space, greeting, Files{"templates/job.yaml": strings.Replace(hookJob("seed", "x", "c:crash"), "helm.sh/hook", "note", 1)})
	Mentions(t, r.release().tryUp("waitForJobs: true\nchart: "+chart), "kubectl logs seed-", "kubectl delete job.batch/seed -n "+r.Name)
}

func TestAHooksLogIsPrintedByItsPolicyWithSecretsMasked(t *testing.T) {
	t.Parallel()
	space := Use(t)
	proxy := space.Proxy()
	proxy.Inject(func(w http.ResponseWriter, req *http.Request, server http.Handler) {
		if !strings.HasSuffix(req.URL.Path, "/log") { // the sandbox's nodes run no containers
			server.ServeHTTP(w, req)
			return
		}
		fmt.Fprintf(w, "container %s logs in with hunter22 and swordfish\r\nthe end\n", req.URL.Query().Get("container"))
	})
	r := configure(space, fmt.Sprintf("kubeconfig: %q", proxy.Kubeconfig(nil)))
	r.Object("v1", "Secret", "database").Create("person", "stringData: {password: swordfish}")
	hook := func(name, image, annotations string) string {
		return fmt.Sprintf(`{apiVersion: batch/v1, kind: Job, metadata: {name: %s, annotations: {helm.sh/hook: pre-install, %s}},
			spec: {backoffLimit: 0, template: {spec: {restartPolicy: Never, containers: [{name: c, image: %q, envFrom: [{secretRef: {name: database}}]}]}}}}`,
			name, annotations, image)
	}
	const shown, deleted = "  | container c logs in with [secret] and [secret]\n  | the end", "helm.sh/hook-delete-policy: hook-failed"
	passes := hook("a", "c:1", "helm.sh/hook-output-log-policy: hook-succeeded")
	fails := hook("b", "c:crash", deleted+", helm.sh/hook-output-log-policy: hook-failed")

	Mentions(t, r.preInstall(60, []string{"hunter22"}, passes, fails), "hook Job b failed", shown)
	Mentions(t, r.logged(), shown)
	r.host.Take()

	chart := webChart(r.Space, greeting, Files{"templates/a.yaml": passes, "templates/b.yaml": fails})
	Mentions(t, r.release().tryUp("values: {key: {SECRET: hunter22}}\nchart: "+chart), shown)
	Mentions(t, r.logged(), shown)

	Mentions(t, r.preInstall(60, []string{"hunter22"}, `{apiVersion: v1, kind: Pod, metadata: {name: p, annotations: {helm.sh/hook: pre-install,
		helm.sh/hook-output-log-policy: hook-failed}}, spec: {restartPolicy: Never, containers: [{name: c, image: "c:crash", envFrom: [{secretRef: {name: database}}]}]}}`), shown)

	err := r.preInstall(60, nil, hook("c", "c:crash", deleted))
	Mentions(t, err, "give the hook the annotation helm.sh/hook-output-log-policy")
	Omits(t, err, "logs in")
}

func TestHealthExplainsAFailedReleaseAndAcceptsAnExpiredJob(t *testing.T) {
	r := start(t)
	done, release := r.resource("batch/v1", "Job", "done"), r.release()
	done.up(strings.Replace(job("c:1", ""), "backoffLimit: 0", "ttlSecondsAfterFinished: 3600", 1))
	r.Kubectl("delete", "job", "done") // as its TTL would
	Mentions(t, release.tryUp("timeout: 1\nvalues: {image: 'web:missing'}\nchart: "+webChart(r.Space, greeting, nil)), "web")

	report, err := health.OfStack(t.Context(), r.stackOf("", done, release), inspect.Access{}, nil)
	Must(t, err)
	isReady := map[string]bool{}
	for _, e := range report.Objects {
		isReady[strings.Fields(e.Object)[0]] = e.Ready
	}
	Equal(t, "what is ready", isReady, map[string]bool{"Release": false, "Deployment": false, "ConfigMap": true, "Job": true})
}
