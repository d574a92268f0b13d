package kinds_test

import (
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"tenon/internal/dev/fieldtest"
	. "tenon/internal/dev/testbed"
	"tenon/internal/kube/field"
	"tenon/internal/kube/kinds"
)

func TestAKindHasOneNameInAllItsGroups(t *testing.T) {
	for name, groups := range map[string][]string{
		"Deployment.extensions": {"apps", "extensions"},
		"Deployment.apps":       {"apps", "extensions"},
		"Ingress.extensions":    {"networking.k8s.io", "extensions"},
		"Event.events.k8s.io":   {"", "events.k8s.io"},
		"Ingress.example.com":   {"example.com"},
	} {
		kind := schema.ParseGroupKind(name)
		Equal(t, name, kinds.Groups(kind), groups)
		Equal(t, name, kinds.Canonical(kind), schema.GroupKind{Group: groups[0], Kind: kind.Kind})
	}
}

func TestOnlyKubernetesOwnKindsHaveFacts(t *testing.T) {
	for name, want := range map[string]struct {
		BuiltIn, ClusterScoped bool
		Readiness              kinds.Readiness
	}{
		"Namespace":                             {true, true, kinds.NamespaceActive},
		"Deployment.extensions":                 {true, false, kinds.DeploymentRolledOut},
		"ClusterRole.rbac.authorization.k8s.io": {BuiltIn: true, ClusterScoped: true},
		"Lease.coordination.k8s.io":             {BuiltIn: true},
		"Node.example.com":                      {},
		"Gateway.gateway.networking.k8s.io":     {},
	} {
		kind, have := schema.ParseGroupKind(name), want
		have.BuiltIn, have.ClusterScoped, have.Readiness = kinds.BuiltIn(kind.Group), kinds.Of(kind).ClusterScoped, kinds.Of(kind).Readiness
		Equal(t, name, have, want)
	}
}

func TestWhichFieldsAreImmutable(t *testing.T) {
	for _, c := range []struct{ apiVersion, kind, immutable, mutable string }{
		{"apps/v1", "Deployment", "spec: {selector: {matchLabels: {a: b}}}", "spec: {replicas: 1, template: {metadata: {labels: {a: b}}}}"},
		{"apps/v1", "StatefulSet", "spec: {serviceName: s, podManagementPolicy: Parallel}", "spec: {replicas: 1}"},
		{"batch/v1", "Job", "spec: {completions: 1, template: {spec: {restartPolicy: Never}}}", "spec: {parallelism: 1, suspend: true}"},
		{"v1", "Pod", "spec: {nodeName: node, hostPID: true}", "metadata: {labels: {a: b}}, spec: {activeDeadlineSeconds: 1}"},
		{"v1", "PersistentVolumeClaim", "spec: {storageClassName: s}", "spec: {resources: {requests: {storage: 1Gi}}}"},
		{"v1", "Secret", "type: Opaque", "data: {a: eA==}"},
		{"v1", "Service", "spec: {clusterIP: None}", "spec: {selector: {a: b}}"},
	} {
		kind := fieldtest.BuiltIn(t, c.apiVersion, c.kind)
		for body, want := range map[string]bool{c.immutable: true, c.mutable: false} {
			for leaf := range kind.Shape.Tree(Parse(t, "{"+body+"}")).Leaves() {
				listed := slices.ContainsFunc(kinds.Of(kind.GVK.GroupKind()).Immutable, func(p field.Pattern) bool { return p.Covers(leaf) })
				Equal(t, c.kind+" "+field.Spell(leaf.Path), listed, want)
			}
		}
	}
}

func TestEveryKindYieldsToTheScaleSubresource(t *testing.T) {
	for name := range strings.FieldsSeq("Deployment.apps Secret Widget.example.com") {
		yields := kinds.YieldsOf(schema.ParseGroupKind(name))
		Equal(t, name, slices.ContainsFunc(yields, func(y kinds.Yield) bool { return y.Subresource == "scale" }), true)
	}
}
