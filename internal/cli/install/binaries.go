// Package install makes the Pulumi CLI use Tenon's providers, and undoes that.
package install

import (
	"context"
	"crypto/sha256"
	"debug/buildinfo"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"tenon/internal/sandbox/parts"
	"tenon/internal/userdir"
)

// Providers names some of the Pulumi packages that Tenon serves.
type Providers []string

// All names every package that Tenon serves.
var All = Providers{"aws-native", "kubernetes"}

func command(provider string) string { return "pulumi-resource-" + provider }

func binary(dir, provider string) string {
	return filepath.Join(dir, parts.Executable(command(provider)))
}

// isTenons reports whether the provider's binary in dir was built from Tenon's source.
func isTenons(dir, provider string) bool {
	info, err := buildinfo.ReadFile(binary(dir, provider))
	return err == nil && info.Path == "tenon/cmd/"+command(provider)
}

// Binaries returns a folder that holds the providers' binaries. That is tenon's own folder if they are there.
// Otherwise they are built into the cache, from the source that this tenon was compiled from.
func (providers Providers) Binaries(ctx context.Context, progress io.Writer) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if self, err = filepath.EvalSymlinks(self); err != nil {
		return "", err
	}
	beside := true
	for _, provider := range providers {
		beside = beside && isTenons(filepath.Dir(self), provider)
	}
	if beside {
		return filepath.Dir(self), nil
	}

	_, thisFile, _, _ := runtime.Caller(0)
	source := filepath.Join(filepath.Dir(thisFile), "..", "..", "..")
	if _, err := os.Stat(filepath.Join(source, "go.mod")); err != nil || !filepath.IsAbs(source) {
		return "", fmt.Errorf("the providers are not beside %s, and its source is gone: "+
			"in a checkout run `go run ./tools/dist install`", self)
	}
	dir, err := userdir.Cache("providers", fmt.Sprintf("%.6x", sha256.Sum256([]byte(source))))
	if err != nil {
		return "", err
	}
	fmt.Fprintln(progress, "Building the providers")
	build := exec.CommandContext(ctx, "go", "build", "-buildvcs=false", "-ldflags=-s -w", "-tags=kustomize_disable_go_plugin_support",
		"-o", dir+string(filepath.Separator))
	for _, provider := range providers {
		build.Args = append(build.Args, "./cmd/"+command(provider))
	}
	build.Dir = source
	if out, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building the providers: %w\n%s", err, out)
	}
	return dir, nil
}

// copyBinaries copies the providers into a folder. It never overwrites a program that is not Tenon's.
func (providers Providers) copyBinaries(from, to string) error {
	for _, provider := range providers {
		if _, err := os.Lstat(binary(to, provider)); err == nil && !isTenons(to, provider) {
			return fmt.Errorf("%s exists and is not Tenon's: move it away first", binary(to, provider))
		}
	}
	for _, provider := range providers {
		program, err := os.ReadFile(binary(from, provider))
		if err != nil {
			return err
		}
		if err := WriteFile(binary(to, provider), program, 0o755); err != nil {
			return err
		}
	}
	return nil
}

// removeBinaries deletes our providers from a folder, and reports whether there were any.
func (providers Providers) removeBinaries(dir string) (bool, error) {
	removed := false
	for _, provider := range providers {
		if !isTenons(dir, provider) {
			continue
		}
		if err := os.Remove(binary(dir, provider)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return removed, err
		}
		removed = true
	}
	return removed, nil
}
