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

// Fill makes a folder of the cache, unless it is complete. The folder appears whole or not at all, and a lock keeps two
// processes from doing the same long work. fill writes into result, and may use scratch for anything else.
func Fill(ctx context.Context, dir string, isComplete func() bool, fill func(scratch, result string) error) error {
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return err
	}
	lock := flock.New(dir + ".lock")
	if _, err := lock.TryLockContext(ctx, 250*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	if isComplete() {
		return nil
	}

	scratch := dir + ".partial"
	result := filepath.Join(scratch, "result")
	if err := os.RemoveAll(scratch); err != nil {
		return err
	}
	if err := os.MkdirAll(result, 0o755); err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if err := fill(scratch, result); err != nil {
		return err
	}
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	return os.Rename(result, dir)
}

// fetch downloads or builds the part into dir.
func (p Part) fetch(ctx context.Context, dir string, progress io.Writer) error {
	base, err := p.downloadBase()
	if err != nil {
		return err
	}
	return Fill(ctx, dir, func() bool { return p.missingFrom(dir) == "" }, func(work, bin string) error {
		if p.download(ctx, base, work, bin, progress) || ctx.Err() != nil || p.fetchReadyMade(ctx, work, bin, progress) {
			return ctx.Err()
		}
		for _, prog := range p.programs {
			if err := prog.build(ctx, work, bin, p.quick, progress); err != nil {
				return err
			}
		}
		return nil
	})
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
