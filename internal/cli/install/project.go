package install

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/natefinch/atomic"
)

// A plain install copies the providers into the project and names them by a relative path. Pulumi.yaml can then
// be committed, and each teammate and CI job makes the folder again with `tenon install`.
const (
	projectFolder = ".tenon"
	pluginPath    = projectFolder + "/bin"
)

// ErrNoProject says that no project file was found.
var ErrNoProject = errors.New("there is no Pulumi.yaml")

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
			return "", fmt.Errorf("%w in %s or above: name the project's folder with --cwd, or use --user", ErrNoProject, start)
		}
	}
}

// Project makes one project use the providers in the binaries folder, whichever SDK version it pins.
func (providers Providers) Project(file, binaries string) error {
	text, edited, err := providers.editProject(file, pointAt(pluginPath))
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
	if err := save(file, text, edited); err != nil {
		return err
	}
	_, err = providers.removeLaunchers(filepath.Dir(file))
	return err
}

// RemoveFromProject undoes Project and Pin, and reports whether there was anything to undo.
func (providers Providers) RemoveFromProject(file string) (bool, error) {
	text, edited, err := providers.editProject(file, removeProvider)
	if err != nil {
		return false, err
	}
	if err := save(file, text, edited); err != nil {
		return false, err
	}
	copies, copiesErr := providers.removeCopies(filepath.Dir(file))
	launchers, launchersErr := providers.removeLaunchers(filepath.Dir(file))
	return copies || launchers || !bytes.Equal(text, edited), errors.Join(copiesErr, launchersErr)
}

// InProject returns the providers that a project has copies of, and those that it pins.
func InProject(file string) (copied, pinned Providers, err error) {
	f, err := readProject(file)
	return f.using(pluginPath), f.using(LauncherFolder), err
}

// Without returns the providers that are not among the others.
func (providers Providers) Without(others Providers) Providers {
	return slices.DeleteFunc(slices.Clone(providers), func(provider string) bool { return slices.Contains(others, provider) })
}

func (providers Providers) removeCopies(project string) (bool, error) {
	folder := filepath.Join(project, projectFolder)
	removed, err := providers.removeBinaries(filepath.Join(folder, "bin"))
	// Each of these fails, harmlessly, if the user has put files of their own there.
	if os.Remove(filepath.Join(folder, "bin")) == nil {
		_ = os.Remove(filepath.Join(folder, ".gitignore"))
		_ = os.Remove(folder)
	}
	return removed, err
}

func readProject(file string) (projectFile, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return projectFile{}, err
	}
	f, err := parseProject(text)
	if err != nil {
		return projectFile{}, fmt.Errorf("%s: %w", file, err)
	}
	return f, nil
}

// An edit changes one provider's entry in the text of a project file.
type edit func(text []byte, provider string) ([]byte, error)

func pointAt(folder string) edit {
	return func(text []byte, provider string) ([]byte, error) { return addProvider(text, provider, folder) }
}

func (providers Providers) editProject(file string, change edit) (text, edited []byte, err error) {
	if text, err = os.ReadFile(file); err != nil {
		return nil, nil, err
	}
	if edited, err = providers.editText(text, change); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", file, err)
	}
	return text, edited, nil
}

func (providers Providers) editText(text []byte, change edit) (edited []byte, err error) {
	edited = text
	for _, provider := range providers {
		if edited, err = change(edited, provider); err != nil {
			return nil, err
		}
	}
	f, err := parseProject(edited)
	if err != nil || bytes.Equal(text, edited) && len(f.using(pluginPath)) > 0 {
		return edited, err // a teammate's install leaves the committed file as it is, with or without the hint
	}
	return placeHint(edited)
}

// WriteFile puts a whole file in place at once, with its mode, and makes its folder if need be.
func WriteFile(path string, content []byte, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	partial, err := os.CreateTemp(filepath.Dir(path), ".partial-")
	if err != nil {
		return err
	}
	defer os.Remove(partial.Name())
	_, err = partial.Write(content)
	if err := errors.Join(err, partial.Chmod(mode), partial.Sync(), partial.Close()); err != nil {
		return err
	}
	return atomic.ReplaceFile(partial.Name(), path)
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
