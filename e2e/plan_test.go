package e2e

import (
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

func TestASavedPlanAppliesToComponents(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.env = append(p.env, "PULUMI_EXPERIMENTAL=true")
	p.program(`
		file: {type: "kubernetes:yaml/v2:ConfigFile", properties: {file: app.yaml}, options: {customTimeouts: {create: 7m}}}
		release: {type: "kubernetes:helm.sh/v3:Release", properties: {chart: "` + p.Chart("empty", nil) + `"}}
		chart: {type: "kubernetes:helm.sh/v4:Chart", properties: {chart: "` + p.Chart("noted", Files{"templates/NOTES.txt": "{{ now }}", "templates/b.yaml": configMap("b")}) + `"}}`)
	const service = "---\n{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}"
	for _, objects := range []string{
		configMap("a"),
		configMap("a") + service, // one child is new, and one is unchanged
		"{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {key: new}}\n" + service, // one is replaced
	} {
		p.write("app.yaml", objects)
		p.pulumi("preview", "--save-plan", "plan.json")
		p.pulumi("up", "--plan", "plan.json")
	}
	Equal(t, "data", p.Object("v1", "ConfigMap", "a").At("data key"), "new")
	Equal(t, "a child's timeout", doc.Int(p.stored(p.Expand("file:$NS/web")), "customTimeouts", "create"), int64(420))
}
