// Package kubernetes is Tenon's Kubernetes provider: the plugin protocol's verbs,
// one a file, on top of package apply.
package kubernetes

import (
	"context"
	_ "embed"
	"errors"
	"sync"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/object"
	"tenon/internal/memo"
	"tenon/internal/provider/wire"
	"tenon/internal/version"
)

// A Provider serves one provider resource, and so one cluster, for one run.
type Provider struct {
	*wire.Plugin

	settings settings
	// cluster is nil if the settings lead to none; noCluster then says why.
	cluster   *cluster.Cluster
	noCluster error
	charts    fetch.Store
	// exports holds the state of each stack that has been asked about.
	exports memo.Memo[string, []wire.Stored]

	// What the run has shown so far. A preview needs it to tell what is missing
	// from what is only still to come.
	crdScopes sync.Map // of schema.GroupKind to whether it is namespaced
	crdWrites sync.Map // of the schema.GroupKind of each CRD created or updated
	creations sync.Map // of object.Ref
	existing  sync.Map // of the URN of each resource that was diffed
	secrets   sync.Map // of the object.Ref of each whole resource with secret inputs, to their paths
	files     sync.Map // of each file that a resource renders to, to its URN
}

// New returns a provider that is not configured yet.
func New() *Provider {
	return &Provider{
		Plugin:    wire.NewPlugin(version.Kubernetes),
		noCluster: errors.New("the provider has not been configured"),
	}
}

//go:generate go run ../../dev/schemagen ../../..

//go:embed schema.json
var packageSchema string

// GetSchema implements the protocol.
func (p *Provider) GetSchema(_ context.Context, req *pulumirpc.GetSchemaRequest) (*pulumirpc.GetSchemaResponse, error) {
	if req.GetVersion() != 0 || req.GetSubpackageName() != "" {
		return nil, errors.New("Tenon has only version 0 of the plain kubernetes schema") //nolint:staticcheck // a name
	}
	return &pulumirpc.GetSchemaResponse{Schema: packageSchema}, nil
}

// noteCreation records an object that this run creates, or would.
func (p *Provider) noteCreation(declared doc.Object) {
	p.creations.Store(object.RefOf(declared), true)
}

// noteScope records whether the kind that a CRD defines lives in namespaces.
func (p *Provider) noteScope(obj doc.Object) {
	if kind, isCRD := object.DefinedKind(obj); isCRD && doc.String(obj, "spec", "scope") != "" {
		p.crdScopes.Store(kind, doc.String(obj, "spec", "scope") == "Namespaced")
	}
}

// scopeOf tells whether a kind lives in namespaces, asking the cluster only as a last resort.
func (p *Provider) scopeOf(ctx context.Context, obj doc.Object) (namespaced bool, err error) {
	kind := object.RefOf(obj).GroupKind
	if object.BuiltIn(kind.Group) {
		return !object.ClusterScoped(kind), nil
	}
	if namespaced, seen := p.crdScopes.Load(kind); seen {
		return namespaced == true, nil
	}
	if p.cluster == nil {
		return false, p.noCluster
	}
	r, err := p.cluster.AnyVersion(ctx, object.GVK(obj))
	if err != nil && p.settings.renderTo != "" { // rendering uses a cluster if it can, but needs none
		err = &cluster.UnreachableError{Err: err}
	}
	return r.Namespaced, err
}

// noteWrite records a CRD that this run writes, or would, and forgets what the cluster said of its group.
func (p *Provider) noteWrite(declared doc.Object) {
	if kind, isCRD := object.DefinedKind(declared); isCRD {
		p.crdWrites.Store(kind, true)
		if p.cluster != nil {
			p.cluster.Forget(kind.Group)
		}
	}
}

func has(m *sync.Map, key any) bool {
	_, found := m.Load(key)
	return found
}
