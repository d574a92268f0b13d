package install

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// The providers are copied into the project and named by a relative path. Pulumi.yaml can then be committed, and
// each teammate and CI job makes the folder again with `tenon install`.
const (
	projectFolder = ".tenon"
	pluginPath    = projectFolder + "/bin"
)

// FindProject returns the project file in dir or the nearest folder above, as pulumi finds it.
func FindProject(dir string) (string, error) {
	start, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(start); err != nil {
		return "", err
	}
	for dir := start; ; dir = filepath.Dir(dir) {
		for _, name := range []string{"Pulumi.yaml", "Pulumi.yml", "Pulumi.json"} {
			if exists(filepath.Join(dir, name)) {
				return filepath.Join(dir, name), nil
			}
		}
		if filepath.Dir(dir) == dir {
			return "", fmt.Errorf("there is no Pulumi.yaml in %s or above: name the project's folder with --cwd, or use --user", start)
		}
	}
}

// Project makes one project use the providers in the binaries folder, whichever SDK version it pins.
func (providers Providers) Project(file, binaries string) error {
	text, edited, err := providers.editProject(file, addProvider)
	if err != nil {
		return err
	}
	folder := filepath.Join(filepath.Dir(file), projectFolder)
	if err := providers.copyBinaries(binaries, filepath.Join(folder, "bin")); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(folder, ".gitignore"), []byte("*\n"), 0o644); err != nil {
		return err
	}
	return save(file, text, edited)
}

// RemoveFromProject undoes Project, and reports whether there was anything to undo.
func (providers Providers) RemoveFromProject(file string) (bool, error) {
	text, edited, err := providers.editProject(file, removeProvider)
	if err != nil {
		return false, err
	}
	if err := save(file, text, edited); err != nil {
		return false, err
	}
	folder := filepath.Join(filepath.Dir(file), projectFolder)
	removed, err := providers.removeBinaries(filepath.Join(folder, "bin"))
	// Each of these fails, harmlessly, if the user has put files of their own there.
	if os.Remove(filepath.Join(folder, "bin")) == nil {
		_ = os.Remove(filepath.Join(folder, ".gitignore"))
		_ = os.Remove(folder)
	}
	return removed || !bytes.Equal(text, edited), err
}

func (providers Providers) editProject(file string, edit func(text []byte, provider string) ([]byte, error)) (text, edited []byte, err error) {
	if text, err = os.ReadFile(file); err != nil {
		return nil, nil, err
	}
	edited = text
	for _, provider := range providers {
		if edited, err = edit(edited, provider); err != nil {
			return nil, nil, fmt.Errorf("%s: %w", file, err)
		}
	}
	return text, edited, nil
}

func save(file string, text, edited []byte) error {
	if bytes.Equal(text, edited) {
		return nil
	}
	target, err := filepath.EvalSymlinks(file)
	if err != nil {
		return err
	}
	return atomic.WriteFile(target, bytes.NewReader(edited))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
