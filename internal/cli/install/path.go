package install

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"tenon/internal/userdir"
)

// runSetting is the environment variable by which `tenon run` tells a launcher to start its providers, and not
// the pinned ones.
const runSetting = "TENON_RUN_PROVIDERS"

// PutOnPath makes any pulumi that this process starts find the providers in the binaries folder.
func (providers Providers) PutOnPath(binaries string) error {
	dir := binaries
	if len(providers) < len(All) {
		var err error
		if dir, err = providers.link(binaries); err != nil {
			return err
		}
	}
	if err := errors.Join(PrependPath(dir), os.Setenv(runSetting, dir)); err != nil {
		return err
	}
	for _, provider := range providers {
		if _, err := exec.LookPath(binary(dir, provider)); err != nil {
			return fmt.Errorf("the provider cannot run, so Pulumi would pass over it: %w", err)
		}
	}
	return nil
}

// link returns a folder in the cache that has links to these providers and no others.
func (providers Providers) link(binaries string) (string, error) {
	dir, err := userdir.Cache("run", fmt.Sprintf("%s-%.6x", strings.Join(providers, "-"), sha256.Sum256([]byte(binaries))))
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	for _, provider := range providers {
		if err := os.Symlink(binary(binaries, provider), binary(dir, provider)); err != nil && !errors.Is(err, fs.ErrExist) {
			return "", err
		}
	}
	return dir, nil
}

// PrependPath puts a folder first on this process's PATH.
func PrependPath(dir string) error {
	if strings.ContainsRune(dir, filepath.ListSeparator) {
		return fmt.Errorf("%s cannot go on PATH, because it has a %q in it: move it", dir, filepath.ListSeparator)
	}
	return os.Setenv("PATH", dir+string(filepath.ListSeparator)+os.Getenv("PATH"))
}
