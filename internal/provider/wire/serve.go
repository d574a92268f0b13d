package wire

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/signal"
	"path"
	"runtime"
	"strings"
	"sync/atomic"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/common/util/rpcutil"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/emptypb"

	"tenon/internal/change"
	"tenon/internal/debuglog"
)

// A Plugin implements the calls that are the same for every provider.
type Plugin struct {
	pulumirpc.UnimplementedResourceProviderServer
	Engine Engine

	version   string
	cancelled context.Context
	cancel    context.CancelFunc

	// working counts the calls under way. cancels counts the calls of Cancel, and interrupted records one that met others.
	working, cancels atomic.Int32
	interrupted      atomic.Bool
	onStop           atomic.Pointer[func(inOrder bool)]
}

// NewPlugin returns a plugin that reports the given version.
func NewPlugin(version string) *Plugin {
	p := &Plugin{version: version}
	p.cancelled, p.cancel = context.WithCancel(context.Background())
	return p
}

// GetPluginInfo implements the protocol.
func (p *Plugin) GetPluginInfo(context.Context, *emptypb.Empty) (*pulumirpc.PluginInfo, error) {
	return &pulumirpc.PluginInfo{Version: p.version}, nil
}

// Attach implements the protocol, for a provider that the engine did not start.
func (p *Plugin) Attach(_ context.Context, req *pulumirpc.PluginAttach) (*emptypb.Empty, error) {
	return &emptypb.Empty{}, p.Engine.Attach(req.GetAddress())
}

// Cancel implements the protocol: it ends the context of every call, running or still to come.
func (p *Plugin) Cancel(context.Context, *emptypb.Empty) (*emptypb.Empty, error) {
	if p.cancels.Add(1) > 1 || p.working.Load() > 0 {
		p.interrupted.Store(true)
	}
	p.cancel()
	return &emptypb.Empty{}, nil
}

// OnStop has f called before the provider exits, for which the engine gives it five seconds. inOrder says that the run has ended by
// itself, so that the engine has stored every answer. It then sends one Cancel, with no call under way, and an interrupt.
// Ctrl-C sends a Cancel of its own, after which the engine may drop any answer, and a killed engine sends nothing.
func (p *Plugin) OnStop(f func(inOrder bool)) { p.onStop.Store(&f) }

// guard runs one call. It ends the call's context on Cancel, and turns a panic into an
// error. The panic's value could hold a secret, so only the runtime's own errors are quoted.
func (p *Plugin) guard(ctx context.Context, method string, req any, run func(context.Context) error) (err error) {
	if debuglog.On() {
		logEnd := logCall(method, req)
		defer func() { logEnd(err) }()
	}
	if method != pulumirpc.ResourceProvider_Cancel_FullMethodName && strings.HasPrefix(method, "/pulumirpc.") {
		p.working.Add(1)
		defer p.working.Add(-1)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(p.cancelled, cancel)()
	defer func() {
		if cause := recover(); cause != nil {
			if _, safe := cause.(runtime.Error); !safe {
				cause = "an unexpected condition"
			}
			err = fmt.Errorf("internal error in Tenon %s during %s: %v; this is a bug, please report it",
				p.version, path.Base(method), cause)
		}
	}()
	return run(ctx)
}

func (p *Plugin) guardUnary(ctx context.Context, req any, info *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (response any, err error) {
	err = p.guard(ctx, info.FullMethod, req, func(ctx context.Context) error {
		response, err = handle(ctx, req)
		return err
	})
	return response, err
}

func (p *Plugin) guardStream(server any, stream grpc.ServerStream, info *grpc.StreamServerInfo, handle grpc.StreamHandler) error {
	return p.guard(stream.Context(), info.FullMethod, nil, func(ctx context.Context) error {
		return handle(server, guardedStream{stream, ctx})
	})
}

// A guardedStream gives a streaming call the context that guard made for it.
type guardedStream struct {
	grpc.ServerStream
	ctx context.Context
}

func (s guardedStream) Context() context.Context { return s.ctx }

const window, workers = 4 << 20, 16

// Listen serves the provider, which must embed p, on loopback until ctx ends.
func (p *Plugin) Listen(ctx context.Context, provider pulumirpc.ResourceProviderServer) (rpcutil.ServeHandle, error) {
	stop := make(chan bool)
	context.AfterFunc(ctx, func() {
		p.cancel()
		if f := p.onStop.Load(); f != nil {
			(*f)(p.cancels.Load() == 1 && !p.interrupted.Load())
		}
		p.Engine.detach()
		close(stop)
	})
	return rpcutil.ServeWithOptions(rpcutil.ServeOptions{
		Cancel: stop,
		// Fixed windows spare a ping for each message, and workers keep the deep stacks that decoding needs.
		Options: []grpc.ServerOption{
			grpc.UnaryInterceptor(p.guardUnary), grpc.StreamInterceptor(p.guardStream),
			grpc.StaticConnWindowSize(window), grpc.StaticStreamWindowSize(window), grpc.NumStreamWorkers(workers),
		},
		Init: func(server *grpc.Server) error {
			pulumirpc.RegisterResourceProviderServer(server, provider)
			return nil
		},
	})
}

// Main is a provider binary's whole life. The engine passes its address as the
// last argument; with none, the provider waits to be attached.
func (p *Plugin) Main(provider pulumirpc.ResourceProviderServer, args []string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if dir := os.Getenv(change.DirVariable); dir != "" {
		p.Engine.SendPlansTo(planFile(dir))
	}
	if asksForDebugLog(args) {
		p.Engine.startDebugLog()
	}
	if len(args) > 0 {
		last := args[len(args)-1]
		if last == "--version" || last == "-version" {
			fmt.Println(p.version)
			return nil
		}
		if _, _, err := net.SplitHostPort(last); err == nil {
			if err := p.Engine.Attach(last); err != nil {
				return err
			}
			// An engine that was killed cannot stop us, so we notice its absence.
			if err := rpcutil.Healthcheck(ctx, last, 10*time.Second, stop); err != nil {
				return err
			}
		}
	}
	handle, err := p.Listen(ctx, provider)
	if err != nil {
		return err
	}
	fmt.Println(handle.Port)
	return <-handle.Done
}
