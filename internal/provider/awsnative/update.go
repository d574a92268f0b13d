package awsnative

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"tenon/internal/aws/cloudcontrol"
	"tenon/internal/aws/plan"
	"tenon/internal/aws/schema"
	"tenon/internal/doc"
	"tenon/internal/provider/wire"
)

// Update implements the protocol.
func (p *Provider) Update(ctx context.Context, req *pulumirpc.UpdateRequest) (*pulumirpc.UpdateResponse, error) {
	c, err := p.newCall(req.GetUrn(), req.GetId(), req.GetNews(), req.GetOldInputs(), req.GetOlds())
	if err != nil {
		return nil, err
	}
	defer c.log.Status("")
	if c.isEmulator() {
		return c.updateEmulator(ctx, req)
	}
	if err := c.load(ctx, recent); err != nil { // which properties are write-only changes over time
		return nil, c.fail(err)
	}
	in := c.updateInput(req.GetIgnoreChanges())
	decide := func(live doc.Object, refusals string) plan.Update {
		if in.Type.Lacks("update") { // the engine updates such a type only after a failed create: any real change has replaced it
			return plan.Update{}
		}
		return plan.Patch(c.ignoring(req.GetIgnoreChanges(), in, live), live, plan.Evidence{SchemaIsCurrent: c.described, Refusals: refusals})
	}
	if req.GetPreview() {
		c.warn(decide(in.Stored, "").Notices)
		return &pulumirpc.UpdateResponse{Properties: c.preview().Encode()}, c.fail(c.foresee(ctx))
	}
	ctx, cancel := withTimeout(ctx, req.GetTimeout())
	defer cancel()

	if in, err = c.catchUp(ctx, in); err != nil {
		return nil, c.fail(err)
	}
	isSecret := func(p schema.Pointer) bool { return c.news.HasSecret(c.kind.inputPath(p)) }
	marks := plan.Marks(in, plan.Compare(c.ignoring(req.GetIgnoreChanges(), in, in.Stored)), isSecret)

	var before doc.Object
	var notices []plan.Notice
	err = c.resources().Update(ctx, c.id, func(live doc.Object, refusals string) []plan.Operation {
		if before == nil {
			before = live
		}
		update := decide(live, refusals)
		notices = append(notices, update.Notices...)
		return update.Operations
	})
	if before == nil {
		return nil, c.fail(err) // nothing was sent
	}
	err = c.report(notices, err)
	sent := plan.Compare(c.ignoring(req.GetIgnoreChanges(), in, before))
	after, readErr := c.readWritten(ctx, err == nil)
	if err == nil && readErr == nil {
		return &pulumirpc.UpdateResponse{Properties: c.state(plan.AfterUpdate(in, sent, before, after)).Encode()}, nil
	}

	_, isUnfinished := errors.AsType[cloudcontrol.Unfinished](err)
	isUnsure := isUnfinished || after == nil // AWS may have applied the patch, or may still do so
	if isUnsure {
		after = in.Stored
	}
	record := plan.AfterFailedUpdate(in, sent, before, after)
	if isUnsure {
		record.Unsure = marks
	}
	// The engine keeps the old inputs, and the outputs may have secrets of both.
	c.news = wire.Document{Object: c.oldInputs.Object, Secrets: slices.Concat(c.news.Secrets, c.oldInputs.Secrets)}
	return nil, c.partial(cmp.Or(err, readErr), record)
}

// catchUp waits for what earlier runs left unfinished, and returns the input with its outcome taken in.
func (c *call) catchUp(ctx context.Context, in plan.Input) (plan.Input, error) {
	if len(in.Unsure) == 0 && c.outputs.Object[requestKey] == nil {
		return in, nil
	}
	live, err := c.readAfterEarlier(ctx)
	switch {
	case live == nil:
		return in, cmp.Or(err, cloudcontrol.ErrGone)
	case len(in.Unsure) > 0:
		return c.resumed(in, live), nil
	}
	in.Stored = in.Type.Shape().Known(live) // it was the create that had not ended
	return in.Unfinished(), nil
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

// updateInput returns the plan's input. The engine updates a resource with no diff if its last write failed.
// Older state does not record what that write left undone, so then whatever the stored model lacks is sent.
func (c *call) updateInput(ignoreChanges []string) plan.Input {
	in := c.planInput()
	if in.Attempted != nil || in.Origin == plan.Imported || len(c.compare(ignoreChanges).Changes) > 0 {
		return in
	}
	in = in.Unfinished()
	for _, change := range plan.Compare(c.ignoring(ignoreChanges, in, in.Stored)).Changes {
		c.log.Warn("the last write failed, and AWS does not show the declared value of " + c.kind.inputName(change.Path) + ", so it is sent again")
	}
	return in
}

// report tells the user of an update's notices. One that explains why AWS refused it becomes a part of the error.
func (c *call) report(notices []plan.Notice, err error) error {
	for _, n := range notices {
		switch {
		case n.Reason != plan.Unsendable:
			c.log.Warn(c.describe(n))
		case err != nil && strings.Contains(err.Error(), "Model validation failed") && !strings.Contains(err.Error(), c.describe(n)):
			err = fmt.Errorf("%w\n%s", err, c.describe(n))
		}
	}
	return err
}
