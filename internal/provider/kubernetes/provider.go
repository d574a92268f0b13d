// Package kubernetes is Tenon's Kubernetes provider. It decodes the engine's calls, and
// hands each on to the package for that sort of resource.
package kubernetes

import (
	"context"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"tenon/internal/provider/kubernetes/component"
	"tenon/internal/provider/kubernetes/extension"
	"tenon/internal/provider/kubernetes/run"
	"tenon/internal/provider/wire"
	"tenon/internal/version"
)

// A Provider serves one provider resource, and so one cluster, for one run.
type Provider struct {
	*wire.Plugin
	run *run.Run
	// extensions holds the typed CRD packages that the engine has announced.
	extensions extension.Set
}

// New returns a provider that is not configured yet.
func New() *Provider {
	p := &Provider{Plugin: wire.NewPlugin(version.Kubernetes)}
	p.run = run.Unconfigured(&p.Engine)
	return p
}

// Construct implements the protocol.
func (p *Provider) Construct(ctx context.Context, req *pulumirpc.ConstructRequest) (*pulumirpc.ConstructResponse, error) {
	return component.Construct(ctx, p.run, req)
}

// Invoke implements the protocol.
func (p *Provider) Invoke(ctx context.Context, req *pulumirpc.InvokeRequest) (*pulumirpc.InvokeResponse, error) {
	return component.Invoke(ctx, p.run, req)
}
