//go:build peer

package e2e

import (
	"os"
	"path/filepath"
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

// With TENON_PEER naming the first release's provider, this tests that one too.
func TestDifferentialOnLeanState(t *testing.T) {
	p := newTypeScript(t)
	p.script(`
		const group = pulumi.getStack() + ".example.com", named = (name: string) => ({name});
		const pods = (app: string, restartPolicy = "Always") =>
			({metadata: {labels: {app}}, spec: {restartPolicy, containers: [{name: "c", image: "c:1", env: [{name: "A", value: "a"}]}]}});
		const workload = (app: string) => ({selector: {matchLabels: {app}}, template: pods(app)});
		const crd = new k8s.apiextensions.v1.CustomResourceDefinition("crd", {metadata: named("widgets." + group), spec: {
			group, scope: "Namespaced", names: {kind: "Widget", plural: "widgets"},
			versions: [{name: "v1", served: true, storage: true, schema: {openAPIV3Schema: {type: "object", x_kubernetes_preserve_unknown_fields: true}}}]}});
		new k8s.apiextensions.CustomResource("widget", {apiVersion: group + "/v1", kind: "Widget", metadata: named("widget"),
			spec: {size: 1, parts: [{a: 1}], colours: {b: "c"}}}, {dependsOn: crd, ignoreChanges: ["spec.colours"]});
		new k8s.apps.v1.Deployment("web", {metadata: named("web"), spec: workload("web")}, {ignoreChanges: ["spec.template.spec.containers[0].image"]});
		new k8s.apps.v1.Deployment("orphaning", {spec: workload("orphaning"),
			metadata: {name: "orphaning", annotations: {"pulumi.com/deletionPropagationPolicy": "orphan"}}});
		new k8s.apps.v1.StatefulSet("db", {metadata: named("db"), spec: {...workload("db"), serviceName: "db"}});
		new k8s.apps.v1.DaemonSet("agent", {metadata: named("agent"), spec: workload("agent")});
		new k8s.batch.v1.CronJob("nightly", {metadata: named("nightly"),
			spec: {schedule: "0 0 1 1 *", jobTemplate: {spec: {template: pods("nightly", "Never")}}}});`)
	objects := map[string]Object{
		"crd": p.Object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "widgets."+p.Name+".example.com"), "widget": p.Object(p.Name+".example.com/v1", "Widget", "widget"),
		"web": p.Object("apps/v1", "Deployment", "web"), "orphaning": p.Object("apps/v1", "Deployment", "orphaning"),
		"db": p.Object("apps/v1", "StatefulSet", "db"), "agent": p.Object("apps/v1", "DaemonSet", "agent"), "nightly": p.Object("batch/v1", "CronJob", "nightly"),
	}
	live := func() doc.Object {
		all := doc.Object{}
		for name, o := range objects {
			obj := o.Get()
			all[name] = []any{doc.At(obj, "metadata", "uid"), obj["spec"]}
		}
		return all
	}
	use := func(provider string) {
		link := filepath.Join(p.dir, ".tenon", "bin", "pulumi-resource-kubernetes")
		Must(t, os.Remove(link))
		Must(t, os.Symlink(provider, link))
	}
	tenon, off := filepath.Join(bin, "pulumi-resource-kubernetes"), p.env
	p.env = append(p.env, "TENON_LEAN_STATE=true")
	p.pulumi("up")
	p.unchanged("refresh")
	lean, before := p.export(), live()
	for name := range objects {
		Equal(t, name+" is lean", Find(named(lean, name), "outputs __tenon lean"), true)
	}
	p.pulumi("stack", "export", "--file=lean.json")

	t.Log("doctor and drift read it")
	p.tenon("doctor")
	Mentions(t, p.tenon("drift"), "No drift in 7 objects")
	p.Kubectl("set", "image", "daemonset/agent", "c=c:2")
	report, _ := p.fails("tenon", "drift")
	Mentions(t, report, "Drift in 1 of 7 objects", "c:2")
	p.pulumi("up", "--refresh")
	Equal(t, "the objects", live(), before)

	t.Log("once a refresh has made the state whole, the other provider shows no change")
	p.env = off
	p.unchanged("refresh")
	use(peer)
	p.unchanged("preview")

	for _, first := range []string{"preview", "refresh"} {
		t.Log("on lean state it changes no object, after a " + first)
		p.pulumi("stack", "import", "--file=lean.json")
		use(peer)
		p.pulumi(first)
		Omits(t, p.pulumi("up"), "replace")
		Equal(t, "the objects", live(), before)
		use(tenon)
		p.pulumi("up")
		Equal(t, "the objects under Tenon again", live(), before)
	}

	t.Log("its delete follows the annotations")
	p.pulumi("stack", "import", "--file=lean.json")
	use(peer)
	p.pulumi("destroy")
	Mentions(t, p.Kubectl("get", "replicasets"), "orphaning")
}
