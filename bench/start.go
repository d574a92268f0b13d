package main

import (
	"context"
	"fmt"
	"os/exec"
	"time"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/types/known/emptypb"
)

// timeAWSStart times the aws-native provider from its start to its first answer.
func (b *bench) timeAWSStart(ctx context.Context) error {
	const name = "aws-native"
	if !b.works.MatchString(name) {
		return nil
	}
	awaitCalm()
	for range 7 * *rounds {
		cmd := exec.CommandContext(ctx, b.bin("pulumi-resource-aws-native"))
		cmd.Env = b.env
		wall, err := firstAnswer(ctx, cmd)
		if err != nil {
			return err
		}
		b.results.add(name, "start to first answer", tenon, sample{Wall: wall.Seconds()})
	}
	return nil
}

func firstAnswer(ctx context.Context, cmd *exec.Cmd) (time.Duration, error) {
	out, err := cmd.StdoutPipe()
	if err != nil {
		return 0, err
	}
	started := time.Now()
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	defer func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}()
	var port int
	if _, err := fmt.Fscan(out, &port); err != nil {
		return 0, err
	}
	conn, err := grpc.NewClient(fmt.Sprint("127.0.0.1:", port), grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		return 0, err
	}
	defer conn.Close()
	_, err = pulumirpc.NewResourceProviderClient(conn).GetPluginInfo(ctx, &emptypb.Empty{})
	return time.Since(started), err
}
