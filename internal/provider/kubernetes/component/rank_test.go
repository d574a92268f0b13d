package component

import (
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
	const crd = "apiextensions.k8s.io/v1 CustomResourceDefinition "
	// Each is an apiVersion, a kind, a name and a size in multiples of bulkySize.
	order := []string{
		crd + "large 1", crd + "small 0",
		"v1 ServiceAccount account 0", "rbac.authorization.k8s.io/v1 RoleBinding binding 0",
		"cert-manager.io/v1 Certificate awaited 0", "example.com/v1 Widget plain 0", "node.k8s.io/v1 RuntimeClass sandboxed 0",
		"apps/v1 StatefulSet database 0", "batch/v1 Job migration 0", "apps/v1 Deployment operator 2",
		"admissionregistration.k8s.io/v1 MutatingWebhookConfiguration webhook 0", "example.com/v1 Widget awaited 0",
		"v1 ConfigMap dashboard 1", "v1 ConfigMap large-dashboard 3",
	}
	var members []manifest.Member
	for _, line := range order {
		words := strings.Fields(line)
		obj := doc.Object{
			"apiVersion": words[0], "kind": words[1], "metadata": doc.Object{"name": words[2]},
			"spec": doc.Object{"group": "example.com", "names": doc.Object{"kind": "Widget"}, "text": strings.Repeat("x", int(words[3][0]-'0')*bulkySize)},
		}
		members = append(members, manifest.Member{Document: manifest.Document{Object: obj}})
	}
	rank := ranks(members, func(obj doc.Object) bool { return doc.String(obj, "metadata", "name") == "awaited" })
	var ties []string
	for i := 1; i < len(order); i++ {
		if rank[i] < rank[i-1] {
			t.Errorf("%s goes before %s", order[i], order[i-1])
		} else if rank[i] == rank[i-1] {
			ties = append(ties, order[i])
		}
	}
	Equal(t, "those that share a rank with the one before", ties, []string{
		"example.com/v1 Widget plain 0", "node.k8s.io/v1 RuntimeClass sandboxed 0", "batch/v1 Job migration 0", "example.com/v1 Widget awaited 0",
	})
}
