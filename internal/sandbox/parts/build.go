package parts

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// A Build is one run of go build.
type Build struct {
	// Name is what progress lines and errors call it.
	Name string
	// Module is the folder that has the go.mod.
	Module   string
	Packages []string
	// Output is a file, or a folder if it ends in a separator.
	Output string
	// Quick trades some of the programs' speed for a shorter build. Go's cache shares compiled packages only
	// between builds that agree on this.
	Quick bool

	ldflags string
}

var (
	// Inlining and debug information are over a third of the compiler's work. The standard library keeps its usual
	// flags: go run has compiled most of it already, and the programs spend much of their time in it. The tag is
	// that of Google's storage client, which Pulumi links; it leaves out 140 packages of an optional transport.
	quickFlags = []string{"-gcflags=all=-l -dwarf=false", "-gcflags=std=", "-tags=disable_grpc_modules"}
	// The compiler collects its garbage only when there is much of it, and no C compiler or external linker runs.
	quickEnv = []string{"GOGC=off", "GOMEMLIMIT=1500MiB", "CGO_ENABLED=0"}
)

// compiler lets one build compile at a time. Two at once would each compile the packages that they share.
var compiler = make(chan struct{}, 1)

// run downloads the modules at once, and compiles when no other build of this process does.
func (b Build) run(ctx context.Context, progress io.Writer) error {
	temp, err := os.MkdirTemp("", "tenon-build-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(temp) // a go command that is killed leaves its files behind
	flags, env := []string{"-mod=readonly", "-buildvcs=false"}, []string{"GOWORK=off", "GOTMPDIR=" + temp}
	if b.Quick {
		flags, env = append(flags, quickFlags...), append(env, quickEnv...)
	}
	command := func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(ctx, "go", slices.Concat(args, flags, b.Packages)...)
		cmd.Dir, cmd.Env = b.Module, append(os.Environ(), env...)
		return cmd
	}

	// Listing the packages downloads only the modules that hold them, as many at a time as GOMAXPROCS says.
	list := command("list", "-deps")
	list.Env = append(list.Env, "GOMAXPROCS=16", "GOGC=100")
	if err := follow(list, b.Name, "modules downloaded", progress); err != nil {
		return err
	}
	select {
	case compiler <- struct{}{}:
		defer func() { <-compiler }()
	case <-ctx.Done():
		return ctx.Err()
	}
	fmt.Fprintf(progress, "Building %s (it is kept for later runs)\n", b.Name)
	return follow(command("build", "-v", "-o", b.Output, "-ldflags", "-s -w "+b.ldflags), b.Name, "packages compiled", progress)
}

// follow runs a go command that prints a line for each module or package, and turns those into an occasional
// progress line. Its other lines go into the error.
func follow(cmd *exec.Cmd, name, counted string, progress io.Writer) error {
	stderr, err := cmd.StderrPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("building %s: %w", name, err)
	}
	var messages strings.Builder
	count, started := 0, time.Now()
	reported := started
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		if line := lines.Text(); strings.HasPrefix(line, "go: downloading ") || !strings.ContainsAny(line, " \t") {
			count++
		} else {
			messages.WriteString(line + "\n")
		}
		if time.Since(reported) > 30*time.Second {
			reported = time.Now()
			fmt.Fprintf(progress, "  %s: %d %s in %s\n", name, count, counted, reported.Sub(started).Round(time.Second))
		}
	}
	if err := cmd.Wait(); err != nil {
		return fmt.Errorf("building %s: %w\n%s", name, err, &messages)
	}
	return nil
}
