package parts

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"tenon/tools"
)

// fetch downloads or builds the part into dir. The folder appears complete or not at all, and a lock keeps two
// processes from doing the same long build.
func (p Part) fetch(ctx context.Context, dir string, progress io.Writer) error {
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return err
	}
	lock := flock.New(dir + ".lock")
	if _, err := lock.TryLockContext(ctx, 250*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	if p.missingFrom(dir) == "" {
		return nil
	}

	work := dir + ".partial"
	bin := filepath.Join(work, "bin")
	if err := os.RemoveAll(work); err != nil {
		return err
	}
	if err := os.MkdirAll(bin, 0o755); err != nil {
		return err
	}
	defer os.RemoveAll(work)

	if !p.fetchReadyMade(ctx, work, bin, progress) {
		for _, prog := range p.programs {
			if err := prog.build(ctx, work, bin, progress); err != nil {
				return err
			}
		}
	}
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	return os.Rename(bin, dir)
}

// fetchReadyMade takes the part from conda-forge, which needs seconds where a
// build needs minutes. It reports whether that worked.
func (p Part) fetchReadyMade(ctx context.Context, work, bin string, progress io.Writer) bool {
	micromamba, err := exec.LookPath("micromamba")
	if p.conda == "" || err != nil {
		return false
	}
	fmt.Fprintf(progress, "Getting %s from conda-forge\n", p.Name)
	prefix := filepath.Join(work, "conda")
	out, err := exec.CommandContext(ctx, micromamba, "create", "--quiet", "--yes", "--prefix", prefix,
		"--override-channels", "--channel", "conda-forge", p.conda).CombinedOutput()
	for _, prog := range p.programs {
		if err == nil {
			err = os.Rename(filepath.Join(prefix, "bin", prog.name), filepath.Join(bin, prog.name))
		}
	}
	if err != nil {
		fmt.Fprintf(progress, "That failed (%v), so it is built from source instead\n%s", err, out)
	}
	return err == nil
}

// build compiles the program from its pinned module. The compiler's flags stay
// at their defaults, so that all parts and Tenon itself share compiled packages.
func (prog program) build(ctx context.Context, work, bin string, progress io.Writer) error {
	module := filepath.Join(work, prog.pin)
	if err := os.MkdirAll(module, 0o755); err != nil {
		return err
	}
	for _, ext := range []string{".mod", ".sum"} {
		data, err := tools.Pins.ReadFile(prog.pin + ext)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(module, "go"+ext), data, 0o644); err != nil {
			return err
		}
	}

	cmd := exec.CommandContext(ctx, "go", "build", "-v", "-mod=readonly", "-buildvcs=false",
		"-o", filepath.Join(bin, Executable(prog.name)), "-ldflags", "-s -w "+prog.ldflags, prog.pkg)
	cmd.Dir = module
	cmd.Env = append(os.Environ(), "GOWORK=off")
	stderr, err := cmd.StderrPipe()
	if err != nil {
		return err
	}
	fmt.Fprintf(progress, "Building %s from source (once; it is kept for later runs)\n", prog.name)
	started := time.Now()
	if err := cmd.Start(); err != nil {
		return err
	}
	messages := followBuild(stderr, prog.name, started, progress)
	if err := cmd.Wait(); err != nil {
		return fmt.Errorf("building %s: %w\n%s", prog.name, err, messages)
	}
	fmt.Fprintf(progress, "  %s: built in %s\n", prog.name, time.Since(started).Round(time.Second))
	return nil
}

// followBuild turns the output of go build -v into an occasional progress line,
// and returns the lines that were neither a download nor a package's name.
func followBuild(output io.Reader, name string, started time.Time, progress io.Writer) string {
	var messages strings.Builder
	var modules, packages int
	reported := started
	for lines := bufio.NewScanner(output); lines.Scan(); {
		switch line := lines.Text(); {
		case strings.HasPrefix(line, "go: downloading "):
			modules++
		case !strings.ContainsAny(line, " \t"):
			packages++
		default:
			messages.WriteString(line + "\n")
		}
		if time.Since(reported) > 20*time.Second {
			reported = time.Now()
			fmt.Fprintf(progress, "  %s: %d modules downloaded, %d packages compiled, %s\n",
				name, modules, packages, reported.Sub(started).Round(time.Second))
		}
	}
	return messages.String()
}
