// Command awstrial tries the aws-native provider on a real AWS account, with a
// few types that cost nothing. It uses your usual credentials and region.
//
//	go run ./tools/awstrial 123456789012
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"

	"tenon/internal/dev/trial"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: awstrial ACCOUNT-ID")
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := trial.OnAccount(ctx, os.Args[1], nil, os.Stdout)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "awstrial:", err)
		os.Exit(1)
	}
}
