// Package run holds what all the resources of one provider share during one run of the
// engine: the settings, the cluster, and a record of what the run has done so far.
package run

import (
	"context"
	"errors"
	"strings"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	helmrelease "tenon/internal/helm/release"
	"tenon/internal/kube/apply"
	"tenon/internal/kube/await"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/object"
	"tenon/internal/memo"
	"tenon/internal/provider/kubernetes/resource"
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
	// Redeclared holds the objects that a component declares together with their CRD.
	Redeclared Table[object.Ref, doc.Object]

	// ProviderID is the ID of the provider's own resource. Stacks of one name in two backends have different ones.
	ProviderID string
	// ProviderURN is "" under an old engine.
	ProviderURN urn.URN
	// Outlook is set only by `tenon preview`.
	Outlook *Outlook
	// UnaskedMoves holds the Helm releases whose objects a preview may not take over, each with the request that has said so.
	UnaskedMoves Table[string, *resource.Request]

	activity      activity
	previewLists  memo.Memo[object.Ref, []doc.Object]
	helmRecords   memo.Memo[string, []metav1.PartialObjectMetadata]
	helmRevisions memo.Memo[string, *helmrelease.Revision]
	// leftReleases holds the newest revision of each Release that objects move out of.
	leftReleases memo.Memo[string, *helmrelease.Revision]
	finishing    finishing
	written      await.Written
	// listings holds, for a kind and a namespace, the objects that have a journal, by the resources that wrote it.
	listings memo.Memo[cluster.Listing, map[string][]doc.Object]
	// confirmed holds the stored digests that have proved to be this cluster's.
	confirmed   Set[string]
	uidToStore  memo.Memo[struct{}, string]
	uidPrefetch sync.Once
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

// End is called when the provider stops. inOrder says that the engine has stored all that it was told.
func (r *Run) End(inOrder bool) {
	if inOrder {
		var tasks sync.WaitGroup
		tasks.Go(r.reportHealth)
		r.finishAll()
		tasks.Wait()
	}
	if r.Cluster != nil {
		r.Cluster.Close()
	}
}

// Source identifies the resource that a request is about.
func (r *Run) Source(req *resource.Request) journal.Source {
	return journal.Source{Stack: req.Stack(), URN: string(req.URN), ProviderID: r.ProviderID}
}

// Job returns the means to read an object, or to flag it, through passing faults.
func (r *Run) Job(log *wire.Log) apply.Job {
	return apply.Job{Cluster: r.Cluster, Report: log, Writer: apply.ServerSide{}}
}

// WithWarnings returns a context whose requests pass the server's warnings on to the user.
func (r *Run) WithWarnings(ctx context.Context, log *wire.Log) context.Context {
	return cluster.WithWarnings(ctx, func(text string) {
		if !strings.Contains(text, "deprecated") {
			log.Warn(text)
		} else if !r.Settings.QuietDeprecations {
			log.WarnOfMany(text)
		}
	})
}
