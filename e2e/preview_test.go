package e2e

import (
	"errors"
	"os/exec"
	"slices"
	"strings"
	"testing"

	. "tenon/internal/dev/testbed"
)

// page runs tenon preview, checks its exit code, and returns its standard output.
func (p *project) page(code int, args ...string) string {
	p.T.Helper()
	cmd := p.command("tenon", append([]string{"preview"}, args...)...)
	out, err := cmd.Output()
	exit, failed := errors.AsType[*exec.ExitError](err)
	if !failed {
		Must(p.T, err)
		exit = &exec.ExitError{}
	}
	if cmd.ProcessState.ExitCode() != code {
		p.T.Fatalf("tenon preview %v has the exit code %d, not %d:\n%s%s", args, cmd.ProcessState.ExitCode(), code, out, exit.Stderr)
	}
	p.T.Logf("tenon preview %v:\n%s", args, out)
	return strings.ReplaceAll(string(out), p.Name, "NS")
}

func TestPreviewShowsWhatAReleaseHidesAndWhatAMoveDoes(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	chart := p.Chart("site", Files{
		"templates/page.yaml":   `{apiVersion: v1, kind: ConfigMap, metadata: {name: page}, data: {flags: "--version={{ .Values.v }} {{ repeat 30 "--same " }}--safe={{ eq .Values.v "one" }}"}}`,
		"templates/secret.yaml": `{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {password: "hidden-{{ .Values.v }}"}}`,
		"templates/admin.yaml": `{{ if ne .Values.v "one" }}
			{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: helper}, roleRef: {kind: ClusterRole, name: cluster-admin}, subjects: [{kind: ServiceAccount, name: default}]}
			{{ end }}`,
	})
	declare := func(kind, v string) {
		p.program("site-" + kind[3:] + ": {type: 'kubernetes:helm.sh/" + kind + "', properties: {name: site, chart: " + chart + ", namespace: $NS, values: {v: " + v + "}}}")
	}
	declare("v3:Release", "one")
	p.pulumi("up")
	Equal(t, "the page for the same program", p.page(0), "No change.\n")

	declare("v3:Release", "two")
	page := p.page(1)
	Mentions(t, page, "+ RoleBinding NS/helper", "grants ClusterRole cluster-admin to ServiceAccount default", "--safe=false", "stringData.password: [secret] => [secret]")
	Omits(t, page, "hidden", "aGlkZGVu")

	t.Log("a move that is not allowed fails once, and the command that it prints lets it go on")
	declare("v4:Chart", "three")
	const allow = "pulumi config set kubernetes:upsertExistingObjects true"
	Equal(t, "times that pulumi gives the command", strings.Count(p.pulumiFails("preview"), allow), 1)
	Equal(t, "times that the page gives it", strings.Count(p.page(2), allow), 1)
	p.shell(allow)
	page = p.page(1, "-o", "markdown")
	Mentions(t, page, "2 objects adopted", "~ Secret NS/login data.password: [secret] => [secret]", "- Release NS/site")
	Omits(t, page, "- ConfigMap", "- Secret", "+ ConfigMap", "hidden", "aGlkZGVu")

	t.Log("so does the move back")
	p.pulumi("up")
	p.pulumi("config", "rm", "kubernetes:upsertExistingObjects")
	declare("v3:Release", "three")
	Equal(t, "times that pulumi gives the command", strings.Count(p.pulumiFails("preview"), allow), 1)
}

func TestPreviewOfADestroyShowsEachOutcomeFirst(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	shared, theirs := p.Object("v1", "ConfigMap", "shared"), p.Object("v1", "ConfigMap", "theirs").In(p.Name+"-shop")
	shared.Apply("installer", "data: {mode: slow}")
	p.program(`
		shop: {type: 'kubernetes:core/v1:Namespace', properties: {metadata: {name: $NS-shop}}}
		disk:
		  type: kubernetes:core/v1:PersistentVolumeClaim
		  properties:
		    metadata: {name: disk, annotations: {pulumi.com/skipAwait: "true"}}
		    spec: {accessModes: [ReadWriteOnce], storageClassName: none, resources: {requests: {storage: 1Gi}}}
		kept: {type: 'kubernetes:core/v1:ConfigMap', properties: {metadata: {name: kept}}, options: {retainOnDelete: true}}
		tuning:
		  type: kubernetes:core/v1:ConfigMapPatch
		  properties: {metadata: {name: shared, annotations: {pulumi.com/patchForce: "true"}}, data: {mode: fast}}
		more:
		  type: kubernetes:core/v1:ConfigMapPatch
		  properties: {metadata: {name: shared, annotations: {pulumi.com/patchForce: "true"}}, data: {mode: faster}}
		  options: {dependsOn: ["${tuning}"]}`)
	p.pulumi("up")
	theirs.Apply("argocd-controller", "data: {a: b}")

	state, writes := p.export(), shared.Writes()
	page := p.page(3, "--destroy")
	Mentions(t, page, "PersistentVolumeClaim NS/disk: its volume", "Namespace NS-shop is not deleted", "ConfigMap NS-shop/theirs", "tenon/deleteGuard=false",
		`~ ConfigMap NS/shared data.mode: "faster" => "slow"`, "ConfigMap NS/kept: it is not deleted, because of retainOnDelete")
	Omits(t, page, "has not used Tenon")
	order := []int{strings.Index(page, "Data that will be lost"), strings.Index(page, "Refusals"), strings.Index(page, "Changes")}
	Equal(t, "the worst comes first", order[0] == 0 && slices.IsSorted(order), true)
	Mentions(t, p.page(2, "--destroy", "--preview-only=false", "--yes"), "only previews")
	Equal(t, "state", p.export(), state)
	Equal(t, "writes", shared.Writes(), writes)

	p.program("broken: {type: 'kubernetes:core/v1:ConfigMap', properties: {data: {a: '${missing}'}}}")
	page = p.page(2, "-o", "json")
	Mentions(t, page, `"verdict": "failed"`, "missing")
}
