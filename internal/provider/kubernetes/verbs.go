package kubernetes

import (
	"context"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"

	"tenon/internal/provider/kubernetes/listing"
	"tenon/internal/provider/kubernetes/resource"
	"tenon/internal/provider/wire"
)

// Check implements the protocol.
func (p *Provider) Check(ctx context.Context, call *pulumirpc.CheckRequest) (*pulumirpc.CheckResponse, error) {
	req, r, err := p.decode(call.GetUrn(), call.GetNews(), call.GetOlds(), nil)
	if err != nil {
		return nil, err
	}
	p.run.Record.Checked.Add(req.URN)
	inputs, bad, err := r.Check(ctx, resource.Naming{Seed: call.GetRandomSeed(), Options: call.GetAutonaming()})
	if err != nil {
		return nil, req.Fail(r, err)
	}
	response := &pulumirpc.CheckResponse{Inputs: inputs.Encode()}
	for _, input := range bad {
		// Given the property's name in a field of its own, the engine would print its value.
		response.Failures = append(response.Failures, &pulumirpc.CheckFailure{Reason: req.Redactor.Redact(input.At.String() + ": " + input.Reason)})
	}
	return response, nil
}

// Diff implements the protocol.
func (p *Provider) Diff(ctx context.Context, call *pulumirpc.DiffRequest) (*pulumirpc.DiffResponse, error) {
	req, r, err := p.decode(call.GetUrn(), call.GetNews(), call.GetOldInputs(), call.GetOlds())
	if err != nil {
		return nil, err
	}
	req.IgnoreChanges = call.GetIgnoreChanges()
	p.run.Record.Diffed.Add(req.URN)
	d, err := r.Diff(ctx)
	if err != nil {
		return nil, req.Fail(r, err)
	}
	if len(d.Entries) == 0 {
		req.Log.WarnOfPlainCopies(req.News, req.Outputs)
	}
	response := wire.DiffResponse(d.Entries)
	response.DeleteBeforeReplace = d.DeleteFirst
	return response, nil
}

// Create implements the protocol.
func (p *Provider) Create(ctx context.Context, call *pulumirpc.CreateRequest) (*pulumirpc.CreateResponse, error) {
	req, r, err := p.decode(call.GetUrn(), call.GetProperties(), nil, nil)
	if err != nil {
		return nil, err
	}
	req.Preview, req.Timeout = call.GetPreview(), wire.Seconds(call.GetTimeout())
	out, err := r.Create(p.run.WithWarnings(ctx, req.Log))
	if err = finish(req, r, out, err); err != nil {
		return nil, err
	}
	if req.Preview {
		out.ID = ""
	}
	return &pulumirpc.CreateResponse{Id: out.ID, Properties: out.Outputs.Encode()}, nil
}

// Update implements the protocol.
func (p *Provider) Update(ctx context.Context, call *pulumirpc.UpdateRequest) (*pulumirpc.UpdateResponse, error) {
	req, r, err := p.decode(call.GetUrn(), call.GetNews(), call.GetOldInputs(), call.GetOlds())
	if err != nil {
		return nil, err
	}
	req.Preview, req.Timeout, req.IgnoreChanges = call.GetPreview(), wire.Seconds(call.GetTimeout()), call.GetIgnoreChanges()
	out, err := r.Update(p.run.WithWarnings(ctx, req.Log))
	if err = finish(req, r, out, err); err != nil {
		return nil, err
	}
	return &pulumirpc.UpdateResponse{Properties: out.Outputs.Encode()}, nil
}

// Read implements the protocol: a refresh, an import or a get.
func (p *Provider) Read(ctx context.Context, call *pulumirpc.ReadRequest) (*pulumirpc.ReadResponse, error) {
	req, r, err := p.decode(call.GetUrn(), call.GetInputs(), call.GetInputs(), call.GetProperties())
	if err != nil {
		return nil, err
	}
	defer p.run.Work()()
	out, err := r.Read(p.run.WithWarnings(ctx, req.Log), call.GetId())
	if err = finish(req, r, out, err); err != nil || out.Outputs.Object == nil {
		return &pulumirpc.ReadResponse{}, err
	}
	return &pulumirpc.ReadResponse{Id: out.ID, Properties: out.Outputs.Encode(), Inputs: out.Inputs.Encode()}, nil
}

// Delete implements the protocol. After any error the engine keeps the state as it was.
func (p *Provider) Delete(ctx context.Context, call *pulumirpc.DeleteRequest) (*emptypb.Empty, error) {
	req, r, err := p.decode(call.GetUrn(), nil, call.GetOldInputs(), call.GetProperties())
	if err != nil {
		return nil, err
	}
	req.Timeout = wire.Seconds(call.GetTimeout())
	defer p.run.Work()()
	return &emptypb.Empty{}, finish(req, r, resource.Outcome{}, r.Delete(p.run.WithWarnings(ctx, req.Log)))
}

// List implements the protocol. It streams one page of the IDs of a kind's objects.
func (p *Provider) List(call *pulumirpc.ListRequest, stream wire.ListStream) error {
	return listing.Answer(p.run, call, stream)
}
