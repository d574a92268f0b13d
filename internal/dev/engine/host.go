package engine

import (
	"context"
	"net"
	"slices"
	"sync"
	"sync/atomic"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"
)

// A Host is the engine's process for one preview or one real run. It starts providers, takes their messages, and ends them.
type Host struct {
	pulumirpc.UnimplementedEngineServer
	// Address is the same for all providers of the run. No other host gets it before Close.
	Address string
	server  *grpc.Server
	killed  atomic.Bool

	mu       sync.Mutex
	plugins  []*Plugin
	messages []Message
}

// A Message is a line that a provider has logged.
type Message struct {
	URN, Text string
	Warning   bool
	// Ephemeral is set for a line of progress, which the next one replaces.
	Ephemeral bool
}

// Listen starts a host on loopback.
func Listen() (*Host, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	h := &Host{Address: listener.Addr().String(), server: grpc.NewServer()}
	pulumirpc.RegisterEngineServer(h.server, h)
	go func() { _ = h.server.Serve(listener) }() // it ends with Close
	return h, nil
}

// errGone answers a provider whose engine was killed.
var errGone = status.Error(codes.Unavailable, "the engine has gone")

// RequirePulumiVersion implements the protocol. The model stands for a version that is new enough for anything.
func (h *Host) RequirePulumiVersion(context.Context, *pulumirpc.RequirePulumiVersionRequest) (*pulumirpc.RequirePulumiVersionResponse, error) {
	if h.killed.Load() {
		return nil, errGone
	}
	return &pulumirpc.RequirePulumiVersionResponse{}, nil
}

// Log implements the protocol.
func (h *Host) Log(_ context.Context, req *pulumirpc.LogRequest) (*emptypb.Empty, error) {
	if h.killed.Load() {
		return nil, errGone
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.messages = append(h.messages, Message{req.GetUrn(), req.GetMessage(), req.GetSeverity() == pulumirpc.LogSeverity_WARNING, req.GetEphemeral()})
	return &emptypb.Empty{}, nil
}

// Messages returns all that has been logged and not taken.
func (h *Host) Messages() []Message {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.messages)
}

// Take returns the messages since the last call, without the lines of progress.
func (h *Host) Take() []Message {
	h.mu.Lock()
	defer h.mu.Unlock()
	taken := slices.DeleteFunc(h.messages, func(m Message) bool { return m.Ephemeral })
	h.messages = nil
	return taken
}

// Cancel does what the first Ctrl-C does. The calls in flight may still answer, and the engine stores their answers.
func (h *Host) Cancel() { h.each((*Plugin).cancel) }

// End ends the run in order, as the engine does after a success and after a failure: each provider gets Cancel, and then an
// interrupt. The engine gives it five seconds to exit. The model waits until it has, so that a busy machine changes no result.
func (h *Host) End() {
	h.each(func(p *Plugin) {
		p.cancel()
		p.stop(p.process.interrupt)
	})
}

// Kill ends the run with no word to the providers.
func (h *Host) Kill() {
	h.killed.Store(true)
	h.each(func(p *Plugin) { p.stop(p.process.kill) })
}

// Close kills what is still running, and gives up the address.
func (h *Host) Close() {
	h.Kill()
	h.server.Stop()
}

func (h *Host) each(do func(*Plugin)) {
	h.mu.Lock()
	plugins := slices.Clone(h.plugins)
	h.mu.Unlock()
	var group sync.WaitGroup
	for _, p := range plugins {
		group.Go(func() { do(p) })
	}
	group.Wait()
}
