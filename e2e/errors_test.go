package e2e

import (
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

func settings(value string) string {
	return `
		settings:
		  type: kubernetes:core/v1:ConfigMap
		  properties: {metadata: {name: settings}, data: {key: ` + value + `}}`
}

// established is a project with one ConfigMap, and a check that nothing has happened to it since.
func established(t *testing.T) (p *project, intact func()) {
	t.Parallel()
	p = newProject(t)
	p.program(settings("one"))
	p.pulumi("up")
	live := p.Object("v1", "ConfigMap", "settings")
	before, stored := live.Get(), p.stored("settings")
	return p, func() {
		t.Helper()
		Equal(t, "the object", live.Get(), before)
		Equal(t, "its outputs", p.stored("settings")["outputs"], stored["outputs"])
		Equal(t, "its inputs", p.stored("settings")["inputs"], stored["inputs"])
	}
}

func TestAnInvalidValueIsRefusedAndNothingIsLost(t *testing.T) {
	p, intact := established(t)
	p.program(`settings: {type: "kubernetes:core/v1:ConfigMap", properties: {metadata: {name: settings}, data: {"no spaces": x}}}`)
	for _, command := range []string{"preview", "up"} {
		Mentions(t, p.pulumiFails(command), "ConfigMap "+p.Name+"/settings", "data[no spaces]", "Invalid value")
	}
	intact()
}

func TestUnknownFieldsAndKindsAreNamed(t *testing.T) {
	t.Parallel()
	// The YAML host would catch these by itself, so they come from TypeScript.
	p := fromExample(t, "coredns-typescript")
	program := func(resource string) {
		p.write("index.ts", `import * as k8s from "@pulumi/kubernetes";
			new k8s.core.v1.ServiceAccount("kept", { metadata: { name: "kept" } });`+resource)
	}
	program("")
	p.pulumi("up")

	program(`new k8s.core.v1.Service("typo", { metadata: { name: "typo" }, spec: { portz: [] } } as any);`)
	for _, command := range []string{"preview", "up"} {
		Mentions(t, p.pulumiFails(command), "Service "+p.Name+"/typo", ".spec.portz: field not declared in schema")
	}

	program(`new k8s.apiextensions.CustomResource("typo", { apiVersion: "nowhere.example.com/v1", kind: "Gizmo", metadata: { name: "typo" } },
		{ customTimeouts: { create: "1s" } });`)
	const cause = "does not serve kind Gizmo in nowhere.example.com/v1"
	Mentions(t, p.pulumi("preview"), "warning", cause)
	Mentions(t, p.pulumiFails("up"), cause, "CustomResourceDefinition")

	program(`new k8s.batch.v1beta1.CronJob("typo", { metadata: { name: "typo" } });`)
	Mentions(t, p.pulumiFails("preview"), "does not serve kind CronJob in batch/v1beta1: use batch/v1")

	Equal(t, "the failed resource in the state", p.stored("typo"), doc.Object(nil))
	Equal(t, "the earlier one's ID", p.stored("kept")["id"], p.Name+"/kept")
}

func TestAPatchNeverCreatesItsTarget(t *testing.T) {
	p, intact := established(t)
	p.program(settings("one"), `
		patch:
		  type: kubernetes:core/v1:ConfigMapPatch
		  properties: {metadata: {name: absent}, data: {key: value}}
		  options: {customTimeouts: {create: 1s}}`)
	const cause = "the object to patch does not exist"
	Mentions(t, p.pulumi("preview"), "warning", cause)
	Mentions(t, p.pulumiFails("up"), "ConfigMap "+p.Name+"/absent", cause)
	Equal(t, "the target exists", p.Object("v1", "ConfigMap", "absent").Exists(), false)
	Equal(t, "the Patch in the state", p.stored("patch"), doc.Object(nil))
	intact()
}

func TestAnUnreachableClusterLosesNothing(t *testing.T) {
	p, intact := established(t)
	p.env = append(p.env, "KUBECONFIG="+p.Unreachable())
	p.pulumi("preview", "--expect-no-changes")
	p.program(settings("two"))
	Mentions(t, p.pulumi("preview"), `"one" => "two"`, "unreachable")
	for _, command := range []string{"up", "refresh", "destroy"} {
		Mentions(t, p.pulumiFails(command), "ConfigMap "+p.Name+"/settings", "the cluster at https://127.0.0.1:1 is unreachable", "kubeconfig")
	}
	intact()

	p.env = append(p.env, "PULUMI_K8S_DELETE_UNREACHABLE=true")
	p.pulumi("destroy")
	Equal(t, "the resource in the state, once the user opts in", p.stored("settings"), doc.Object(nil))
}

func TestARefusedPermissionLosesNothing(t *testing.T) {
	p, intact := established(t)
	p.env = append(p.env, "KUBECONFIG="+p.Account("get"))
	p.program(settings("two"))
	Mentions(t, p.pulumi("preview"), `"one" => "two"`)
	Mentions(t, p.pulumiFails("up"), "permission refused", `User "get" cannot patch resource "configmaps"`, "Role")
	Mentions(t, p.pulumiFails("destroy"), "permission refused", "cannot delete")

	p.env = append(p.env, "KUBECONFIG="+p.Account("list"))
	Mentions(t, p.pulumiFails("refresh"), "permission refused", "cannot get")
	intact()
}

func TestARenameFailsBeforeAnythingIsDeleted(t *testing.T) {
	p, intact := established(t)
	const renamed = `renamed: {type: "kubernetes:core/v1:ConfigMap", properties: {metadata: {name: settings}, data: {key: one}}`
	p.program(renamed + "}")
	out := p.pulumiFails("up")
	Mentions(t, out, "already exists, and this stack made it")
	Mentions(t, p.askDoctor(out, "ConfigMap"), `"settings"`, `aliases: [{name: "settings"}]`)
	intact()

	t.Log("with adoption on, the object is handed over")
	live := p.Object("v1", "ConfigMap", "settings")
	uid := live.UID()
	p.pulumi("config", "set", "kubernetes:upsertExistingObjects", "true")
	p.pulumi("preview")
	Mentions(t, p.pulumi("up"), "has adopted the object")
	Equal(t, "UID", live.UID(), uid)
	Equal(t, "owners", live.Owners("data"), []string{p.manager("renamed")})
	p.quiet(live)
	p.pulumi("destroy")
	Equal(t, "exists", live.Exists(), false)
}
