package rig

import (
	"context"
	"os"

	"k8s.io/client-go/rest"

	"tenon/internal/sandbox"
)

// WithSandbox starts a sandbox in a temporary folder, and calls work with the connection to it. It then removes both.
func WithSandbox(ctx context.Context, work func(*rest.Config) error) error {
	dir, err := os.MkdirTemp("", "tenon-sandbox-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	box, err := sandbox.Start(ctx, sandbox.Dir(dir), os.Stderr)
	if err != nil {
		return err
	}
	defer box.Stop()
	config, err := box.Dir.Config()
	if err != nil {
		return err
	}
	return work(config)
}
