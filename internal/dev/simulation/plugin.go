package simulation

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"sync"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"

	"tenon/internal/provider/kubernetes"
)

// A plugin is one running provider.
type plugin struct {
	pulumirpc.ResourceProviderClient
	// stop ends it, and returns once it has gone.
	stop func()
}

// startPlugin starts a binary or, if none is named, a provider in this process.
func startPlugin(binary string) (plugin, error) {
	start := serve
	if binary != "" {
		start = func(ctx context.Context) (int, func(), error) { return execute(ctx, binary) }
	}
	ctx, cancel := context.WithCancel(context.Background())
	port, wait, err := start(ctx)
	if err != nil {
		cancel()
		return plugin{}, err
	}
	conn, err := grpc.NewClient(fmt.Sprintf("passthrough:///127.0.0.1:%d", port),
		grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithStaticConnWindowSize(1<<20))
	if err != nil {
		cancel()
		return plugin{}, err
	}
	return plugin{pulumirpc.NewResourceProviderClient(conn), func() {
		conn.Close()
		cancel()
		wait()
	}}, nil
}

func serve(ctx context.Context) (port int, wait func(), err error) {
	provider := kubernetes.New()
	handle, err := provider.Listen(ctx, provider)
	return handle.Port, func() { <-handle.Done }, err
}

func execute(ctx context.Context, binary string) (port int, wait func(), err error) {
	cmd := exec.CommandContext(ctx, binary)
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err == nil {
		_, err = fmt.Fscanln(out, &port)
	}
	return port, func() { _ = cmd.Wait() }, err // it always ends by our signal
}

// configure makes the engine's first calls.
func (p plugin) configure(ctx context.Context, engineAddress string, s *stack) error {
	settings, err := structpb.NewStruct(s.settings)
	if err != nil {
		return err
	}
	if _, err := p.Attach(ctx, &pulumirpc.PluginAttach{Address: engineAddress}); err != nil {
		return err
	}
	checked, err := p.CheckConfig(ctx, &pulumirpc.CheckRequest{Urn: s.providerURN(), News: settings})
	if err := errors.Join(err, failureOf(checked)); err != nil {
		return err
	}
	_, err = p.Configure(ctx, &pulumirpc.ConfigureRequest{
		Args: checked.GetInputs(), AcceptSecrets: true, AcceptResources: true, SendsOldInputs: true, SendsOldInputsToDelete: true,
		Id: new(s.providerID), Urn: new(s.providerURN()), Name: new("cluster"), Type: new(providerType),
	})
	return err
}

func failureOf(checked *pulumirpc.CheckResponse) error {
	if failures := checked.GetFailures(); len(failures) > 0 {
		return fmt.Errorf("%v", failures)
	}
	return nil
}

// A message is a line that a provider has logged about a resource.
type message struct {
	urn, text string
	warning   bool
}

// A logService is the engine's end of the providers' logs.
type logService struct {
	pulumirpc.UnimplementedEngineServer
	mu       sync.Mutex
	messages []message
}

// Log implements the protocol.
func (l *logService) Log(_ context.Context, req *pulumirpc.LogRequest) (*emptypb.Empty, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !req.GetEphemeral() {
		l.messages = append(l.messages, message{req.GetUrn(), req.GetMessage(), req.GetSeverity() == pulumirpc.LogSeverity_WARNING})
	}
	return &emptypb.Empty{}, nil
}

// take returns what was logged since the last call.
func (l *logService) take() []message {
	l.mu.Lock()
	defer l.mu.Unlock()
	taken := slices.Clone(l.messages)
	l.messages = nil
	return taken
}
