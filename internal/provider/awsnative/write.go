package awsnative

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"

	"tenon/internal/aws/cloudcontrol"
	"tenon/internal/aws/plan"
	"tenon/internal/doc"
	"tenon/internal/provider/wire"
)

// Create implements the protocol.
func (p *Provider) Create(ctx context.Context, req *pulumirpc.CreateRequest) (*pulumirpc.CreateResponse, error) {
	c, err := p.newCall(req.GetUrn(), "", req.GetProperties(), nil, nil)
	if err != nil {
		return nil, err
	}
	defer c.log.Status("")
	if c.isEmulator() {
		return c.createEmulator(ctx, req)
	}
	if err := c.load(ctx, sufficient); err != nil {
		return nil, c.fail(err)
	}
	if req.GetPreview() {
		return &pulumirpc.CreateResponse{Properties: c.preview().Encode()}, c.fail(c.foresee(ctx))
	}
	ctx, cancel := withTimeout(ctx, req.GetTimeout())
	defer cancel()

	t, declared := c.kind.schema(), c.kind.declared(c.news.Object)
	creation := cloudcontrol.Creation{Desired: plan.Desired(t, declared), Identifier: plan.ChosenIdentifier(t, declared)}
	if c.names.get(c.urn).random {
		creation.RandomName = doc.String(declared, c.kind.nameRule().Property)
	}
	if c.id, err = c.resources().Create(ctx, creation); c.id == "" {
		if err == nil {
			err = errors.New("the create succeeded, but Cloud Control gave no identifier")
		}
		return nil, c.fail(err)
	}
	live, readErr := c.readWritten(ctx, err == nil)
	if live == nil { // the resource must reach the state even so
		live = plan.Readable(c.kind.schema(), declared)
	}
	if err = cmp.Or(err, readErr); err != nil {
		state := c.state(plan.AfterFailedCreate(c.planInput(), live))
		if unfinished, is := errors.AsType[cloudcontrol.Unfinished](err); is {
			state.Object[requestKey] = unfinished.Token
		}
		return nil, wire.PartialFailure(c.fail(err), c.id, state, nil)
	}
	return &pulumirpc.CreateResponse{Id: c.id, Properties: c.state(plan.AfterCreate(c.planInput(), live)).Encode()}, nil
}

// awaitCreate waits for a create that an earlier run left unfinished, and then reads the
// resource. Until that create ends, a read can miss the resource without it being gone.
func (c *call) awaitCreate(ctx context.Context) (doc.Object, error) {
	defer c.log.Status("")
	if err := c.resources().AwaitRequest(ctx, doc.String(c.outputs.Object, requestKey)); err != nil {
		return nil, fmt.Errorf("waiting for its create, which an earlier run began: %w", err)
	}
	return c.resources().Get(ctx, c.id)
}

// readWritten reads the resource after a write, and makes sure that the schema fits it.
func (c *call) readWritten(ctx context.Context, succeeded bool) (doc.Object, error) {
	read := c.resources().Get
	if succeeded {
		read = c.resources().GetWritten
	}
	live, err := read(ctx, c.id)
	if live != nil {
		err = c.loadFor(ctx, live)
	}
	return live, err
}

// Delete implements the protocol. It needs no schema.
func (p *Provider) Delete(ctx context.Context, req *pulumirpc.DeleteRequest) (*emptypb.Empty, error) {
	c, err := p.newCall(req.GetUrn(), req.GetId(), nil, req.GetOldInputs(), req.GetProperties())
	if err != nil {
		return nil, err
	}
	defer c.log.Status("")
	if c.isEmulator() {
		return &emptypb.Empty{}, c.fail(c.deleteEmulator(ctx, req.GetTimeout()))
	}
	ctx, cancel := withTimeout(ctx, req.GetTimeout())
	defer cancel()
	return &emptypb.Empty{}, c.fail(c.resources().Delete(ctx, c.id))
}
