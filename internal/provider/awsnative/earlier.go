package awsnative

import (
	"context"
	"fmt"
	"strings"

	"google.golang.org/grpc"

	"tenon/internal/aws/plan"
	"tenon/internal/doc"
	"tenon/internal/provider/wire"
)

// isDeleted reports whether a delete that the state does not know of has removed the resource.
// A preview must work with no connection to AWS, so a failure counts as no.
func (c *call) isDeleted(ctx context.Context) bool {
	deleted, err := c.resources().WasDeleted(ctx, c.id)
	c.warnIfUnlisted(err)
	if !deleted || c.resources().AwaitQuiet(ctx, c.id) != nil {
		return false
	}
	live, err := c.readAfterEarlier(ctx)
	return live == nil && err == nil
}

func (c *call) warnIfUnlisted(err error) {
	if err == nil {
		return
	}
	c.unlisted.Do(func() {
		reason, _, _ := strings.Cut(err.Error(), "\n")
		c.Engine.Log("", wire.Redactor{}).Warn("cloudformation:ListResourceRequests failed, so Tenon cannot see what a killed run has done (" + reason + ")")
	})
}

// unsure returns the marks of an update whose end the state does not know.
func (c *call) unsure() (marks []plan.Mark) {
	for _, mark := range doc.List(c.outputs.Object, unsureKey) {
		marks = append(marks, plan.Mark(doc.String(mark)))
	}
	return marks
}

// awaitEarlier waits for the writes that earlier runs left under way. Until they end, a read tells nothing.
func (c *call) awaitEarlier(ctx context.Context) (err error) {
	if token := doc.String(c.outputs.Object, requestKey); token != "" {
		err = c.resources().AwaitRequest(ctx, token)
	}
	if err == nil && len(c.unsure()) > 0 {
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
	if c.history(ctx).IsBusy {
		if err := c.resources().AwaitQuiet(ctx, c.id); err != nil {
			return nil, fmt.Errorf("waiting for an update that is under way: %w", err)
		}
	}
	return c.resources().Get(ctx, c.id)
}

// resumed takes in what unfinished updates did. Their programs are not known, so every value that they wrote counts as secret.
func (c *call) resumed(in plan.Input, live doc.Object) plan.Input {
	in = in.Resumed(live)
	for _, mark := range c.unsure() {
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
