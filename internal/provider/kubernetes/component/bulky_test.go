package component

import (
	"strings"
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/kube/manifest"
)

func TestOnlyALargeConfigMapThatNothingUsesIsCreatedLast(t *testing.T) {
	member := func(text string, needs ...int) manifest.Member {
		return manifest.Member{Document: manifest.Document{Object: Parse(t, text)}, Needs: needs}
	}
	configMap := func(name string, size int) manifest.Member {
		return member("{apiVersion: v1, kind: ConfigMap, metadata: {name: " + name + "}, data: {text: " + strings.Repeat("x", size) + "}}")
	}
	Equal(t, "created last", bulkyLeaves([]manifest.Member{
		configMap("dashboard", bulkySize), configMap("small", 10), configMap("mounted", bulkySize), configMap("needed", bulkySize),
		member("{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {volumes: [{configMap: {name: mounted}}]}}", 3),
	}), []bool{true, false, false, false, false})
}
