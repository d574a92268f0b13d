// Package e2e tests Tenon as a user meets it: through the real Pulumi CLI, the
// published SDK and the built binaries, on the sandbox.
package e2e

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"tenon/internal/parts"
	"tenon/internal/testbed"
	"tenon/internal/userdir"
)

var (
	// bin holds tenon and the providers. It is not on PATH, where it would switch every stack.
	bin string
	// nodeModules holds the published SDKs.
	nodeModules string
	// node is the program itself: a version manager's shim would need the user's HOME.
	node string
)

func TestMain(m *testing.M) { testbed.Main(m, prepare) }

func prepare(ctx context.Context) error {
	bin = filepath.Join(testbed.Scratch, "bin")
	if _, err := output(exec.CommandContext(ctx, "go", "build", "-ldflags=-s -w", "-o", bin+"/", "../cmd/...")); err != nil {
		return err
	}
	if err := installSDKs(ctx); err != nil {
		return err
	}
	for _, part := range []parts.Part{parts.Etcd, parts.Kubernetes, parts.Pulumi, parts.Kubectl} {
		dir, err := part.Get(ctx, os.Stderr)
		if err != nil {
			return err
		}
		os.Setenv(part.Setting, dir)
	}
	return os.Setenv("PATH", strings.Join([]string{
		os.Getenv(parts.Pulumi.Setting), os.Getenv(parts.Kubectl.Setting), os.Getenv("PATH"),
	}, string(filepath.ListSeparator)))
}

// installSDKs runs npm once for each version of the lock file.
func installSDKs(ctx context.Context) (err error) {
	if node, err = output(exec.CommandContext(ctx, "node", "-e", "process.stdout.write(process.execPath)")); err != nil {
		return fmt.Errorf("the TypeScript tests need Node.js 20 or later, with npm: %w", err)
	}
	lock, err := os.ReadFile("testdata/node/package-lock.json")
	if err != nil {
		return err
	}
	dir, err := userdir.Cache("node", fmt.Sprintf("%.6x", sha256.Sum256(lock)))
	if err != nil {
		return err
	}
	nodeModules = filepath.Join(dir, "node_modules")
	if _, err := os.Stat(dir); err == nil {
		return nil
	}
	work := dir + ".partial"
	if err := os.RemoveAll(work); err != nil {
		return err
	}
	if err := os.CopyFS(work, os.DirFS("testdata/node")); err != nil {
		return err
	}
	// The SDK's install script would download the official provider.
	npm := exec.CommandContext(ctx, "npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund")
	npm.Dir = work
	if _, err := output(npm); err != nil {
		return err
	}
	return os.Rename(work, dir)
}

func output(cmd *exec.Cmd) (string, error) {
	out, err := cmd.CombinedOutput()
	if err != nil {
		return string(out), fmt.Errorf("%s: %w\n%s", strings.Join(cmd.Args, " "), err, out)
	}
	return string(out), nil
}
