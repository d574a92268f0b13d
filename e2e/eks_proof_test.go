//go:build proof

package e2e

import (
	"context"
	"encoding/base64"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/client-go/rest"

	"tenon/internal/dev/rig"
	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

func TestProofPulumiEKS(t *testing.T) {
	p := newTypeScript(t)
	cluster, err := Dir.Config()
	Must(t, err)
	p.Write(p.dir, Files{"commands/aws": fmt.Sprintf(`#!/bin/sh
		[ "$1" = --version ] && exec echo aws-cli/2.15.0
		echo '{"apiVersion": "client.authentication.k8s.io/v1beta1", "kind": "ExecCredential", "status": {"token": "%s"}}'`, cluster.BearerToken)})
	t.Setenv("PATH", filepath.Join(p.dir, "commands")+string(filepath.ListSeparator)+os.Getenv("PATH"))
	p.linkProviders()
	p.env = append(p.env, "KUBECONFIG="+p.Unreachable(), "PULUMI_DEBUG_PROVIDERS=aws:"+serveClassicAWS(t, cluster))

	// The runner loads the SDKs that lie beside it.
	usual := node
	t.Cleanup(func() { node = usual })
	node = eksNode
	runner, err := os.ReadFile(rig.Path("tools/node/run.js"))
	Must(t, err)
	Must(t, os.WriteFile(filepath.Join(filepath.Dir(node.Modules), "run.js"), runner, 0o644))

	program := func(users string) {
		p.script(`import * as eks from "@pulumi/eks";
			const cluster = new eks.Cluster("eks", {
			    vpcId: "vpc-1", subnetIds: ["subnet-1"], skipDefaultNodeGroup: true, useDefaultVpcCni: true,
			    storageClasses: { fast: { type: "gp2", metadata: { name: "$NS" } } }, userMappings: [` + users + `],
			});
			new k8s.core.v1.ConfigMap("app", { metadata: { name: "app", namespace: "$NS" } }, { provider: cluster.provider });`)
	}
	auth := p.Object("v1", "ConfigMap", "aws-auth").In("kube-system")
	class, app := p.Object("storage.k8s.io/v1", "StorageClass", "$NS"), p.Object("v1", "ConfigMap", "app")
	auth.Create("vpcLambda", "data: {mapRoles: made by EKS}")
	uid := auth.UID()

	program("")
	Mentions(t, p.pulumi("preview"), "eks-nodeAccess")
	p.pulumi("up")
	Mentions(t, auth.At("data mapRoles"), "system:nodes")
	Equal(t, "UID, class and app", []any{auth.UID(), class.Exists(), app.Exists()}, []any{uid, true, true})
	p.quiet(auth)

	t.Log("a new mapping is written in place, since nodes lose their access while aws-auth is gone")
	program(`{ userArn: "arn:aws:iam::1:user/ada", username: "ada", groups: ["readers"] }`)
	p.pulumi("up")
	Mentions(t, auth.At("data mapUsers"), "ada")
	Equal(t, "UID", auth.UID(), uid)

	p.pulumi("destroy")
	Equal(t, "what exists", []bool{auth.Exists(), class.Exists(), app.Exists()}, []bool{false, false, false})
}

// eksNode has the published pulumi-eks, with a Kubernetes SDK of its time.
var eksNode rig.Node

func init() {
	preparations = append(preparations, func(ctx context.Context) (err error) {
		eksNode, err = rig.InstallModules(ctx, "tools/node-eks")
		return err
	})
}

// classicAWS stands in for the provider aws. Every resource is what was asked for, and an EKS cluster is the sandbox.
type classicAWS struct {
	pulumirpc.UnimplementedResourceProviderServer
	cluster *rest.Config
}

// serveClassicAWS returns its port on loopback.
func serveClassicAWS(t *testing.T, cluster *rest.Config) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Must(t, err)
	server := grpc.NewServer()
	pulumirpc.RegisterResourceProviderServer(server, classicAWS{cluster: cluster})
	go func() { _ = server.Serve(listener) }() // it ends with Stop
	t.Cleanup(server.Stop)
	return fmt.Sprint(listener.Addr().(*net.TCPAddr).Port)
}

func (classicAWS) Attach(context.Context, *pulumirpc.PluginAttach) (*emptypb.Empty, error) {
	return &emptypb.Empty{}, nil
}

func (classicAWS) GetPluginInfo(context.Context, *emptypb.Empty) (*pulumirpc.PluginInfo, error) {
	return &pulumirpc.PluginInfo{Version: "6.0.0"}, nil
}

func (classicAWS) Configure(context.Context, *pulumirpc.ConfigureRequest) (*pulumirpc.ConfigureResponse, error) {
	return &pulumirpc.ConfigureResponse{}, nil
}

func (classicAWS) Invoke(context.Context, *pulumirpc.InvokeRequest) (*pulumirpc.InvokeResponse, error) {
	partition, err := structpb.NewStruct(doc.Object{"partition": "aws", "dnsSuffix": "amazonaws.com"})
	return &pulumirpc.InvokeResponse{Return: partition}, err
}

func (classicAWS) Check(_ context.Context, req *pulumirpc.CheckRequest) (*pulumirpc.CheckResponse, error) {
	return &pulumirpc.CheckResponse{Inputs: req.GetNews()}, nil
}

func (classicAWS) Diff(context.Context, *pulumirpc.DiffRequest) (*pulumirpc.DiffResponse, error) {
	return &pulumirpc.DiffResponse{Changes: pulumirpc.DiffResponse_DIFF_NONE}, nil
}

func (a classicAWS) Create(_ context.Context, req *pulumirpc.CreateRequest) (*pulumirpc.CreateResponse, error) {
	outputs, err := structpb.NewStruct(doc.Overlay(req.GetProperties().AsMap(), doc.Object{
		"name": req.GetName(), "arn": "arn:aws:iam::1:role/" + req.GetName(), "endpoint": a.cluster.Host,
		"certificateAuthority": doc.Object{"data": base64.StdEncoding.EncodeToString(a.cluster.CAData)},
	}))
	return &pulumirpc.CreateResponse{Id: req.GetUrn(), Properties: outputs}, err
}

func (classicAWS) Read(_ context.Context, req *pulumirpc.ReadRequest) (*pulumirpc.ReadResponse, error) {
	return &pulumirpc.ReadResponse{Id: req.GetId(), Inputs: req.GetInputs(), Properties: req.GetProperties()}, nil
}

func (classicAWS) Delete(context.Context, *pulumirpc.DeleteRequest) (*emptypb.Empty, error) {
	return &emptypb.Empty{}, nil
}
