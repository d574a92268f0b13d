package trial

import (
	"context"
	"fmt"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/common/util/rpcutil"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/emptypb"
)

// Messages plays the part of the engine that shows a provider's messages to the user.
type Messages struct {
	pulumirpc.UnimplementedEngineServer
	// Address is what a provider attaches to.
	Address string

	mu    sync.Mutex
	lines []string
}

// ListenForMessages serves on loopback until ctx ends.
func ListenForMessages(ctx context.Context) (*Messages, error) {
	m, stop := &Messages{}, make(chan bool)
	context.AfterFunc(ctx, func() { close(stop) })
	handle, err := rpcutil.ServeWithOptions(rpcutil.ServeOptions{Cancel: stop, Init: func(server *grpc.Server) error {
		pulumirpc.RegisterEngineServer(server, m)
		return nil
	}})
	m.Address = fmt.Sprint("127.0.0.1:", handle.Port)
	return m, err
}

// Log implements the protocol. It keeps no progress lines.
func (m *Messages) Log(_ context.Context, req *pulumirpc.LogRequest) (*emptypb.Empty, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !req.GetEphemeral() {
		m.lines = append(m.lines, req.GetMessage())
	}
	return &emptypb.Empty{}, nil
}

// Take returns the messages since the last call.
func (m *Messages) Take() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	lines := m.lines
	m.lines = nil
	return lines
}
