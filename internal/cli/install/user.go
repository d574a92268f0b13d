package install

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// An install for the user goes into a folder on PATH, the only place where Pulumi looks for every project and
// every SDK version. Pulumi's plugin cache would not do: it is searched by exact version, and its entries belong
// to the official providers.

func onPath(dir string) bool {
	return slices.ContainsFunc(filepath.SplitList(os.Getenv("PATH")), func(entry string) bool { return filepath.Clean(entry) == dir })
}

// userFolders returns the folder that was named, or else the usual ones.
func userFolders(named string) ([]string, error) {
	if named != "" {
		dir, err := filepath.Abs(named)
		return []string{dir}, err
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return nil, err
	}
	pulumiHome := cmp.Or(os.Getenv("PULUMI_HOME"), filepath.Join(home, ".pulumi"))
	return []string{filepath.Join(pulumiHome, "bin"), filepath.Join(home, ".local", "bin")}, nil
}

// User makes every project use the providers in the binaries folder, and
// returns the folder on PATH that it copied them to.
func (providers Providers) User(named, binaries string) (string, error) {
	folders, err := userFolders(named)
	if err != nil {
		return "", err
	}
	i := slices.IndexFunc(folders, onPath)
	if i < 0 {
		return "", fmt.Errorf("%s is not on PATH, where pulumi would look: add it, or name a folder that is with --bin-dir", folders[len(folders)-1])
	}
	for _, provider := range providers {
		if found, err := exec.LookPath(command(provider)); err == nil && !isTenons(filepath.Dir(found), provider) {
			return "", fmt.Errorf("%s is on PATH and is not Tenon's: move it away first", found)
		}
	}
	return folders[i], providers.copyBinaries(binaries, folders[i])
}

// RemoveFromUser undoes User, and reports whether there was anything to undo.
func (providers Providers) RemoveFromUser(named string) (bool, error) {
	folders, err := userFolders(named)
	removed := false
	for _, dir := range folders {
		found, removeErr := providers.removeBinaries(dir)
		removed, err = removed || found, errors.Join(err, removeErr)
	}
	return removed, err
}

// StillOnPath returns a provider of ours that pulumi would find on PATH, or "".
func (providers Providers) StillOnPath() string {
	for _, provider := range providers {
		if found, err := exec.LookPath(command(provider)); err == nil && isTenons(filepath.Dir(found), provider) {
			return found
		}
	}
	return ""
}
