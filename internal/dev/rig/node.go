package rig

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// Node runs TypeScript programs on the published SDKs.
type Node struct {
	// Binary is the path of the real node executable. The node on PATH may be a version manager's shim, which would
	// need the user's HOME.
	Binary string
	// Modules holds the SDKs.
	Modules string
	// Lean makes programs start sooner than a user's do, so a benchmark must not set it. See tools/node/lean.js.
	Lean bool
}

// InstallNode installs the SDKs that tools/node pins.
func InstallNode(ctx context.Context) (Node, error) { return InstallModules(ctx, "tools/node") }

// InstallModules installs the packages that a folder of the checkout pins.
func InstallModules(ctx context.Context, source string) (Node, error) {
	binary, err := Output(exec.CommandContext(ctx, "node", "-e", "process.stdout.write(process.execPath)"))
	if err != nil {
		return Node{}, fmt.Errorf("TypeScript programs need Node.js 20 or later, with npm: %w", err)
	}
	dir, err := once(ctx, source, func(work string) error {
		if err := os.CopyFS(work, os.DirFS(Path(source))); err != nil {
			return err
		}
		// The SDK's install script would download the official provider.
		npm := exec.CommandContext(ctx, "npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund")
		npm.Dir = work
		_, err := Output(npm)
		return err
	})
	return Node{Binary: binary, Modules: filepath.Join(dir, "node_modules")}, err
}

// Pulumi returns a pulumi command that runs the index.ts in the command's folder.
func (n Node) Pulumi(ctx context.Context, args ...string) *exec.Cmd {
	cmd, scripts := exec.CommandContext(ctx, n.Binary), filepath.Dir(n.Modules)
	if n.Lean {
		cmd.Args = append(cmd.Args, "--require", filepath.Join(scripts, "lean.js"))
	}
	cmd.Args = append(append(cmd.Args, filepath.Join(scripts, "run.js")), args...)
	return cmd
}

// Compile returns a command that only compiles that file, so that no later run has to.
func (n Node) Compile(ctx context.Context) *exec.Cmd { return n.Pulumi(ctx) }
