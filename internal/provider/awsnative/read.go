package awsnative

import (
	"context"
	"errors"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"tenon/internal/aws/plan"
	"tenon/internal/doc"
	"tenon/internal/provider/wire"
)

// Read implements the protocol: a refresh, an import or a get.
func (p *Provider) Read(ctx context.Context, req *pulumirpc.ReadRequest) (*pulumirpc.ReadResponse, error) {
	c, err := p.newCall(req.GetUrn(), req.GetId(), req.GetInputs(), req.GetInputs(), req.GetProperties())
	if err != nil {
		return nil, err
	}
	importing := c.baseline() == nil
	if c.isEmulator() {
		return c.readEmulator(req)
	}
	if importing && c.isExtension {
		return nil, errors.New("an ExtensionResource cannot be imported, since its ID does not tell its type")
	}
	live, err := c.readAfterEarlier(ctx)
	if err != nil || live == nil {
		return &pulumirpc.ReadResponse{}, c.fail(err)
	}
	if err := c.loadFor(ctx, live); err != nil {
		return nil, c.fail(err)
	}
	if importing {
		c.acknowledge(c.history(ctx))
		return c.adopt(live), nil
	}

	// The inputs stay what the program declared. Drift goes to the baseline, where Diff looks for it.
	in := c.resumed(c.planInput(), live)
	c.noteMissed(ctx, in, live)
	if in.JustImported() && in.Attempted == nil && len(in.Unsure) == 0 {
		return c.adopt(live), nil // no program has described it since its import
	}
	for _, path := range plan.OthersAdded(in, live) {
		c.log.Info(c.kind.inputName(path) + " has new items that the program does not declare. " +
			"Other resources add to this list too, so they are left alone. " +
			"To remove one, declare it, run `pulumi up`, and then drop it")
	}
	return &pulumirpc.ReadResponse{Id: c.id, Properties: c.state(plan.Refreshed(in, live)).Encode(), Inputs: req.GetInputs()}, nil
}

// adopt answers an import. The baseline starts empty: see plan.Input.Settled.
func (c *call) adopt(live doc.Object) *pulumirpc.ReadResponse {
	t := c.kind.schema()
	var hidden []string
	for _, p := range t.WriteOnly {
		hidden = append(hidden, c.kind.inputName(p))
	}
	if len(hidden) > 0 {
		c.log.Info("AWS never returns these properties, so they were not read: " + strings.Join(hidden, ", "))
	}
	inputs := wire.Document{Object: c.kind.asInputs(plan.Importable(t, live, c.tagRules()), nil)}
	for _, path := range c.news.Secrets {
		inputs.Secrets = append(inputs.Secrets, path.UpToList())
	}
	c.news.Object = nil
	return &pulumirpc.ReadResponse{Id: c.id, Properties: c.state(plan.Record{Stored: live, Baseline: doc.Object{}}).Encode(), Inputs: inputs.Encode()}
}
