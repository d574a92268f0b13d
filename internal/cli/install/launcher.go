package install

import (
	"bytes"
	_ "embed" // for the launchers
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// LauncherFolder is the folder in a project that holds the launchers and the lock. It is apart from .tenon, which
// many projects' own .gitignore leaves out.
const LauncherFolder = ".tenon-launcher"

var (
	//go:embed launch.sh
	launchShell string
	//go:embed launch.cmd
	launchWindows string
)

// A launcherFile is one of the files in LauncherFolder.
type launcherFile struct {
	name, text string
	mode       fs.FileMode
}

// startMark is in every script that starts one program through launch.sh.
const startMark = "# Starts the Tenon that " + lockName + " pins."

// startScripts returns the scripts that stand in for one of the release's programs.
func startScripts(program string) []launcherFile {
	return []launcherFile{
		{program, "#!/bin/sh\n" + startMark + "\n" + `exec /bin/sh "$(dirname -- "$0")/launch.sh" ` + program + ` "$@"` + "\n", 0o755},
		// Without `call`, cmd hands over to the other script and does not expand the arguments again.
		{program + ".cmd", `@setlocal & set "TENON_PROGRAM=` + program + `" & "%~dp0launch.cmd" %*` + "\r\n", 0o644},
	}
}

func (providers Providers) startScripts() (files []launcherFile) {
	for _, provider := range providers {
		files = append(files, startScripts(command(provider))...)
	}
	return files
}

// sharedFiles returns what the folder holds besides the providers' start scripts. The lock is last, so that an install
// that is cut short still pins the old version.
func sharedFiles(lock string) []launcherFile {
	unix := func(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }
	return append(startScripts("tenon"),
		launcherFile{".gitattributes", "# The scripts need their own line endings, whatever a checkout's settings are.\n* text eol=lf\n*.cmd text eol=crlf\n", 0o644},
		launcherFile{".gitignore", "# Commit these files, even if a pattern such as *.lock leaves them out elsewhere.\n!*\n", 0o644},
		launcherFile{"launch.sh", unix(launchShell), 0o644},
		launcherFile{"launch.cmd", strings.ReplaceAll(unix(launchWindows), "\n", "\r\n"), 0o644},
		launcherFile{lockName, lock, 0o644},
	)
}

func isLauncher(dir, provider string) bool {
	if !exists(filepath.Join(dir, lockName)) {
		return false
	}
	text, err := os.ReadFile(filepath.Join(dir, command(provider)))
	return err == nil && bytes.Contains(text, []byte(startMark))
}

// Pin makes one project fetch and run a release, on any machine that has a checkout of it.
func (providers Providers) Pin(file string, release Release) error {
	text, edited, err := providers.editProject(file, pointAt(LauncherFolder))
	if err != nil {
		return err
	}
	for _, f := range append(providers.startScripts(), sharedFiles(release.lock())...) {
		if err := WriteFile(filepath.Join(filepath.Dir(file), LauncherFolder, f.name), []byte(f.text), f.mode); err != nil {
			return fmt.Errorf("writing the launcher: %w", err)
		}
	}
	if err := save(file, text, edited); err != nil {
		return err
	}
	_, err = providers.removeCopies(filepath.Dir(file))
	return err
}

// removeLaunchers deletes the providers' start scripts, and the shared files if no provider is left. It reports whether
// there were any.
func (providers Providers) removeLaunchers(project string) (removed bool, err error) {
	dir := filepath.Join(project, LauncherFolder)
	files := providers.startScripts()
	if !slices.ContainsFunc(All.Without(providers), func(other string) bool { return exists(filepath.Join(dir, command(other))) }) {
		files = append(files, sharedFiles("")...)
	}
	for _, f := range files {
		if err := os.Remove(filepath.Join(dir, f.name)); err == nil {
			removed = true
		} else if !errors.Is(err, fs.ErrNotExist) {
			return removed, err
		}
	}
	_ = os.Remove(dir) // this fails, harmlessly, if any file is left
	return removed, nil
}
