package e2e

import (
	"strings"
	"testing"

	. "tenon/internal/dev/testbed"
)

func TestUpAndHealthNameWhatDoesNotWork(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	chart := p.Chart("widgets", Files{
		"crds/widget.yaml": `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.$NS.example.com},
			spec: {group: $NS.example.com, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true,
			subresources: {status: {}}, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}`,
		"templates/widget.yaml": `{apiVersion: $NS.example.com/v1, kind: Widget, metadata: {name: w}}`,
	})
	p.program(`
		app: {type: "kubernetes:helm.sh/v3:Release", properties: {name: app, namespace: $NS, chart: ` + chart + `}}
		job:
		  type: kubernetes:batch/v1:Job
		  properties:
		    metadata: {name: job}
		    spec: {backoffLimit: 0, template: {spec: {restartPolicy: Never, containers: [{name: c, image: "c:crash"}]}}}`)
	out := p.pulumiFails("up", "--continue-on-error", "--diff")
	Mentions(t, out, "these are not healthy", "Widget "+p.Name+"/w: it has no status yet")

	job := p.Object("batch/v1", "Job", "job")
	first := job.UID()
	_, rest, _ := strings.Cut(out, "For a new attempt:\n")
	printed, _, _ := strings.Cut(rest, "\n")
	p.fails("sh", "-c", printed+" --yes --skip-preview")
	Equal(t, "the printed command makes a new attempt", job.Exists() && job.UID() != first, true)

	out, code := p.fails("tenon", "health")
	Equal(t, "exit code, and the first line", []any{code, strings.Fields(out)[:3]}, []any{1, []string{"failed", "Job", p.Name + "/job"}})
	Mentions(t, out, "kubectl logs job-", "not ready  Widget", "1 failed, 1 not ready")

	p.Object(p.Name+".example.com/v1", "Widget", "w").Edit("controller", `status: {conditions: [{type: Ready, status: "True"}]}`, "status")
	Mentions(t, p.shell("kubectl get widgets."+p.Name+".example.com -o yaml | tenon health -f - --json"), `"ready": true`)
}
