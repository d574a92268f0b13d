package awsnative

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"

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
	if err := c.load(ctx, sufficient); err != nil {
		return nil, c.fail(err)
	}
	if req.GetPreview() {
		return &pulumirpc.CreateResponse{Properties: c.preview().Encode()}, nil
	}
	ctx, cancel := withTimeout(ctx, req.GetTimeout())
	defer cancel()

	declared := c.kind.declared(c.news.Object)
	if c.id, err = c.resources().Create(ctx, plan.Desired(c.kind.schema(), declared)); c.id == "" {
		if err == nil {
			err = errors.New("the create succeeded, but Cloud Control gave no identifier")
		}
		return nil, c.fail(err)
	}
	live, readErr := c.readWritten(ctx, err == nil)
	if live == nil { // the resource must reach the state even so
		live = plan.Readable(c.kind.schema(), declared)
	}
	if err == nil {
		err = readErr
	}
	if err != nil {
		return nil, wire.PartialFailure(c.fail(err), c.id, c.state(live, declared), nil)
	}
	return &pulumirpc.CreateResponse{Id: c.id, Properties: c.state(live, declared).Encode()}, nil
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

// Update implements the protocol.
func (p *Provider) Update(ctx context.Context, req *pulumirpc.UpdateRequest) (*pulumirpc.UpdateResponse, error) {
	c, err := p.newCall(req.GetUrn(), req.GetId(), req.GetNews(), req.GetOldInputs(), req.GetOlds())
	if err != nil {
		return nil, err
	}
	defer c.log.Status("")
	if err := c.load(ctx, recent); err != nil { // which properties are write-only changes over time
		return nil, c.fail(err)
	}
	if req.GetPreview() {
		return &pulumirpc.UpdateResponse{Properties: c.preview().Encode()}, nil
	}
	ctx, cancel := withTimeout(ctx, req.GetTimeout())
	defer cancel()

	in := c.planInput()
	if !in.Type.CannotUpdate() { // the engine updates such a type only after a failed create: any real change has replaced
		err = c.resources().Update(ctx, c.id, func(live doc.Object) []plan.Operation {
			fresh := in
			fresh.Live = live
			return plan.Patch(c.ignoring(req.GetIgnoreChanges(), fresh))
		})
	}
	err = c.explainUnsendable(err, in.Now)
	live, readErr := c.readWritten(ctx, err == nil)
	switch {
	case live == nil || readErr != nil:
		return nil, c.fail(errors.Join(err, readErr)) // the state stays as it was, so the next run tries again
	case err == nil:
		return &pulumirpc.UpdateResponse{Properties: c.state(live, in.Now).Encode()}, nil
	}

	// AWS rolls nothing back. The engine keeps the old inputs, so the outputs show them with what did change.
	failure, previous := c.fail(err), in.Live
	c.news.Secrets = append(c.news.Secrets, c.oldInputs.Secrets...)
	c.news.Object, in.Now, in.Live = c.oldInputs.Object, in.Before, live
	return nil, wire.PartialFailure(failure, c.id, c.state(live, plan.Rebase(in, previous)), nil)
}

// explainUnsendable adds a likely cause to an update's failed validation: AWS
// demands a required property in the result, yet refuses it in the patch if it
// is both write-only and create-only.
func (c *call) explainUnsendable(err error, declared doc.Object) error {
	t := c.kind.schema()
	for _, p := range slices.Concat(t.WriteOnly, t.CreateOnly) {
		if err != nil && strings.Contains(err.Error(), "Model validation failed") && strings.Contains(err.Error(), p[len(p)-1]) &&
			t.WriteOnly.Cover(p) && t.CreateOnly.Cover(p) && len(p.Select(declared)) > 0 {
			return fmt.Errorf("%w\n%s is write-only and create-only, so no update can carry it. "+
				"To make this change, name it in the replaceOnChanges option", err, c.kind.inputPath(p))
		}
	}
	return err
}

// Delete implements the protocol. It needs no schema.
func (p *Provider) Delete(ctx context.Context, req *pulumirpc.DeleteRequest) (*emptypb.Empty, error) {
	c, err := p.newCall(req.GetUrn(), req.GetId(), nil, req.GetOldInputs(), req.GetProperties())
	if err != nil {
		return nil, err
	}
	defer c.log.Status("")
	ctx, cancel := withTimeout(ctx, req.GetTimeout())
	defer cancel()
	return &emptypb.Empty{}, c.fail(c.resources().Delete(ctx, c.id))
}

// preview returns the outputs as far as they are known without a request. What
// AWS sets is unknown, save that an update keeps the resource's names for itself.
func (c *call) preview() wire.Document {
	if c.isExtension {
		return wire.Document{Object: doc.Object{"outputs": doc.Unknown{}}}
	}
	t := c.kind.schema()
	short := strings.ToLower(t.Name[strings.LastIndex(t.Name, ":")+1:])
	outputs := doc.Overlay(c.news.Object, nil)
	for _, name := range t.Shape().Fields() {
		key, old := schema.TopName(name), c.outputs.Object[schema.TopName(name)]
		identifies := t.Identifier.Cover(schema.Pointer{name}) || t.CreateOnly.Cover(schema.Pointer{name}) ||
			slices.Contains([]string{"arn", "id", "name"}, strings.TrimPrefix(strings.ToLower(name), short))
		switch {
		case outputs[key] != nil:
		case old != nil && (identifies || t.IsInput(name) && c.oldInputs.Object[key] == nil):
			outputs[key] = old
		case !t.IsInput(name):
			outputs[key] = doc.Unknown{}
		}
	}
	return wire.Document{Object: outputs, Secrets: slices.Concat(c.news.Secrets, c.outputs.Secrets)}
}
