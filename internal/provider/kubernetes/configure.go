package kubernetes

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"tenon/internal/doc"
	"tenon/internal/provider/kubernetes/run"
	"tenon/internal/provider/kubernetes/settings"
	"tenon/internal/provider/wire"
)

// CheckConfig implements the protocol. It adds the settings that the stack's configuration has for the
// provider to its inputs. The engine stores those, so they also hold in a refresh, a destroy and `tenon doctor`.
func (p *Provider) CheckConfig(_ context.Context, req *pulumirpc.CheckRequest) (*pulumirpc.CheckResponse, error) {
	news, err := wire.Decode(req.GetNews())
	if err != nil {
		return nil, err
	}
	added, stackFaults := settings.FromStack(news.Object, urn.URN(req.GetUrn()), os.Getenv)
	s, faults := settings.Read(doc.Overlay(news.Object, added), os.Getenv)
	misspelt, ignored := settings.Unknown(news.Object, os.Getenv)
	for _, key := range ignored {
		p.Engine.Log(req.GetUrn(), wire.Redactor{}).Warn(fmt.Sprintf("the kubernetes provider has no setting %q, so that has no effect", key))
	}
	faults = slices.Concat(misspelt, stackFaults, faults, s.Contradictions(news.Object, urn.URN(req.GetUrn())), s.KubeconfigMistakes())
	for i, fault := range faults {
		if fault.Key == "kubeconfig" { // given the setting's name in a field of its own, the engine would print its value
			faults[i] = wire.SettingError{Err: fault}
		}
	}
	response := wire.ConfigResponse(req, faults)
	inputs := wire.Document{Object: added}.Encode()
	for key, v := range response.GetInputs().GetFields() {
		if added[key] == nil && key != settings.ByProvider { // a change to another provider's settings is none to the default one
			inputs.Fields[key] = v
		}
	}
	response.Inputs = inputs
	return response, nil
}

// DiffConfig implements the protocol. Replacing a provider replaces all its
// resources, so that happens only if the program points it at another cluster.
func (p *Provider) DiffConfig(_ context.Context, req *pulumirpc.DiffRequest) (*pulumirpc.DiffResponse, error) {
	return wire.ConfigDiff(req, settings.MovedBy)
}

// Configure implements the protocol.
func (p *Provider) Configure(_ context.Context, req *pulumirpc.ConfigureRequest) (*pulumirpc.ConfigureResponse, error) {
	args, err := wire.Decode(req.GetArgs())
	if err != nil {
		return nil, err
	}
	s, faults := settings.Read(args.Object, os.Getenv)
	if len(faults) > 0 {
		return nil, faults[0]
	}
	p.run = run.Start(&p.Engine, s)
	p.run.ProviderID, p.run.ProviderURN = req.GetId(), urn.URN(req.GetUrn())
	p.Engine.AdviseWith(func(message string) string { return settings.WithCommands(urn.URN(req.GetUrn()), message) })
	p.OnStop(p.run.End)
	return &pulumirpc.ConfigureResponse{AcceptSecrets: true, SupportsPreview: true, SupportsAutonamingConfiguration: true}, nil
}
