// Package e2e tests Tenon as a user meets it: through the real Pulumi CLI, the
// published SDKs and the built binaries, on the sandbox.
package e2e

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"tenon/internal/dev/rig"
	"tenon/internal/dev/testbed"
	"tenon/internal/sandbox/parts"
)

var (
	// bin holds tenon and the providers. It is not on PATH, where it would switch every stack.
	bin  string
	node rig.Node
	// registryServer and goExample are binaries.
	registryServer, goExample string
	// goEnv lets the go command find its caches once HOME is another.
	goEnv []string
	// alsoPrepare is for the suites that a build tag adds.
	alsoPrepare = func(context.Context) error { return nil }
)

func TestMain(m *testing.M) { testbed.Main(m, prepare) }

func prepare(ctx context.Context) (err error) {
	bin = filepath.Join(testbed.Scratch, "bin")
	if err := rig.Build(ctx, bin, "./cmd/..."); err != nil {
		return err
	}
	if node, err = rig.InstallNode(ctx); err != nil {
		return err
	}
	if registryServer, err = rig.Program(ctx, "tools/registry", "registry"); err != nil {
		return err
	}
	if goExample, err = rig.Program(ctx, "examples/coredns-go", "coredns-go"); err != nil {
		return err
	}
	for _, key := range []string{"CGO_ENABLED", "GOCACHE", "GOENV", "GOMODCACHE"} {
		value, err := exec.CommandContext(ctx, "go", "env", key).Output()
		if err != nil {
			return err
		}
		goEnv = append(goEnv, key+"="+strings.TrimSpace(string(value)))
	}
	if err := alsoPrepare(ctx); err != nil {
		return err
	}
	os.Setenv("NODE_PATH", node.Modules)
	return rig.UseParts(ctx, parts.Etcd, parts.Kubernetes, parts.Pulumi, parts.Kubectl, parts.Helm)
}
