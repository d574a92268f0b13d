package install

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"tenon/internal/doc"
	"tenon/internal/version"
)

// An override is an entry in a project file that says where a provider is. Pulumi prefers it to PATH.
type override struct {
	file, key, path string
	// anyVersion is false if the entry serves only one version of the SDK.
	anyVersion bool
}

func (o override) dir() string {
	if filepath.IsAbs(o.path) {
		return o.path
	}
	return filepath.Join(filepath.Dir(o.file), o.path)
}

// CheckProject fails if the project would have Pulumi run another provider than Tenon's, whatever is on PATH. The
// notes say where it names a Tenon other than this one.
func (providers Providers) CheckProject(file string) (notes []string, err error) {
	for _, provider := range providers {
		found, err := overrides(file, provider, nil)
		if err != nil {
			return nil, err
		}
		for _, o := range found {
			note, err := o.check(provider)
			if err != nil {
				return nil, err
			}
			if note != "" && !slices.Contains(notes, note) {
				notes = append(notes, note)
			}
			if o.anyVersion {
				break
			}
		}
	}
	return notes, nil
}

func (o override) check(provider string) (note string, err error) {
	switch {
	case isTenons(o.dir(), provider):
		return fmt.Sprintf("%s names the copy of Tenon in %s, so Pulumi uses that one.", o.file, o.path), nil
	case isLauncher(o.dir(), provider):
		if pinned := pinnedVersion(o.dir()); pinned != version.Tenon {
			return fmt.Sprintf("%s pins Tenon %s, but this command runs under %s.", o.file, pinned, version.Tenon), nil
		}
		return "", nil
	case filepath.Clean(o.path) == filepath.Clean(pluginPath) && !exists(binary(o.dir(), provider)):
		return "", fmt.Errorf("%s looks for %s in %s, which git leaves out: run `tenon install` to put it there", o.file, provider, pluginPath)
	}
	return "", fmt.Errorf("%s has an entry for %s under %s that does not lead to Tenon, and Pulumi would use it: remove the entry first",
		o.file, provider, o.key)
}

// overrides returns a provider's entries in the order in which Pulumi tries them. As Pulumi does, it also reads the
// project files of local packages; above lists the files that led to this one.
func overrides(file, provider string, above []string) ([]override, error) {
	f, err := readProject(file)
	if err != nil {
		return nil, err
	}
	var found []override
	for _, entry := range f.entries() {
		if doc.String(entry, "name") == provider {
			found = append(found, override{file, "plugins.providers", doc.String(entry, "path"), doc.At(entry, "version") == nil})
		}
	}
	packages, _ := f.content["packages"].(doc.Object)
	for name, entry := range packages {
		source, isText := entry.(string)
		if !isText {
			source = doc.String(entry, "source")
		}
		source, _, _ = strings.Cut(source, "@")
		// Packages have no order, so none of them is taken to hide another.
		o := override{file: file, key: "packages", path: source}
		if name == provider && !slices.Contains([]string{provider, "pulumi/" + provider, "pulumi/pulumi/" + provider}, source) {
			found = append(found, o)
		}
		if inner := filepath.Join(o.dir(), "PulumiPlugin.yaml"); exists(inner) && !slices.Contains(above, inner) {
			more, err := overrides(inner, provider, append(slices.Clone(above), inner))
			if err != nil {
				return nil, err
			}
			found = append(found, more...)
		}
	}
	return found, nil
}
