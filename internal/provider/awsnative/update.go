package awsnative

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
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
	u := &update{call: c, ignoreChanges: req.GetIgnoreChanges(), history: c.history(ctx), in: c.planInput()}
	if !c.hasMissed(u.history) {
		u.in = c.updateInput(u.ignoreChanges)
	}
	if req.GetPreview() {
		c.warn(c.patch(u.in, u.ignoreChanges, u.in.Stored, "").Notices)
		response := &pulumirpc.UpdateResponse{Properties: c.preview().Encode()}
		if c.log.WantsPlans() {
			u.reportUpdate(ctx)
		}
		return response, c.fail(c.foresee(ctx))
	}
	ctx, cancel := withTimeout(ctx, req.GetTimeout())
	defer cancel()
	if u.in, err = c.catchUp(ctx, u.in); err != nil {
		return nil, c.fail(err)
	}
	if c.hasMissed(u.history) {
		err = u.recover(ctx)
	} else {
		c.prior = nil
		err = u.send(ctx, nil)
	}
	if u.before == nil {
		return nil, c.fail(err) // nothing was sent
	}
	return u.finish(ctx, c.report(u.notices, err))
}

// An update is a call to Update, with what it has learnt so far.
type update struct {
	*call
	ignoreChanges []string
	history       *cloudcontrol.History
	in            plan.Input
	// before is the first model that a patch was made for.
	before  doc.Object
	notices []plan.Notice
}

// patch returns the patch for a model.
func (c *call) patch(in plan.Input, ignoreChanges []string, live doc.Object, refusals string) plan.Update {
	if in.Type.Lacks("update") { // the engine updates such a type only after a failed create: any real change has replaced it
		return plan.Update{}
	}
	return plan.Patch(c.ignoring(ignoreChanges, in, live), live, plan.Evidence{SchemaIsCurrent: c.described, Refusals: refusals})
}

// heeding returns the plan's input with ignoreChanges applied to a model.
func (u *update) heeding(model doc.Object) plan.Input {
	return u.ignoring(u.ignoreChanges, u.in, model)
}

func (u *update) effect() []plan.Mark { return plan.Effect(u.heeding(u.in.Stored), u.priorModel(u.in)) }

// send carries out the update. For suspected, see cloudcontrol.Update.
func (u *update) send(ctx context.Context, suspected []plan.Mark) error {
	return u.resources().Update(ctx, cloudcontrol.Update{
		ID: u.id, History: u.history, Effect: u.effect(), Suspected: suspected,
		Decide: func(live doc.Object, refusals string) []plan.Operation {
			if u.before == nil {
				u.before = live
			}
			patch := u.patch(u.in, u.ignoreChanges, live, refusals)
			u.notices = append(u.notices, patch.Notices...)
			return patch.Operations
		},
	})
}

// recover is send for a resource whose state has missed an update.
func (u *update) recover(ctx context.Context) error {
	live, err := u.readAfterEarlier(ctx)
	if live == nil {
		return cmp.Or(err, cloudcontrol.ErrGone)
	}
	u.prior = u.priorModel(u.in)
	recovery := plan.Recover(u.in, u.prior, live)
	operations := func(in plan.Input) []plan.Operation { return u.patch(in, u.ignoreChanges, live, "").Operations }
	if u.in = recovery.Unproven; reflect.DeepEqual(operations(recovery.Unproven), operations(recovery.Proven)) {
		return u.send(ctx, nil)
	}
	u.in.Resend = true
	if err = u.send(ctx, plan.Changed(u.in, u.prior, live)); !errors.Is(err, cloudcontrol.ErrConfirmed) {
		return err
	}
	u.in, u.notices = recovery.Proven, nil
	return u.send(ctx, nil)
}

// finish reads the resource again, and answers with its state. err is how the update has ended.
func (u *update) finish(ctx context.Context, err error) (*pulumirpc.UpdateResponse, error) {
	sent := plan.Compare(u.heeding(u.before))
	after, readErr := u.readWritten(ctx, err == nil)
	succeeded := err == nil && readErr == nil
	if u.hasMissed(u.history) && after != nil {
		others := plan.Except(plan.Changed(u.in, u.prior, after), u.effect())
		if u.hide(others); succeeded && len(others) > 0 {
			u.log.Warn("nothing proves that a killed run made these changes, so they are left as they are: " + u.inputNames(others))
		}
	}
	if succeeded || !u.hasMissed(u.history) { // otherwise the next run must recover again
		u.acknowledge(u.history)
	}
	if succeeded {
		return &pulumirpc.UpdateResponse{Properties: u.state(plan.AfterUpdate(u.in, sent, u.before, after)).Encode()}, nil
	}
	_, isUnfinished := errors.AsType[cloudcontrol.Unfinished](err)
	isUnsure := isUnfinished || after == nil // AWS may have applied the patch, or may still do so
	if isUnsure {
		after = u.in.Stored
	}
	record := plan.AfterFailedUpdate(u.in, sent, u.before, after)
	if isUnsure {
		isSecret := func(p schema.Pointer) bool { return u.news.HasSecret(u.kind.inputPath(p)) }
		record.Unsure = plan.Marks(u.in, plan.Compare(u.heeding(u.in.Stored)), isSecret)
	}
	// The engine keeps the old inputs, and the outputs may have secrets of both.
	u.news = wire.Document{Object: u.oldInputs.Object, Secrets: slices.Concat(u.news.Secrets, u.oldInputs.Secrets)}
	return nil, u.partial(cmp.Or(err, readErr), record)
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
