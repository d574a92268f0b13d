package kubernetes

import (
	"context"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"

	"tenon/internal/provider/wire"
)

// Delete implements the protocol. After any error the engine keeps the state as it was.
func (p *Provider) Delete(ctx context.Context, req *pulumirpc.DeleteRequest) (*emptypb.Empty, error) {
	c, err := p.newCall(req.GetUrn(), nil, req.GetOldInputs(), req.GetProperties())
	if err != nil {
		return nil, err
	}
	c.customTimeout = wire.Seconds(req.GetTimeout())
	return &emptypb.Empty{}, c.finish(outcome{}, c.resource().delete(c.context(ctx)))
}

func (c *call) delete(ctx context.Context) error {
	stored, err := c.stored()
	if err != nil {
		return err
	}
	job, err := c.job(stored.Memory.Declared, stored)
	if err == nil {
		err = c.confirmCluster(ctx, stored)
	}
	if err == nil {
		job.Options.Remove = nil // all that the Patch did is to be undone
		err = job.Delete(ctx, stored.Live, stored.Memory)
	}
	return c.afterDelete(err)
}
