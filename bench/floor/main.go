// Command floor is a provider that does no work, and answers with the state that Tenon has left for the same program.
// Under it, a run takes only the engine's and the program's time.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"
	"runtime"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"

	"tenon/internal/doc"
	"tenon/internal/provider/wire"
	"tenon/internal/version"
)

type floor struct {
	*wire.Plugin
	// recorded is Tenon's state, in its order. It is empty if Tenon has not done this work.
	recorded []resource
}

// A resource is an inspect.Stored as JSON. That package would make this program as large as Tenon.
type resource struct {
	URN, Parent                 urn.URN
	Inputs, Outputs             doc.Object
	InputSecrets, OutputSecrets []doc.Path
}

// outputs returns what Tenon has stored for a resource, or else its inputs.
func (f floor) outputs(name string, inputs *structpb.Struct) *structpb.Struct {
	wanted := urn.URN(name)
	for _, r := range f.recorded {
		if r.URN.Name() == wanted.Name() && r.URN.Type() == wanted.Type() {
			return wire.Document{Object: r.Outputs, Secrets: r.OutputSecrets}.Encode()
		}
	}
	return inputs
}

// Construct registers the children that Tenon has stored, in the same order, and as many at a time as the engine runs.
func (f floor) Construct(ctx context.Context, req *pulumirpc.ConstructRequest) (*pulumirpc.ConstructResponse, error) {
	component, err := wire.RegisterComponent(ctx, req)
	if err != nil {
		return nil, err
	}
	defer component.Close()
	var children []wire.Child
	for _, r := range f.recorded {
		if r.Parent == "" || r.Parent.Name() != req.GetName() {
			continue
		}
		child := wire.Child{Type: string(r.URN.Type()), Name: r.URN.Name(), Inputs: wire.Document{Object: r.Inputs, Secrets: r.InputSecrets}}
		child.Helper = strings.HasPrefix(child.Type, "kubernetes:helm.sh/") // the SDK has no class for it
		if earlier := len(children) - 4*runtime.NumCPU(); earlier >= 0 {
			child.Follows = []int{earlier}
		}
		children = append(children, child)
	}
	return component.Finish(ctx, children, "")
}

func (floor) Configure(context.Context, *pulumirpc.ConfigureRequest) (*pulumirpc.ConfigureResponse, error) {
	return &pulumirpc.ConfigureResponse{AcceptSecrets: true, SupportsPreview: true}, nil
}

func (floor) Check(_ context.Context, req *pulumirpc.CheckRequest) (*pulumirpc.CheckResponse, error) {
	return &pulumirpc.CheckResponse{Inputs: req.GetNews()}, nil
}

func (floor) Diff(_ context.Context, req *pulumirpc.DiffRequest) (*pulumirpc.DiffResponse, error) {
	if proto.Equal(req.GetOldInputs(), req.GetNews()) {
		return &pulumirpc.DiffResponse{Changes: pulumirpc.DiffResponse_DIFF_NONE}, nil
	}
	return &pulumirpc.DiffResponse{Changes: pulumirpc.DiffResponse_DIFF_SOME}, nil
}

func (f floor) Create(_ context.Context, req *pulumirpc.CreateRequest) (*pulumirpc.CreateResponse, error) {
	return &pulumirpc.CreateResponse{Id: req.GetName(), Properties: f.outputs(req.GetUrn(), req.GetProperties())}, nil
}

func (f floor) Update(_ context.Context, req *pulumirpc.UpdateRequest) (*pulumirpc.UpdateResponse, error) {
	return &pulumirpc.UpdateResponse{Properties: f.outputs(req.GetUrn(), req.GetNews())}, nil
}

func (floor) Read(_ context.Context, req *pulumirpc.ReadRequest) (*pulumirpc.ReadResponse, error) {
	return &pulumirpc.ReadResponse{Id: req.GetId(), Properties: req.GetProperties(), Inputs: req.GetInputs()}, nil
}

func (floor) Delete(context.Context, *pulumirpc.DeleteRequest) (*emptypb.Empty, error) {
	return &emptypb.Empty{}, nil
}

func main() {
	provider := floor{Plugin: wire.NewPlugin(version.Kubernetes)}
	if state, err := os.ReadFile(os.Getenv("BENCH_STATE")); err == nil {
		if err := json.Unmarshal(state, &provider.recorded); err != nil {
			log.Fatal(err)
		}
	}
	if err := provider.Main(provider, os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}
