package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/types/known/structpb"
)

// Construct stands in for a Chart. Its children are the items of objects.json, which the benchmark has rendered beforehand.
func (floor) Construct(ctx context.Context, req *pulumirpc.ConstructRequest) (*pulumirpc.ConstructResponse, error) {
	var list structpb.Struct
	text, err := os.ReadFile("objects.json")
	if err == nil {
		err = list.UnmarshalJSON(text)
	}
	if err != nil {
		return nil, err
	}
	conn, err := grpc.NewClient(req.GetMonitorEndpoint(), grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	monitor := pulumirpc.NewResourceMonitorClient(conn)
	chart, err := monitor.RegisterResource(ctx, &pulumirpc.RegisterResourceRequest{Type: req.GetType(), Name: req.GetName(), Parent: req.GetParent()})
	if err != nil {
		return nil, err
	}
	var children errgroup.Group
	for i, item := range list.GetFields()["items"].GetListValue().GetValues() {
		fields := item.GetStructValue().GetFields()
		version := fields["apiVersion"].GetStringValue()
		if !strings.Contains(version, "/") {
			version = "core/" + version
		}
		children.Go(func() error {
			_, err := monitor.RegisterResource(ctx, &pulumirpc.RegisterResourceRequest{
				Type: "kubernetes:" + version + ":" + fields["kind"].GetStringValue(), Name: fmt.Sprint(i),
				Parent: chart.GetUrn(), Custom: true, Object: item.GetStructValue(),
			}, grpc.MaxCallRecvMsgSize(1<<30))
			return err
		})
	}
	return &pulumirpc.ConstructResponse{Urn: chart.GetUrn()}, children.Wait()
}
