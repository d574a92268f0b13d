package settings

import (
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/provider/wire"
)

// Contradictions returns the settings that others rule out.
func (s Settings) Contradictions(values doc.Object, provider urn.URN) []wire.SettingError {
	var faults []wire.SettingError
	refuse := func(when bool, key, reason string) {
		if when {
			faults = append(faults, wire.SettingError{Key: key, Err: errors.New(reason)})
		}
	}
	given := func(key string) bool { return values[key] != nil && values[key] != "" }
	if provider.IsValid() && (provider.Name() == "default" || strings.HasPrefix(provider.Name(), "default_")) {
		refuse(s.Strict, "strictMode", "it forbids the default provider: give each resource an explicit one")
	} else {
		for _, key := range []string{"kubeconfig", "context"} {
			refuse(s.Strict && !given(key), key, "strictMode requires each provider to set it")
		}
	}
	for _, key := range []string{"cluster", "context", "kubeconfig"} {
		ambient := key == "kubeconfig" && s.Target.Kubeconfig == os.Getenv("KUBECONFIG") // the SDKs copy it in
		refuse(s.RenderTo != "" && given(key) && !ambient, key, "it has no meaning beside renderYamlToDirectory: drop one of them")
	}
	refuse(s.AlwaysRender && !given("renderYamlToDirectory"), "alwaysRender", "it needs renderYamlToDirectory")
	return faults
}

// MovedBy returns those of the changed settings that point the provider at another cluster.
func MovedBy(changed []string, olds, news doc.Object) []string {
	before, _ := Read(olds, os.Getenv)
	after, _ := Read(news, os.Getenv)
	if before.ClusterIdentifier != "" && after.ClusterIdentifier != "" {
		if before.ClusterIdentifier == after.ClusterIdentifier {
			return nil
		}
		return []string{"clusterIdentifier"}
	}
	if slices.Contains(changed, "renderYamlToDirectory") && (before.RenderTo != after.RenderTo || doc.HasUnknown(news["renderYamlToDirectory"])) {
		return []string{"renderYamlToDirectory"}
	}
	keys := slices.DeleteFunc(slices.Clone(changed), func(key string) bool {
		return key != "kubeconfig" && key != "context" && key != "cluster"
	})
	if len(keys) == 0 || slices.ContainsFunc(keys, func(key string) bool { return doc.HasUnknown(news[key]) }) {
		return keys
	}
	if before.Target == (cluster.Target{}) {
		return nil // where the ambient kubeconfig led back then can only be guessed
	}
	if from, to := before.Target.Server(), after.Target.Server(); from == to || from == "" || to == "" {
		return nil
	}
	return keys
}
