package kubernetes

import (
	"context"
	"errors"
	"fmt"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"tenon/internal/doc"
	"tenon/internal/kube/apply"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/state"
	"tenon/internal/provider/wire"
)

// Create implements the protocol.
func (p *Provider) Create(ctx context.Context, req *pulumirpc.CreateRequest) (*pulumirpc.CreateResponse, error) {
	c, err := p.newCall(req.GetUrn(), req.GetProperties(), nil, nil)
	if err != nil {
		return nil, err
	}
	c.preview, c.customTimeout = req.GetPreview(), wire.Seconds(req.GetTimeout())
	o, err := c.resource().create(c.context(ctx))
	if err = c.finish(o, err); err != nil {
		return nil, err
	}
	if c.preview {
		o.id = ""
	}
	return &pulumirpc.CreateResponse{Id: o.id, Properties: o.outputs.Encode()}, nil
}

func (c *call) create(ctx context.Context) (outcome, error) {
	if !c.isPatch() {
		c.noteCreation(c.news.Object)
	}
	return c.write(ctx, state.State{}, func(job apply.Job, declared doc.Object) (apply.Result, error) {
		if job.Patch {
			return job.Update(ctx, declared, plan.Memory{}, "")
		}
		// In the preview of a replacement, the object that is to go is still there.
		replacing := c.preview && has(&c.existing, c.urn)
		result, err := job.Create(ctx, declared)
		exists, clash := errors.AsType[*apply.ExistsError](err)
		switch {
		case clash && replacing:
			return apply.Result{}, job.CheckCreatable(ctx, declared)
		case clash && c.settings.adopt:
			if job.Manager == "" {
				job.Manager = c.abandonedManager(ctx, exists.Live)
			}
			return job.Adopt(ctx, declared, exists.Live)
		case clash:
			return result, fmt.Errorf("%w%s", err, c.waysToAdopt(ctx, exists))
		}
		return result, err
	})
}
