// Package awsnative is Tenon's provider for AWS Cloud Control: the plugin
// protocol's calls, driven by CloudFormation schemas with no code for any one type.
package awsnative

import (
	"context"
	"errors"
	"os"
	"sync"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"tenon/internal/aws/cloudcontrol"
	"tenon/internal/aws/schema"
	"tenon/internal/doc"
	"tenon/internal/memo"
	"tenon/internal/provider/wire"
	"tenon/internal/version"
)

// A Provider serves one provider resource, and so one region of one account, for one run.
type Provider struct {
	*wire.Plugin

	settings settings
	client   *cloudcontrol.Client
	// instance is the ID of the provider's own resource, which tells this stack from others of the same name. Older engines give none.
	instance string
	// tableTypes holds the parsed schemas of the table, by name.
	tableTypes memo.Memo[string, *schema.Type]
	// names tells Diff and Create what Check knew of each resource's name.
	names nameRecords
	// fallback says once that the table is used in place of AWS's schemas.
	fallback sync.Once
	// unlisted says once that the recent requests cannot be listed.
	unlisted sync.Once
	// made holds what this run has created, by its type and ID.
	made sync.Map
	// current holds the stamp of each entry that the program still has, by its type and ID.
	current sync.Map
	// predecessors holds, by URN, the entry that a create would replace. The engine diffs or deletes that first, unless it is told to replace.
	predecessors sync.Map
}

// New returns a provider that is not configured yet.
func New() *Provider {
	return &Provider{Plugin: wire.NewPlugin(version.AWSNative)}
}

// CheckConfig implements the protocol.
func (p *Provider) CheckConfig(_ context.Context, req *pulumirpc.CheckRequest) (*pulumirpc.CheckResponse, error) {
	news, err := wire.Decode(req.GetNews())
	if err != nil {
		return nil, err
	}
	_, faults := readSettings(news.Object, os.Getenv)
	return wire.ConfigResponse(req, faults), nil
}

// DiffConfig implements the protocol. A new region replaces the provider, since
// its resources would otherwise be looked for where they are not, and be forgotten.
func (p *Provider) DiffConfig(_ context.Context, req *pulumirpc.DiffRequest) (*pulumirpc.DiffResponse, error) {
	return wire.ConfigDiff(req, func(_ []string, olds, news doc.Object) []string {
		if before, after := doc.String(olds, "region"), doc.String(news, "region"); before != "" && after != "" && before != after {
			return []string{"region"}
		}
		return nil
	})
}

// Configure implements the protocol. It makes no request: the credentials are checked before their first use.
func (p *Provider) Configure(ctx context.Context, req *pulumirpc.ConfigureRequest) (*pulumirpc.ConfigureResponse, error) {
	args, err := wire.Decode(req.GetArgs())
	if err != nil {
		return nil, err
	}
	p.instance = req.GetId()
	if err := p.configure(ctx, args.Object, func(*settings) {}); err != nil {
		return nil, err
	}
	return &pulumirpc.ConfigureResponse{AcceptSecrets: true, SupportsPreview: true, SupportsAutonamingConfiguration: true}, nil
}

// configure reads the settings, lets adjust change them, and prepares the client.
func (p *Provider) configure(ctx context.Context, values doc.Object, adjust func(*settings)) (err error) {
	s, faults := readSettings(values, os.Getenv)
	if len(faults) > 0 {
		return faults[0]
	}
	if s.aws.Region == "" {
		return errors.New("no AWS region is set: run `pulumi config set aws-native:region REGION`, or set AWS_REGION")
	}
	adjust(&s)
	if warning := s.ambiguousCredentials(os.Getenv); warning != "" {
		p.Engine.Log("", wire.Redactor{}).Warn(warning)
	}
	p.settings = s
	p.client, err = cloudcontrol.New(ctx, s.aws)
	return err
}
