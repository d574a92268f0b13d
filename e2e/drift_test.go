package e2e

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

func TestDriftAgreesWithUp(t *testing.T) {
	t.Parallel()
	driftAgreesWithUp(t, 10)
}

// driftAgreesWithUp makes a stack of the given number of objects, and changes seven of them in every way that has another outcome.
func driftAgreesWithUp(t *testing.T, objects int) {
	p := newProject(t)
	chart := p.Chart("site", Files{"templates/page.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: page}, data: {title: Shop}}"})
	resources := []string{
		web("web:1", `pulumi.com/skipAwait: "true"`, "replicas: 2"),
		"\t\tsite: {type: 'kubernetes:helm.sh/v4:Chart', properties: {chart: " + chart + ", namespace: $NS}}",
		"\t\tdb: {type: 'kubernetes:core/v1:Secret', properties: {metadata: {name: db}, stringData: {password: hidden-first}}}",
	}
	for i := range objects - len(resources) {
		resources = append(resources, fmt.Sprintf("\t\tmap%d: {type: 'kubernetes:core/v1:ConfigMap', properties: {metadata: {name: map%[1]d}, data: {%s}}}",
			i, `mode: fast, app.conf: "listen 80\nworkers 2\nlog info\n"`))
	}
	p.program(resources...)
	p.pulumi("up")
	Equal(t, "report", strings.TrimSpace(p.tenon("drift")), fmt.Sprintf("No drift in %d objects.", objects))

	configMap := func(name string) Object { return p.Object("v1", "ConfigMap", name) }
	deployment, secret := p.Object("apps/v1", "Deployment", "web"), p.Object("v1", "Secret", "db")
	deployment.Edit("autoscaler", "spec: {replicas: 4}", "scale")
	p.Kubectl("set", "image", "deploy/web", "web=web:fix")
	p.Kubectl("set", "env", "deploy/web", "DEBUG=1")
	p.Kubectl("label", "configmap/map0", "team=ops")
	secret.Edit("kubectl-edit", "stringData: {password: hidden-second}")
	configMap("page").Edit("kubectl-edit", `data: {title: "Sale\e[2J\u009b2J"}`)
	configMap("map1").Edit("kubectl-edit", `data: {app.conf: "listen 80\nworkers 8\nlog info\n"}`)
	configMap("map2").Edit("stranger", "data: {mode: slow}")
	configMap("map3").Delete()

	state, requests := p.export(), len(p.Requests())
	text, code := p.fails("tenon", "drift")
	t.Log("\n" + text)
	Equal(t, "exit code", code, 1)
	Mentions(t, text, fmt.Sprintf("Drift in 7 of %d objects.", objects), "- workers 2", "+ workers 8")
	Omits(t, text, "hidden", "aGlkZGVu", "\x1b", "\u009b")
	if lines := strings.Count(text, "\n"); lines > 24 {
		t.Errorf("the report has %d lines, which is more than a screen", lines)
	}
	Equal(t, "verbs in the audit log", slices.Compact(p.Requests()[requests:]), []string{"get"})
	Equal(t, "state", p.export(), state)
	p.write("stack.json", p.pulumi("stack", "export", "--show-secrets"))
	markdown, _ := p.fails("tenon", "drift", "-f", "stack.json", "-o", "markdown")
	Mentions(t, markdown, "**restore** `data.title`", "```diff")
	incomplete, code := p.fails("tenon", "drift", "-f", "stack.json", "--kubeconfig", p.Unreachable())
	Equal(t, "exit code with no cluster", code, 2)
	Mentions(t, incomplete, fmt.Sprintf("%d objects could not be read", objects))

	actions := func(args ...string) map[string]string {
		out, _ := p.fails("tenon", append(args, "-o", "json")...)
		Omits(t, out, "hidden", "aGlkZGVu", "\x1b", "\u009b")
		var report doc.Object
		Must(t, json.Unmarshal([]byte(out), &report))
		found := map[string]string{}
		for _, o := range doc.List(report, "objects") {
			_, name, _ := strings.Cut(doc.String(o, "object"), "/")
			if event := doc.Map(o, "event"); event != nil {
				found[name] = doc.String(event, "action")
			}
			for _, f := range doc.List(o, "fields") {
				found[name+" "+doc.String(f, "path")] = doc.String(f, "action")
			}
		}
		return found
	}
	const container = "web spec.template.spec.containers[name=web]"
	foretold := actions("drift", "-f", "stack.json")
	Equal(t, "actions", foretold, map[string]string{
		"web spec.replicas": "yield", container + ".image": "restore", container + ".env[name=DEBUG].value": "leave",
		"db data.password": "restore", "page data.title": "restore", "map0 metadata.labels.team": "leave",
		"map1 data[app.conf]": "restore", "map2 data.mode": "conflict", "map3": "restore",
	})

	out := p.pulumiFails("up", "--refresh", "--continue-on-error")
	Mentions(t, out, "another manager owns a field", "data.mode", "stranger", "1 created", "4 updated")
	Equal(t, "live values", []any{
		deployment.At("spec replicas"), deployment.At(podSpec + "containers web image"), deployment.At(podSpec + "containers web env DEBUG value"),
		secret.At("data password"), configMap("page").At("data title"), configMap("map0").At("metadata labels team"),
		configMap("map1").At("data app.conf"), configMap("map2").At("data mode"), configMap("map3").Exists(),
	}, []any{int64(4), "web:1", "1", "aGlkZGVuLWZpcnN0", "Shop", "ops", "listen 80\nworkers 2\nlog info\n", "slow", true})
	for key, action := range foretold {
		if action == "restore" {
			delete(foretold, key)
		}
	}
	Equal(t, "what remains", actions("drift"), foretold)
}
