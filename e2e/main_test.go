// Package e2e tests Tenon as a user meets it: through the real Pulumi CLI, the
// published SDKs and the built binaries, on the sandbox.
package e2e

import (
	"context"
	"os"
	"testing"

	"tenon/internal/dev/rig"
	"tenon/internal/dev/testbed"
	"tenon/internal/sandbox/parts"
)

var (
	// bin holds tenon and the providers. It is not on PATH, where it would switch every stack.
	bin  string
	node rig.Node
	// registryServer and goExample are binaries. Only the build tag slow builds the second.
	registryServer, goExample string
	// preparations get what the tests behind a build tag need.
	preparations []func(context.Context) error
)

func TestMain(m *testing.M) { testbed.Main(m, prepare) }

func prepare(ctx context.Context) (err error) {
	bin = rig.Path("bin/e2e") // the folder is kept, so that go build links only the binaries that have changed
	if err := rig.Build(ctx, bin, "./cmd/..."); err != nil {
		return err
	}
	if node, err = rig.InstallNode(ctx); err != nil {
		return err
	}
	if registryServer, err = rig.Program(ctx, "tools/registry", "registry"); err != nil {
		return err
	}
	for _, prepareMore := range preparations {
		if err := prepareMore(ctx); err != nil {
			return err
		}
	}
	node.Lean = true
	os.Setenv("NODE_PATH", node.Modules)
	return rig.UseParts(ctx, parts.Etcd, parts.Kubernetes, parts.Pulumi, parts.Kubectl, parts.Helm)
}
