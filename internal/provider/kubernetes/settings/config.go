package settings

import (
	"errors"
	"os"
	"slices"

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
	if isDefault(provider) {
		refuse(s.Strict, "strictMode", "it forbids the default provider: give each resource an explicit one")
	} else {
		for _, key := range []string{"kubeconfig", "context"} {
			refuse(s.Strict && !given(key), key, "strictMode requires each provider to set it")
		}
	}
	for _, key := range []string{"cluster", "context", "kubeconfig"} {
		refuse(s.RenderTo != "" && given(key) && (key != "kubeconfig" || s.pinsKubeconfig()), key, "it has no meaning beside renderYamlToDirectory: drop one of them")
	}
	refuse(s.AlwaysRender && !given("renderYamlToDirectory"), "alwaysRender", "it needs renderYamlToDirectory")
	return faults
}

// pinsKubeconfig reports whether the program chose the kubeconfig. The SDKs copy $KUBECONFIG into a provider that has none.
func (s Settings) pinsKubeconfig() bool {
	return s.Target.Kubeconfig != "" && s.Target.Kubeconfig != os.Getenv("KUBECONFIG")
}

// KubeconfigMistakes reports a kubeconfig that the program chose and that cannot be parsed. An
// ambient one is reported only when a cluster is needed, and so is a file that does not exist yet.
func (s Settings) KubeconfigMistakes() []wire.SettingError {
	if !s.pinsKubeconfig() {
		return nil
	}
	_, err := s.Target.ClientConfig()
	if _, malformed := errors.AsType[*cluster.MalformedError](err); !malformed {
		return nil
	}
	return []wire.SettingError{{Key: "kubeconfig", Err: err}}
}

// MovedBy returns those of the changed settings by which the program points the provider at another cluster.
// A change of the environment is none, and nor is a setting that is dropped, which leaves the choice to the environment.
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
	pinned := map[string]bool{
		"kubeconfig": after.pinsKubeconfig(), "context": after.Target.Context != "", "cluster": after.Target.Cluster != "",
	}
	keys := slices.DeleteFunc(slices.Clone(changed), func(key string) bool {
		isPinned, choosesCluster := pinned[key]
		return !choosesCluster || !isPinned && !doc.HasUnknown(news[key])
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
