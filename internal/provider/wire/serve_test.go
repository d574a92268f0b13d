package wire_test

import (
	"fmt"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/types/known/emptypb"

	. "tenon/internal/dev/testbed"
	"tenon/internal/provider/wire"
)

// A streamer's List panics, or waits until it is cancelled.
type streamer struct{ *wire.Plugin }

func (streamer) List(req *pulumirpc.ListRequest, stream grpc.ServerStreamingServer[pulumirpc.ListResponse]) error {
	if req.GetToken() == "panic" {
		panic("hunter2")
	}
	<-stream.Context().Done()
	return stream.Context().Err()
}

func TestAStreamingCallIsGuardedToo(t *testing.T) {
	provider := streamer{wire.NewPlugin("1.2.3")}
	handle, err := provider.Listen(t.Context(), provider)
	Must(t, err)
	conn, err := grpc.NewClient(fmt.Sprint("127.0.0.1:", handle.Port), grpc.WithTransportCredentials(insecure.NewCredentials()))
	Must(t, err)
	defer conn.Close()
	client := pulumirpc.NewResourceProviderClient(conn)

	stream, err := client.List(t.Context(), &pulumirpc.ListRequest{Token: "panic"})
	Must(t, err)
	_, err = stream.Recv()
	Mentions(t, err, "internal error", "List")
	Omits(t, err, "hunter2")

	stream, err = client.List(t.Context(), &pulumirpc.ListRequest{})
	Must(t, err)
	_, err = client.Cancel(t.Context(), &emptypb.Empty{})
	Must(t, err)
	_, err = stream.Recv()
	Mentions(t, err, "context canceled")
}
