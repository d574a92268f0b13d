package awsnative

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"

	"tenon/internal/aws/cloudcontrol"
	"tenon/internal/aws/plan"
	"tenon/internal/aws/schema"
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
		c.reportName() // only the engine knows whether it is a replacement
		return &pulumirpc.CreateResponse{Properties: c.preview().Encode()}, c.fail(c.foresee(ctx))
	}
	ctx, cancel := withTimeout(ctx, req.GetTimeout())
	defer cancel()

	t, declared := c.kind.schema(), c.kind.declared(c.news.Object)
	creation := c.creation(ctx, t, declared)
	made, err := c.resources().Create(ctx, creation)
	if c.id = made.ID; c.id == "" {
		return nil, c.fail(err)
	}
	if made.Name != "" {
		c.useEarlierName([]any{declared[creation.NameProperty], made.Name})
		declared = c.kind.declared(c.news.Object)
	}
	const stampLength = 10
	c.stamp = rand.Text()[:stampLength]
	c.acknowledge(c.history(ctx)) // an earlier resource may have had this identifier
	c.made.Store([2]string{c.typeName, c.id}, created{c.stamp, made.TakenUp && creation.Replaces == ""})
	live, readErr := c.readWritten(ctx, err == nil)
	if live == nil { // the resource must reach the state even so
		live = plan.Readable(c.kind.schema(), declared)
	}
	if err = cmp.Or(err, readErr); err != nil {
		return nil, c.partial(err, plan.AfterFailedCreate(c.planInput(), live))
	}
	return &pulumirpc.CreateResponse{Id: c.id, Properties: c.state(plan.AfterCreate(c.planInput(), live)).Encode()}, nil
}

// creation describes the resource to be made, with all that this run knows about its predecessor.
func (c *call) creation(ctx context.Context, t *schema.Type, declared doc.Object) cloudcontrol.Creation {
	creation := cloudcontrol.Creation{
		Desired: plan.Desired(t, declared), Identifier: plan.ChosenIdentifier(t, declared), HoldsData: t.Notes.HoldsData,
		Owner: c.owner(), Engine: engineContext(ctx),
	}
	name := c.names.get(c.urn)
	creation.IsExclusive = plan.Collides(plan.Input{Type: t, Now: declared, Before: declared}, c.kind.nameRule().Property, name.drawn)
	if name.drawn {
		creation.NameProperty = c.kind.nameRule().Property
	}
	if name.random {
		creation.RandomName = doc.String(declared, creation.NameProperty)
	}
	stored, _ := c.predecessors.Load(c.urn)
	old, isReplacement := stored.(predecessor)
	// A create with a fixed identifier keeps one series of client tokens, so that a retry under --replace meets it too.
	if isReplacement && (creation.Identifier == "" || name.random) {
		creation.Replaces = old.id + old.stamp
	}
	creation.IsStored = func(id string) bool {
		_, isSeen := c.current.Load([2]string{c.typeName, id})
		return isSeen && id != old.id
	}
	return creation
}

// A predecessor is the entry of the state that a create replaces.
type predecessor struct{ id, stamp string }

// created is what a run remembers of a create, for the deletes that follow.
type created struct {
	stamp string
	// mayBeOld is set if it was taken up, and may be the very resource that it was to replace.
	mayBeOld bool
}

var errNotReplaced = errors.New("it was neither replaced nor deleted, since this run's create took up this same resource. " +
	"Run `pulumi up` without --replace, which drops the old entry and keeps the resource. " +
	"To replace it after that, set the deleteBeforeReplace option or choose another name")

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
	entry, _ := c.made.Load([2]string{c.typeName, c.id})
	if made, isNew := entry.(created); isNew && made.stamp != c.stamp {
		if made.mayBeOld {
			return nil, c.fail(errNotReplaced)
		}
		c.log.Info(c.id + " is not deleted, since this run has created a resource with the same identifier")
		return &emptypb.Empty{}, nil
	}
	if stamp, isKept := c.current.Load([2]string{c.typeName, c.id}); isKept && stamp != c.stamp {
		c.log.Warn(c.id + " is not deleted, since another entry of the state has the same identifier")
		return &emptypb.Empty{}, nil
	}
	ctx, cancel := withTimeout(ctx, req.GetTimeout())
	defer cancel()
	c.predecessors.LoadOrStore(c.urn, predecessor{c.id, c.stamp})
	if err := c.awaitEarlier(ctx); err != nil {
		return nil, c.fail(err)
	}
	return &emptypb.Empty{}, c.fail(c.resources().Delete(ctx, c.id))
}
