package component

import (
	"strings"
	"testing"

	. "tenon/internal/dev/testbed"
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
