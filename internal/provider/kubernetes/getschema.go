package kubernetes

import (
	"cmp"
	"context"
	"fmt"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"tenon/internal/provider/kubernetes/api"
	"tenon/internal/provider/kubernetes/extension"
)

// Parameterize implements the protocol. The arguments of `pulumi package add` make a typed CRD package,
// and a value is one that an SDK or the state has kept. Resources need neither: their types say all.
func (p *Provider) Parameterize(ctx context.Context, req *pulumirpc.ParameterizeRequest) (*pulumirpc.ParameterizeResponse, error) {
	value := req.GetValue()
	pkg := extension.Package{Name: value.GetName(), Version: value.GetVersion(), Parameter: value.GetValue()}
	if value == nil {
		var err error
		if pkg, err = extension.Generate(ctx, req.GetArgs().GetArgs()); err != nil {
			return nil, err
		}
	}
	p.extensions.Add(pkg)
	return &pulumirpc.ParameterizeResponse{Name: pkg.Name, Version: pkg.Version}, nil
}

// GetSchema implements the protocol.
func (p *Provider) GetSchema(_ context.Context, req *pulumirpc.GetSchemaRequest) (*pulumirpc.GetSchemaResponse, error) {
	if req.GetVersion() != 0 {
		return nil, fmt.Errorf("there is no schema in format %d, only in format 0", req.GetVersion())
	}
	if req.GetSubpackageName() == "" {
		text, err := api.Schema()
		return &pulumirpc.GetSchemaResponse{Schema: text}, err
	}
	pkg, found := p.extensions.Find(req.GetSubpackageName(), req.GetSubpackageVersion())
	if !found {
		return nil, fmt.Errorf("the provider has not been given a typed CRD package %q", req.GetSubpackageName())
	}
	text, err := pkg.Schema()
	return &pulumirpc.GetSchemaResponse{Schema: text}, err
}

// terraform is the key under which `pulumi convert` and `pulumi import --from` ask for mappings. Any other gets an empty answer.
const terraform = "terraform"

// GetMappings implements the protocol.
func (p *Provider) GetMappings(_ context.Context, req *pulumirpc.GetMappingsRequest) (*pulumirpc.GetMappingsResponse, error) {
	if req.GetKey() != terraform {
		return &pulumirpc.GetMappingsResponse{}, nil
	}
	return &pulumirpc.GetMappingsResponse{Providers: api.TerraformProviders()}, nil
}

// GetMapping implements the protocol.
func (p *Provider) GetMapping(_ context.Context, req *pulumirpc.GetMappingRequest) (*pulumirpc.GetMappingResponse, error) {
	if req.GetKey() != terraform {
		return &pulumirpc.GetMappingResponse{}, nil
	}
	provider := cmp.Or(req.GetProvider(), "kubernetes")
	data, err := api.TerraformMapping(provider)
	if data == nil {
		return &pulumirpc.GetMappingResponse{}, err
	}
	return &pulumirpc.GetMappingResponse{Provider: provider, Data: data}, nil
}
