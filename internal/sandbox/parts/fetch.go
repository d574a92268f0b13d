package parts

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"tenon/tools"
)

// fetch downloads or builds the part into dir. The folder appears complete or not at all, and a lock keeps two
// processes from doing the same long build.
func (p Part) fetch(ctx context.Context, dir string, progress io.Writer) error {
	base, err := p.downloadBase()
	if err != nil {
		return err
	}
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

	downloaded := p.download(ctx, base, work, bin, progress)
	if err := ctx.Err(); err != nil {
		return err
	}
	if !downloaded && !p.fetchReadyMade(ctx, work, bin, progress) {
		for _, prog := range p.programs {
			if err := prog.build(ctx, work, bin, p.quick, progress); err != nil {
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
	if err != nil && ctx.Err() == nil {
		fmt.Fprintf(progress, "Could not get %s from conda-forge, so it is built from source: %v\n%s", p.Name, err, out)
	}
	return err == nil
}

// build compiles the program from its pinned module.
func (prog program) build(ctx context.Context, work, bin string, quick bool, progress io.Writer) error {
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
	return Build{
		Name: prog.name, Module: module, Packages: []string{prog.pkg}, Output: filepath.Join(bin, Executable(prog.name)),
		Quick: quick, ldflags: prog.ldflags,
	}.run(ctx, progress)
}
