package awsnative

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/grpc"

	"tenon/internal/aws/cloudcontrol"
	"tenon/internal/aws/plan"
	"tenon/internal/doc"
	"tenon/internal/provider/wire"
)

// trace finds out what earlier runs began on the resource and did not store the end of.
func (c *call) trace(ctx context.Context) error {
	found, err := c.resources().Trace(ctx, c.id, c.stamp)
	found.Marks = append(found.Marks, c.storedMarks()...)
	slices.Sort(found.Marks)
	c.earlier = cloudcontrol.Trace{Marks: slices.Compact(found.Marks), Deleted: found.Deleted}
	if cloudcontrol.IsRefusal(err) {
		c.warnUntraced(err)
		return nil
	}
	return err
}

// traceIfOnline is trace for a preview, which must work with no connection to AWS, and should find that out only once.
func (c *call) traceIfOnline(ctx context.Context) {
	if c.offline.Load() {
		c.earlier.Marks = c.storedMarks()
	} else if err := c.trace(ctx); err != nil && !c.offline.Swap(true) {
		c.warnUntraced(err)
	}
}

func (c *call) storedMarks() (marks []plan.Mark) {
	for _, mark := range doc.List(c.outputs.Object, unsureKey) {
		marks = append(marks, plan.Mark(doc.String(mark)))
	}
	return marks
}

func (c *call) warnUntraced(err error) {
	reason, _, _ := strings.Cut(err.Error(), "\n")
	c.Engine.Log("", wire.Redactor{}).Warn("cloudformation:ListResourceRequests failed, so Tenon cannot see what a killed run has updated or deleted (" + reason + ")")
}

// awaitEarlier waits for the writes that earlier runs left under way. Until they end, a read tells nothing.
func (c *call) awaitEarlier(ctx context.Context) (err error) {
	if token := doc.String(c.outputs.Object, requestKey); token != "" {
		err = c.resources().AwaitRequest(ctx, token)
	}
	if err == nil && (len(c.earlier.Marks) > 0 || c.earlier.Deleted) {
		err = c.resources().AwaitQuiet(ctx, c.id)
	}
	if err != nil {
		return fmt.Errorf("waiting for a write that an earlier run began: %w", err)
	}
	return nil
}

// readAfterEarlier reads the resource once those writes have ended. It returns nil if that does not exist.
func (c *call) readAfterEarlier(ctx context.Context) (doc.Object, error) {
	defer c.log.Status("")
	if err := c.awaitEarlier(ctx); err != nil {
		return nil, err
	}
	return c.resources().Get(ctx, c.id)
}

// resumed takes in what unfinished updates did. Their programs are not known, so every value that they wrote counts as secret.
func (c *call) resumed(in plan.Input, live doc.Object) plan.Input {
	in = in.Resumed(live)
	for _, mark := range c.earlier.Marks {
		if doc.At(in.Attempted, mark.Path()...) != nil {
			c.outputs.Secrets = append(c.outputs.Secrets, c.kind.outputPath(c.kind.inputPath(mark.Path())))
		}
	}
	return in
}

// engineContext ends when the engine stops waiting for a call's answer. The call's own context also ends on Ctrl-C.
func engineContext(ctx context.Context) context.Context {
	if stream, isRemote := grpc.ServerTransportStreamFromContext(ctx).(interface{ Context() context.Context }); isRemote {
		return stream.Context()
	}
	return context.WithoutCancel(ctx)
}
