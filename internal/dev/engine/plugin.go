package engine

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"
	"github.com/pulumi/pulumi/sdk/v3/go/common/util/rpcutil"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"
)

// Unknown stands for a value that a preview does not know, such as the ID of a provider that is still to be created.
const Unknown = "04da6b54-80e4-46f7-96ec-b56ff0331ba9"

// A Plugin is one running provider.
type Plugin struct {
	pulumirpc.ResourceProviderClient
	conn    *grpc.ClientConn
	process process
	stopped sync.Once
}

type process struct {
	port                  int
	interrupt, kill, wait func()
}

// A Server is a provider that can run in the test's process.
type Server interface {
	pulumirpc.ResourceProviderServer
	Listen(context.Context, pulumirpc.ResourceProviderServer) (rpcutil.ServeHandle, error)
}

// Serve starts a provider in this process. Both an interrupt and a kill end the context that it listens
// under, so it can tell them apart only by Cancel, as it must when its engine dies.
func (h *Host) Serve(server Server, options ...grpc.DialOption) (*Plugin, error) {
	ctx, stop := context.WithCancel(context.Background())
	handle, err := server.Listen(ctx, server)
	if err != nil {
		stop()
		return nil, err
	}
	return h.attach(process{handle.Port, stop, stop, func() { <-handle.Done }}, options)
}

// Execute starts a provider's binary.
func (h *Host) Execute(cmd *exec.Cmd, options ...grpc.DialOption) (*Plugin, error) {
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, err
	}
	// A signal fails only if the process has gone already, and its exit status tells no more than that it was signalled.
	p := process{
		interrupt: func() { _ = cmd.Process.Signal(os.Interrupt) },
		kill:      func() { _ = cmd.Process.Kill() },
		wait:      func() { _ = cmd.Wait() },
	}
	if _, err := fmt.Fscanln(out, &p.port); err != nil {
		p.kill()
		p.wait()
		return nil, fmt.Errorf("%s has printed no port: %w", cmd.Path, err)
	}
	return h.attach(p, options)
}

func (h *Host) attach(started process, options []grpc.DialOption) (*Plugin, error) {
	conn, err := grpc.NewClient(fmt.Sprint("passthrough:///127.0.0.1:", started.port),
		append(options, grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithStaticConnWindowSize(1<<20))...)
	if err != nil {
		started.kill()
		return nil, err
	}
	p := &Plugin{ResourceProviderClient: pulumirpc.NewResourceProviderClient(conn), conn: conn, process: started}
	h.mu.Lock()
	h.plugins = append(h.plugins, p)
	h.mu.Unlock()
	_, err = p.Attach(context.Background(), &pulumirpc.PluginAttach{Address: h.Address})
	return p, err
}

// CheckSettings returns the checked inputs of the provider's own resource.
func (p *Plugin) CheckSettings(ctx context.Context, providerURN string, olds, news *structpb.Struct) (*structpb.Struct, error) {
	return inputsOf(p.CheckConfig(ctx, &pulumirpc.CheckRequest{Urn: providerURN, Olds: olds, News: news}))
}

// SetUp configures the provider as the resource with that URN and ID.
func (p *Plugin) SetUp(ctx context.Context, providerURN, id string, settings *structpb.Struct) error {
	parsed := urn.URN(providerURN)
	_, err := p.Configure(ctx, &pulumirpc.ConfigureRequest{
		Args: settings, AcceptSecrets: true, AcceptResources: true, SendsOldInputs: true, SendsOldInputsToDelete: true,
		Id: &id, Urn: &providerURN, Name: new(parsed.Name()), Type: new(string(parsed.Type())),
	})
	return err
}

func (p *Plugin) cancel() {
	_, _ = p.Cancel(context.Background(), &emptypb.Empty{}) // the engine ignores a failure too
}

// stop sends a signal, and returns once the provider has gone.
func (p *Plugin) stop(signal func()) {
	p.stopped.Do(func() {
		p.conn.Close()
		signal()
		p.process.wait()
	})
}
