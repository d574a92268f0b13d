package component

import (
	"maps"
	"slices"
	"strings"
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/kube/manifest"
)

func TestOnlyALargePassiveObjectThatNothingUsesIsCreatedLate(t *testing.T) {
	member := func(text string, needs ...int) manifest.Member {
		return manifest.Member{Document: manifest.Document{Object: Parse(t, text)}, Needs: needs}
	}
	configMap := func(name string, size int) manifest.Member {
		return member("{apiVersion: v1, kind: ConfigMap, metadata: {name: " + name + "}, data: {text: " + strings.Repeat("x", size) + "}}")
	}
	custom := func(apiVersion, kind string) manifest.Member {
		return member("{apiVersion: " + apiVersion + ", kind: " + kind + ", metadata: {name: own}, spec: {name: own, text: " + strings.Repeat("x", 2*bulkySize) + "}}")
	}
	var multiples []int
	for _, size := range bulks([]manifest.Member{
		configMap("dashboard", bulkySize), configMap("small", 10), configMap("mounted", bulkySize), configMap("needed", bulkySize),
		member("{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {volumes: [{configMap: {name: mounted}}]}}", 3),
		custom("monitoring.coreos.com/v1", "PrometheusRule"),
	}) {
		multiples = append(multiples, size/bulkySize)
	}
	Equal(t, "bulk, in multiples of the least", multiples, []int{1, 0, 0, 0, 0, 2})
	Equal(t, "the bulk of a kind that may make a pod's Secret", bulks([]manifest.Member{custom("bitnami.com/v1alpha1", "SealedSecret")}), []int{0})
}

func TestCRDsGoFirstAndWorkloadsAfterWhatTheirPodsNeed(t *testing.T) {
	var members []manifest.Member
	for _, o := range []struct {
		apiVersion, kind, name string
		size                   int
	}{
		{"v1", "ConfigMap", "large-dashboard", 3 * bulkySize}, {"v1", "ConfigMap", "dashboard", bulkySize},
		{"admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration", "webhook", 0}, {"apps/v1", "Deployment", "workload", 2 * bulkySize},
		{"rbac.authorization.k8s.io/v1", "RoleBinding", "binding", 0}, {"v1", "ServiceAccount", "account", 0},
		{"apiextensions.k8s.io/v1", "CustomResourceDefinition", "crd", 0}, {"apiextensions.k8s.io/v1", "CustomResourceDefinition", "large-crd", bulkySize},
	} {
		members = append(members, manifest.Member{Document: manifest.Document{Object: doc.Object{
			"apiVersion": o.apiVersion, "kind": o.kind, "metadata": doc.Object{"name": o.name}, "text": strings.Repeat("x", o.size),
		}}})
	}
	byRank := map[int]string{}
	for i, rank := range ranks(members) {
		byRank[rank] = doc.String(members[i].Object, "metadata", "name")
	}
	var order []string
	for _, rank := range slices.Sorted(maps.Keys(byRank)) {
		order = append(order, byRank[rank])
	}
	Equal(t, "the order", order, []string{"large-crd", "crd", "account", "binding", "workload", "webhook", "dashboard", "large-dashboard"})
}
