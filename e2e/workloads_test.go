package e2e

import (
	"strings"
	"testing"

	. "tenon/internal/dev/testbed"
)

const readsApp = `selector: {matchLabels: {app: web}},
	template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: "web:1", envFrom: [{secretRef: {name: app}}]}]}}`

func TestRotatedDataReachesThePods(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	program := func(password string) {
		p.program(`
			app:
			  type: kubernetes:core/v1:Secret
			  properties: {metadata: {name: app}, stringData: {password: ` + password + `}}
			web:
			  type: kubernetes:apps/v1:Deployment
			  properties: {metadata: {name: web}, spec: {` + strings.ReplaceAll(readsApp, "\n", " ") + `}}
			  options: {dependsOn: ["${app}"]}`)
	}
	live := p.Object("apps/v1", "Deployment", "web")
	program("first")
	p.pulumi("up")

	program("second")
	Mentions(t, p.pulumi("preview"), "2 to update", "rolling restart")
	page, _ := p.fails("tenon", "preview")
	Mentions(t, page, "Deployment "+p.Name+"/web", "has new data")
	p.pulumi("up", "--target", "**::app")
	Equal(t, "generation", live.At("metadata generation"), int64(1))

	Mentions(t, p.pulumi("up"), "1 updated", "rolling restart")
	Equal(t, "revision", live.At("metadata annotations deployment.kubernetes.io/revision"), "2")
	p.unchanged("up", "--refresh")
}

func TestAChartsDatabaseGrowsAndRestartsOnRequest(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	chart := p.Chart("db", Files{
		"templates/secret.yaml": `{apiVersion: v1, kind: Secret, metadata: {name: app}, stringData: {password: "{{ .Values.password }}"}}`,
		"templates/set.yaml": `{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db, annotations: {tenon/restartOnChange: "true"}}, spec: {` + readsApp + `,
			volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: "{{ .Values.size }}"}}}}]}}`,
	})
	program := func(values string) {
		p.program(`
			db:
			  type: kubernetes:helm.sh/v4:Chart
			  properties: {chart: ` + chart + `, namespace: $NS, values: {` + values + `}}`)
	}
	pod, claim := p.Object("v1", "Pod", "db-0"), p.Object("v1", "PersistentVolumeClaim", "data-db-0")
	program("size: 8Gi, password: first")
	p.pulumi("up")
	uid := pod.UID()

	program("size: 20Gi, password: first")
	preview := p.pulumi("preview")
	Mentions(t, preview, "1 to update", "data-db-0 from 8Gi to 20Gi")
	Omits(t, preview, "replace")
	page, _ := p.fails("tenon", "preview")
	Mentions(t, page, "its claims grow in place")
	p.pulumi("up")
	Equal(t, "the pod and the size", []any{pod.UID(), claim.At("spec resources requests storage")}, []any{uid, "20Gi"})

	program("size: 20Gi, password: second")
	out := p.pulumi("up")
	Mentions(t, out, "2 updated", "downtime", "tenon/restartOnChange")
	Omits(t, out, "dependsOn")
	Equal(t, "it is the same pod", pod.UID() == uid, false)
	p.unchanged("up", "--refresh")
}

func TestAComponentsWorkloadsRestartWithTheirData(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.env = append(p.env, "PULUMI_EXPERIMENTAL=true")
	p.program(`file: {type: "kubernetes:yaml/v2:ConfigFile", properties: {file: app.yaml}}`)
	write := func(password string) {
		p.write("app.yaml", `{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: web}, spec: {`+readsApp+"}}\n---\n"+
			`{apiVersion: v1, kind: Secret, stringData: {password: `+password+`},
				metadata: {name: app, annotations: {config.kubernetes.io/depends-on: /namespaces/$NS/ConfigMap/first}}}`+"\n---\n"+configMap("first"))
	}
	write("first")
	p.pulumi("up")
	write("second")
	Mentions(t, p.pulumi("preview", "--save-plan", "plan.json"), "2 to update", "rolling restart")
	Omits(t, p.pulumi("up", "--plan", "plan.json"), "dependsOn")
	Equal(t, "generation", p.Object("apps/v1", "DaemonSet", "web").At("metadata generation"), int64(2))
}
