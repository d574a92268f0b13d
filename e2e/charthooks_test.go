package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

var hookEvents = []string{"pre-install", "post-install", "pre-upgrade", "post-upgrade", "pre-delete", "post-delete"}

// A hooked is a project with a chart that has a hook for each event. Each leaves a ConfigMap with a random name.
type hooked struct {
	*project
	folder string
	seen   map[string]bool
}

func newHooked(t *testing.T, more Files) *hooked {
	t.Parallel()
	p := &hooked{project: newProject(t), seen: map[string]bool{}}
	text := ""
	for _, event := range append(hookEvents, "test") {
		text += fmt.Sprintf(`{apiVersion: v1, kind: ConfigMap, metadata: {name: "%s-{{ randAlpha 8 | lower }}", annotations: {helm.sh/hook: %s}},
			data: {upgrade: "{{ .Release.IsUpgrade }}"}}`+"\n---\n", event, event)
	}
	p.folder = greetingChart(p.project, Files{"templates/hooks.yaml": strings.ReplaceAll(text, "\t", " ")})
	p.Write(p.folder, more)
	p.setHooks("true")
	return p
}

func (p *hooked) setHooks(value string) { p.env = append(p.env, "TENON_HELM_HOOKS="+value) }

// chart declares the Chart. values and options are entries for those two maps.
func (p *hooked) chart(name, values, options string) string {
	return fmt.Sprintf(`%s: {type: "kubernetes:helm.sh/v4:Chart", properties: {chart: %q, name: app, namespace: $NS, values: {%s}}, options: {%s}}`,
		name, p.folder, values, options)
}

// ran checks which events' hooks have run since it was last called.
func (p *hooked) ran(want ...string) {
	p.T.Helper()
	var events []string
	for _, obj := range p.List("v1", "ConfigMap") {
		uid, event := doc.String(obj, "metadata", "uid"), doc.String(obj, "metadata", "annotations", "helm.sh/hook")
		if (slices.Contains(hookEvents, event) || event == "test") && !p.seen[uid] {
			p.seen[uid], events = true, append(events, event)
			Equal(p.T, event+" sees an upgrade", doc.String(obj, "data", "upgrade"), fmt.Sprint(strings.HasSuffix(event, "upgrade")))
		}
	}
	slices.SortFunc(events, func(a, b string) int { return slices.Index(hookEvents, a) - slices.Index(hookEvents, b) })
	Equal(p.T, "hooks that ran", events, want)
}

// gateJob is a hook that fails while the value named after its stage is crash.
func gateJob(stage string) string {
	return strings.NewReplacer("c:1", `c:{{ .Values.`+stage+` | default 1 }}`, "spec: {template", "spec: {backoffLimit: 0, template").
		Replace(hookJob(stage+"-gate", stage+"-install,"+stage+"-upgrade,"+stage+"-delete"))
}

func TestAChartsHooksRunOnceForEachChange(t *testing.T) {
	p := newHooked(t, Files{"templates/gate.yaml": gateJob("pre")})
	app := p.Object("v1", "ConfigMap", "app")
	p.program(p.chart("app", "", ""))
	p.env = append(p.env, "PULUMI_EXPERIMENTAL=true")
	Mentions(t, p.pulumi("preview", "--save-plan", "plan.json"), "these pre-install hooks will run: Job pre-gate, ConfigMap pre-install-xxxxxxxx", "these post-install hooks")
	p.ran()
	p.pulumi("up", "--plan", "plan.json")
	p.ran("pre-install", "post-install")
	Equal(t, "listed resources", len(doc.List(p.stored("app"), "outputs", "resources")), 1)
	p.unchanged("up", "--refresh")
	p.ran()

	p.program(p.chart("app", "greeting: hi, pre: crash", ""))
	Mentions(t, p.pulumiFails("up", "--continue-on-error"), "pre-upgrade hook Job pre-gate failed", "simulated crash", "kubectl logs pre-gate-")
	p.ran()
	Equal(t, "greeting", app.At("data greeting"), any("hello"))

	p.program(p.chart("app", "greeting: hi", ""))
	p.pulumi("up")
	p.ran("pre-upgrade", "post-upgrade")
	p.pulumi("destroy")
	p.ran("pre-delete", "post-delete")
}
