package kubernetes

import (
	"context"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"tenon/internal/doc"
	"tenon/internal/kube/apply"
	"tenon/internal/kube/object"
	"tenon/internal/provider/wire"
)

// Update implements the protocol.
func (p *Provider) Update(ctx context.Context, req *pulumirpc.UpdateRequest) (*pulumirpc.UpdateResponse, error) {
	c, err := p.newCall(req.GetUrn(), req.GetNews(), req.GetOldInputs(), req.GetOlds())
	if err != nil {
		return nil, err
	}
	c.preview, c.customTimeout, c.ignoreChanges = req.GetPreview(), wire.Seconds(req.GetTimeout()), req.GetIgnoreChanges()
	o, err := c.resource().update(c.context(ctx))
	if err = c.finish(o, err); err != nil {
		return nil, err
	}
	return &pulumirpc.UpdateResponse{Properties: o.outputs.Encode()}, nil
}

func (c *call) update(ctx context.Context) (outcome, error) {
	stored, err := c.stored()
	if err != nil {
		return outcome{}, err
	}
	return c.write(ctx, stored, func(job apply.Job, declared doc.Object) (apply.Result, error) {
		return job.Update(ctx, declared, stored.Memory, object.UID(stored.Live))
	})
}
