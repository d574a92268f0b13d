package engine

import (
	"context"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/emptypb"
)

// A Provider answers a deployment's calls. A Plugin is one.
type Provider interface {
	Check(context.Context, *pulumirpc.CheckRequest, ...grpc.CallOption) (*pulumirpc.CheckResponse, error)
	Diff(context.Context, *pulumirpc.DiffRequest, ...grpc.CallOption) (*pulumirpc.DiffResponse, error)
	Create(context.Context, *pulumirpc.CreateRequest, ...grpc.CallOption) (*pulumirpc.CreateResponse, error)
	Read(context.Context, *pulumirpc.ReadRequest, ...grpc.CallOption) (*pulumirpc.ReadResponse, error)
	Update(context.Context, *pulumirpc.UpdateRequest, ...grpc.CallOption) (*pulumirpc.UpdateResponse, error)
	Delete(context.Context, *pulumirpc.DeleteRequest, ...grpc.CallOption) (*emptypb.Empty, error)
}

// Direct returns a provider that is called with no connection in between, for tests that make very many calls.
func Direct(server pulumirpc.ResourceProviderServer) Provider { return direct{server} }

type direct struct {
	server pulumirpc.ResourceProviderServer
}

func (d direct) Check(ctx context.Context, req *pulumirpc.CheckRequest, _ ...grpc.CallOption) (*pulumirpc.CheckResponse, error) {
	return d.server.Check(ctx, req)
}

func (d direct) Diff(ctx context.Context, req *pulumirpc.DiffRequest, _ ...grpc.CallOption) (*pulumirpc.DiffResponse, error) {
	return d.server.Diff(ctx, req)
}

func (d direct) Create(ctx context.Context, req *pulumirpc.CreateRequest, _ ...grpc.CallOption) (*pulumirpc.CreateResponse, error) {
	return d.server.Create(ctx, req)
}

func (d direct) Read(ctx context.Context, req *pulumirpc.ReadRequest, _ ...grpc.CallOption) (*pulumirpc.ReadResponse, error) {
	return d.server.Read(ctx, req)
}

func (d direct) Update(ctx context.Context, req *pulumirpc.UpdateRequest, _ ...grpc.CallOption) (*pulumirpc.UpdateResponse, error) {
	return d.server.Update(ctx, req)
}

func (d direct) Delete(ctx context.Context, req *pulumirpc.DeleteRequest, _ ...grpc.CallOption) (*emptypb.Empty, error) {
	return d.server.Delete(ctx, req)
}
