package e2e

import (
	"testing"

	. "tenon/internal/dev/testbed"
)

func TestAReplacedProviderNeverDeletesWhatItsSuccessorHolds(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	program := func(kubeconfig, settings string) {
		p.program(`
			cluster: {type: "pulumi:providers:kubernetes", properties: {kubeconfig: ` + kubeconfig + `, ` + settings + `}}
			space: {type: "kubernetes:core/v1:Namespace", properties: {metadata: {name: $NS-own}}, options: {provider: "${cluster}"}}`)
	}
	space := p.Object("v1", "Namespace", "$NS-own")
	program(p.Kubeconfig(nil), "")
	p.pulumi("up")
	uid, sameCluster := space.UID(), p.Proxy().Kubeconfig(nil)

	program(sameCluster, "")
	Mentions(t, p.pulumiFails("up"), "Nothing was deleted", "clusterIdentifier")
	program(sameCluster, "upsertExistingObjects: true")
	p.pulumi("up")
	Equal(t, "UID and phase", []any{space.UID(), space.At("status phase")}, []any{uid, "Active"})
}

func TestAFirstPreviewNeedsNothingThatTheRunWouldMake(t *testing.T) {
	t.Parallel()
	p := newTypeScript(t)
	p.write("empty", "")
	chart := greetingChart(p, nil)
	p.script(`
		const space = new k8s.core.v1.Namespace("space");
		const inside = new k8s.Provider("inside", {namespace: space.metadata.name});
		new k8s.core.v1.ConfigMap("settings", {}, {provider: inside});
		new k8s.helm.v3.Release("release", {chart: "` + chart + `"}, {provider: inside});
		new k8s.helm.v4.Chart("early", {chart: "` + chart + `"}, {provider: new k8s.Provider("empty", {kubeconfig: "empty"})});
		const unknown = new k8s.core.v1.Pod("pod", {spec: {containers: [{name: "c", image: "c:1"}]}}).status.podIP;
		const later = new k8s.Provider("later", {kubeconfig: unknown});
		new k8s.core.v1.ConfigMap("later", {}, {provider: later});
		new k8s.helm.v4.Chart("later", {chart: "` + chart + `"}, {provider: later});
		new k8s.helm.v3.Chart("old", {path: "` + chart + `", values: {greeting: unknown}});`)
	Mentions(t, p.pulumi("preview"), "to create", "early:default/early", "no cluster is configured", "[Can't preview]")
}

func TestSettingsFromTheEnvironmentAndStrictMode(t *testing.T) {
	t.Parallel()
	p := newTypeScript(t)
	p.env = append(p.env, "PULUMI_K8S_AWAIT_ALL=true", "PULUMI_K8S_ENABLE_SERVER_SIDE_APPLY=false", "PULUMI_KUBERNETES_MANAGED_BY_LABEL=mine")
	p.script(`new k8s.apps.v1.ReplicaSet("set", {metadata: {name: "set"}, spec: {selector: {matchLabels: {a: "b"}},
		template: {metadata: {labels: {a: "b"}}, spec: {containers: [{name: "c", image: "c:slow-1s"}]}}}});`)
	p.pulumi("up")
	set := p.Object("apps/v1", "ReplicaSet", "set")
	Equal(t, "label, and replicas when it was done", []any{set.At("metadata labels app.kubernetes.io/managed-by"), Find(p.stored("set"), "outputs status readyReplicas")},
		[]any{"mine", int64(1)})
	p.pulumi("config", "set", "kubernetes:strictMode", "true")
	Mentions(t, p.pulumiFails("preview"), "forbids the default provider")
}
