package awsnative

import (
	"context"
	"errors"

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
	creation := cloudcontrol.Creation{
		Desired: plan.Desired(t, declared), Identifier: plan.ChosenIdentifier(t, declared), HoldsData: t.Notes.HoldsData,
		Owner: c.instance + string(c.urn), Engine: engineContext(ctx), Seen: func(live doc.Object) error { return c.loadFor(ctx, live) },
	}
	if name := c.names.get(c.urn); name.drawn {
		creation.NameProperty, creation.NameIsRandom = c.kind.nameRule().Property, name.random
	}
	made, err := c.resources().Create(ctx, creation)
	if c.id = made.ID; c.id == "" {
		return nil, c.fail(err)
	}
	c.restamp()
	c.made.Store([2]string{c.typeName, c.id}, c.stamp)
	live := made.Model
	if live == nil { // the resource must reach the state even so
		live = plan.Readable(c.kind.schema(), declared)
	}
	if err != nil {
		return nil, c.partial(err, plan.AfterFailedCreate(c.planInput(), live))
	}
	return &pulumirpc.CreateResponse{Id: c.id, Properties: c.state(plan.AfterCreate(c.planInput(), live)).Encode()}, nil
}

// partial returns the error of a write that leaves a resource in the state.
func (c *call) partial(err error, record plan.Record) error {
	state := c.state(record)
	if unfinished, _ := errors.AsType[cloudcontrol.Unfinished](err); unfinished.Token != "" {
		state.Object[requestKey] = unfinished.Token
	}
	return wire.PartialFailure(c.fail(err), c.id, state, nil)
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
	// The engine deletes last. By then the identifier may be that of a replacement, or of another resource of the program.
	if stamp, isNew := c.made.Load([2]string{c.typeName, c.id}); isNew && stamp != c.stamp {
		c.log.Info(c.id + " is not deleted, since this run has created a resource with the same identifier")
		return &emptypb.Empty{}, nil
	}
	ctx, cancel := withTimeout(ctx, req.GetTimeout())
	defer cancel()
	if err := c.awaitEarlier(ctx); err != nil {
		return nil, c.fail(err)
	}
	return &emptypb.Empty{}, c.fail(c.resources().Delete(ctx, c.id))
}
