// Package run starts one command so that Pulumi finds Tenon's providers on PATH.
package run

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"tenon/internal/cli/install"
	"tenon/internal/userdir"
)

// Exec hands this process over to the command. It returns only if the command cannot start, or if Pulumi would
// pass over Tenon's providers.
func Exec(ctx context.Context, providers install.Providers, command []string, messages io.Writer) error {
	if err := removeGuard(); err != nil {
		return err
	}
	program, err := exec.LookPath(command[0])
	if err != nil {
		return err
	}
	if err := check(providers, command, messages); err != nil {
		return err
	}
	binaries, err := providers.Binaries(ctx, messages)
	if err != nil {
		return err
	}
	if err := providers.PutOnPath(binaries); err != nil {
		return err
	}
	if !isPulumi(command[0]) {
		if err := addGuard(providers); err != nil {
			return err
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if showsProgress(command) {
		filterOutput()
	}
	return fmt.Errorf("starting %s: %w", program, become(program, command))
}

func check(providers install.Providers, command []string, messages io.Writer) error {
	dir, err := projectFolder(providers, os.Environ(), command)
	if err != nil {
		return err
	}
	file, err := install.FindProject(dir)
	if errors.Is(err, install.ErrNoProject) {
		return nil // an inline program has no project file
	} else if err != nil {
		return err
	}
	notes, err := providers.CheckProject(file)
	for _, note := range notes {
		fmt.Fprintln(messages, "tenon:", note)
	}
	return err
}

// A script or an Automation API program may start pulumi in another folder, or with other variables. So it is
// given a guard: a script named pulumi, first on PATH, that passes each such call through `tenon run` again.

// guardPrefix starts the name of a guard's folder.
const guardPrefix = "tenon-guard-"

func addGuard(providers install.Providers) error {
	if found, _ := exec.LookPath("pulumi"); found == "" || runtime.GOOS == "windows" {
		return nil
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	script := "#!/bin/sh\nexec " + shellquote.Join(self, "run", "--provider", strings.Join(providers, ",")) + ` -- pulumi "$@"` + "\n"
	dir, err := userdir.Cache("run", fmt.Sprintf("%s%.6x", guardPrefix, sha256.Sum256([]byte(script))))
	if err != nil {
		return err
	}
	if _, err := os.Stat(filepath.Join(dir, "pulumi")); errors.Is(err, fs.ErrNotExist) {
		if err := install.WriteFile(filepath.Join(dir, "pulumi"), []byte(script), 0o755); err != nil {
			return fmt.Errorf("%w: set %s to a folder that you can write to", err, userdir.CacheSetting)
		}
	}
	return install.PrependPath(dir)
}

// removeGuard takes the guard off PATH, so that the real pulumi is found.
func removeGuard() error {
	path := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool {
		return strings.HasPrefix(filepath.Base(dir), guardPrefix)
	})
	return os.Setenv("PATH", strings.Join(path, string(filepath.ListSeparator)))
}
