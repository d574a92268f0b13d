// Package kubernetes is Tenon's Kubernetes provider. It decodes the engine's calls, and
// hands each on to the package for that sort of resource.
package kubernetes

import (
	"context"
	_ "embed"
	"errors"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"tenon/internal/provider/kubernetes/component"
	"tenon/internal/provider/kubernetes/run"
	"tenon/internal/provider/wire"
	"tenon/internal/version"
)

// A Provider serves one provider resource, and so one cluster, for one run.
type Provider struct {
	*wire.Plugin
	run *run.Run
}

// New returns a provider that is not configured yet.
func New() *Provider {
	p := &Provider{Plugin: wire.NewPlugin(version.Kubernetes)}
	p.run = run.Unconfigured(&p.Engine)
	return p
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

// Construct implements the protocol.
func (p *Provider) Construct(ctx context.Context, req *pulumirpc.ConstructRequest) (*pulumirpc.ConstructResponse, error) {
	return component.Construct(ctx, p.run, req)
}

// Invoke implements the protocol.
func (p *Provider) Invoke(ctx context.Context, req *pulumirpc.InvokeRequest) (*pulumirpc.InvokeResponse, error) {
	return component.Invoke(ctx, p.run, req)
}
