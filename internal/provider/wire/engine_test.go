package wire

import (
	"context"
	"fmt"
	"maps"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/emptypb"
)

// A listener counts the messages that an engine is sent, by their severities.
type listener struct {
	pulumirpc.EngineClient
	counts map[pulumirpc.LogSeverity]int
}

func (l listener) Log(_ context.Context, req *pulumirpc.LogRequest, _ ...grpc.CallOption) (*emptypb.Empty, error) {
	l.counts[req.GetSeverity()]++
	return &emptypb.Empty{}, nil
}

func TestWhatIsTheSameForManyResourcesIsShownForAFew(t *testing.T) {
	var e Engine
	counts := map[pulumirpc.LogSeverity]int{}
	e.client.Store(new(pulumirpc.EngineClient(listener{counts: counts})))
	for i := range 2 * 47 {
		log := e.Log(fmt.Sprint("urn", i/2), Redactor{})
		log.Info("it is not deleted")
		log.Warn("this update overwrites a change")
	}
	if want := (map[pulumirpc.LogSeverity]int{pulumirpc.LogSeverity_INFO: 3, pulumirpc.LogSeverity_DEBUG: 44, pulumirpc.LogSeverity_WARNING: 47}); !maps.Equal(counts, want) {
		t.Errorf("the engine got %v, and not %v", counts, want)
	}
}
