package e2e

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"tenon/internal/dev/rig"
	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

// inline returns a command that runs a program under the Automation API, with the default workspace, on a new machine:
// its home and its cache are empty. args are those of testdata/inline.js.
func (p *project) inline(program string, args ...string) *exec.Cmd {
	script, err := filepath.Abs("testdata/inline.js")
	Must(p.T, err)
	cmd := p.command(node.Binary, append([]string{script, "inline"}, args...)...)
	home := p.T.TempDir()
	cmd.Dir = home
	cmd.Env = append(cmd.Env, "HOME="+home, "PULUMI_HOME="+home, "XDG_CACHE_HOME="+home, "TENON_CACHE_DIR="+home, "PROGRAM="+p.Expand(program),
		fmt.Sprintf(`PROJECT={"name": %q, "runtime": "nodejs", "plugins": {"providers": [{"name": "kubernetes", "path": %q}]}}`, p.Name, filepath.Join(p.dir, ".tenon", "bin")))
	return cmd
}

func (p *project) runInline(program string, args ...string) string {
	p.T.Helper()
	out, err := rig.Output(p.inline(program, args...))
	Must(p.T, err)
	return out
}

func TestAnInlineProgramsKilledCreatesAreResumed(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	program := func(image string) string {
		return `for (const [name, metadata] of [["fixed", {name: "fixed"}], ["auto", {}]]) new k8s.apps.v1.Deployment(name, {metadata, spec: {
			selector: {matchLabels: {app: name}}, template: {metadata: {labels: {app: name}}, spec: {containers: [{name, image: "` + image + `"}]}}}});`
	}
	uids := func() []string {
		return strings.Fields(p.Kubectl("get", "deployments", "--output=jsonpath={.items[*].metadata.uid}"))
	}
	p.interruptCommand(p.inline(program("web:slow-600s"), "up"), killEngine, func(string) bool { return len(uids()) == 2 })
	p.runInline("", "cancel")
	before := uids()
	p.runInline(program("web:1"), "up")
	Equal(t, "objects", uids(), before)

	p.runInline(program("web:1"), "up", "**::auto")
	after := uids()
	Equal(t, "objects, and whether each is the same", []any{len(after), after[0] == before[0], after[1] == before[1]}, []any{2, false, true})
	p.runInline("", "destroy")
	Equal(t, "objects that are left", len(uids()), 0)
}

func TestAnInlineProgramsChartHasItsHooksAndItsRenewals(t *testing.T) {
	p := newHooked(t, Files{
		"templates/tls.yaml":   `{apiVersion: v1, kind: Secret, metadata: {name: tls}, stringData: {cert: {{ (genCA "ca" 900).Cert | quote }} }}`,
		"templates/label.yaml": `{apiVersion: v1, kind: ServiceAccount, metadata: {name: labelled, labels: {a: "{{ .Values.label }}"}}}`,
	})
	p.env = append(p.env, "TENON_HELM_KEEP_GENERATED=true")
	program := func(label string) string {
		return fmt.Sprintf(`new k8s.helm.v4.Chart("app", {chart: %q, namespace: "$NS", values: {label: %q}});`, p.folder, label)
	}
	out, _ := p.inline(program("not valid"), "up").CombinedOutput()
	Mentions(t, string(out), "Invalid value")
	p.ran("pre-install")
	p.runInline(program("valid"), "up")
	p.ran("post-install")

	tls := p.Object("v1", "Secret", "tls")
	first := tls.At("data cert")
	p.runInline(program("valid"), "up", "**::app:generated/certificates")
	Equal(t, "the certificate is the same", tls.At("data cert") == first, false)
	p.ran("pre-upgrade", "post-upgrade")
	p.runInline("", "destroy")
	p.ran("pre-delete", "post-delete")
}

func TestAClaimThatMovedToAnotherStackSurvivesTheFirst(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.program(`data: {type: "kubernetes:core/v1:PersistentVolumeClaim", properties: {metadata: {name: data, annotations: {pulumi.com/skipAwait: "true"}}, ` +
		`spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}`)
	p.pulumi("up")
	claim, urn := p.Object("v1", "PersistentVolumeClaim", "data"), doc.String(p.stored("data"), "urn")
	uid := claim.UID()
	p.pulumi("stack", "init", "other", "--no-select", "--secrets-provider", SecretsProvider)
	p.pulumi("state", "move", "--yes", "--dest", "other", urn)
	Mentions(t, p.pulumiFails("up"), "already exists")
	p.program(`unrelated: {type: "kubernetes:core/v1:ConfigMap"}`)
	p.pulumi("up")
	Equal(t, "UID and deletion", []any{claim.UID(), claim.At("metadata deletionTimestamp")}, []any{uid, nil})
}
