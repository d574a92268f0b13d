// Package run holds what all the resources of one provider share during one run of the
// engine: the settings, the cluster, and a record of what the run has done so far.
package run

import (
	"context"
	"errors"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"

	"tenon/internal/helm/fetch"
	"tenon/internal/kube/cluster"
	"tenon/internal/memo"
	"tenon/internal/provider/kubernetes/settings"
	"tenon/internal/provider/wire"
)

// A Run is safe for concurrent use.
type Run struct {
	Settings settings.Settings
	Engine   *wire.Engine
	Record   Record
	// Cluster is nil if the settings lead to none. NoCluster then says why.
	Cluster   *cluster.Cluster
	NoCluster error
	Charts    fetch.Store

	// ProviderID is the ID of the provider's own resource. Stacks of one name in two backends have different ones.
	ProviderID string
	// ProviderURN names the stack where no resource's request is at hand.
	ProviderURN urn.URN

	// Keepers holds, for each child that keeps a Chart's generated values while it is being
	// registered, the function that turns its stored values into those to store now.
	Keepers Table[string, func(old string, renew bool) (any, error)]

	interrupted interrupted
	// exports holds the state of each stack that has been asked about.
	exports memo.Memo[string, []wire.Stored]

	// witnessed holds the stored digests that have proved to be this cluster's, and witnessSearches those that the stack has been searched for.
	witnessed       Set[string]
	witnessSearches memo.Memo[string, struct{}]
	uidToStore      memo.Memo[struct{}, string]
}

// Unconfigured returns the run of a provider that has not been given its settings.
func Unconfigured(engine *wire.Engine) *Run {
	return &Run{Engine: engine, NoCluster: errors.New("the provider has not been configured")}
}

// Start prepares a run. It makes no request, and settings that lead to no
// cluster are no error yet: much of a preview needs none.
func Start(engine *wire.Engine, s settings.Settings) *Run {
	r := &Run{Engine: engine, Settings: s}
	r.Charts.Settings = fetch.Settings{
		Plugins: s.Helm.Plugins, RegistryConfig: s.Helm.RegistryConfig,
		RepositoryConfig: s.Helm.RepositoryConfig, RepositoryCache: s.Helm.RepositoryCache,
	}
	config, namespace, err := s.Client()
	if r.Settings.Namespace = namespace; err == nil {
		r.Cluster, err = cluster.New(config)
	}
	// A mistake in the kubeconfig says nothing about the cluster, so it does not count as unreachable. Rendering needs neither.
	if _, malformed := errors.AsType[*cluster.MalformedError](err); malformed && s.RenderTo == "" {
		r.NoCluster = err
	} else if err != nil {
		r.NoCluster = cluster.NotConfigured(err)
	}
	return r
}

// Close ends the run's watches, and removes its files.
func (r *Run) Close() {
	r.removeMarkers()
	if r.Cluster != nil {
		r.Cluster.Close()
	}
}

// WithWarnings returns a context whose requests pass the server's warnings on to the user.
func (r *Run) WithWarnings(ctx context.Context, log *wire.Log) context.Context {
	return cluster.WithWarnings(ctx, func(text string) {
		if !r.Settings.QuietDeprecations || !strings.Contains(text, "deprecated") {
			log.Warn(text)
		}
	})
}
