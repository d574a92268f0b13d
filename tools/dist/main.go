// Command dist builds Tenon from a checkout, to install it or to release it.
package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/spf13/cobra"

	"tenon/internal/dev/rig"
)

func main() {
	root := &cobra.Command{Use: "dist", Short: "Build Tenon, to install it or to release it", SilenceUsage: true}
	root.AddCommand(installCommand(), archivesCommand())
	if root.Execute() != nil {
		os.Exit(1)
	}
}

// A platform is an operating system and an architecture, as Go and Pulumi both name them.
type platform struct{ os, arch string }

func (p platform) executable(name string) string {
	if p.os == "windows" {
		return name + ".exe"
	}
	return name
}

// build compiles the command and the providers into a folder. They are static and
// hold no path of this machine, unless CGO_ENABLED or GOFLAGS says otherwise.
func (p platform) build(ctx context.Context, dir string) error {
	fmt.Fprintf(os.Stderr, "Building for %s/%s\n", p.os, p.arch)
	_, err := rig.Output(p.goCommand(ctx, "build", "-buildvcs=false", "-ldflags=-s -w", "-o", dir+string(os.PathSeparator), "./cmd/..."))
	return err
}

// query returns the standard output of a go command that has the build's settings.
func (p platform) query(ctx context.Context, args ...string) ([]byte, error) {
	cmd := p.goCommand(ctx, args...)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s: %w", args[0], err)
	}
	return out, nil
}

func (p platform) goCommand(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = rig.Path(".")
	cmd.Env = append(append([]string{"CGO_ENABLED=0"}, os.Environ()...),
		"GOOS="+p.os, "GOARCH="+p.arch, "GOFLAGS="+strings.TrimSpace("-trimpath "+os.Getenv("GOFLAGS")))
	return cmd
}
