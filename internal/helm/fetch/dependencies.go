package fetch

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	chart "helm.sh/helm/v4/pkg/chart/v2"
)

// addDependencies loads the dependencies that Chart.yaml lists and the charts folder lacks, or has in another version, and adds them to c.
func (s *Store) addDependencies(ctx context.Context, c *chart.Chart, folder string, parent Source, depth int) error {
	if depth > maxNesting {
		return errTooNested
	}
	vendored := slices.Clone(c.Dependencies())
	for i, wanted := range c.Metadata.Dependencies {
		isNamesake := func(have *chart.Chart) bool { return have.Name() == wanted.Name }
		source, err := dependencySource(c, i, folder, parent)
		if slices.ContainsFunc(vendored, isNamesake) {
			// As in Helm, one of another version is used unless the right one can be fetched. The subcharts inside a packaged chart are never replaced.
			if err != nil || folder == "" || slices.ContainsFunc(vendored, func(have *chart.Chart) bool { return fits(have, wanted) }) {
				continue
			}
			c.SetDependencies(slices.DeleteFunc(slices.Clone(c.Dependencies()), func(have *chart.Chart) bool {
				return isNamesake(have) && !slices.ContainsFunc(c.Metadata.Dependencies, func(other *chart.Dependency) bool { return fits(have, other) })
			})...)
		}
		var fetched *chart.Chart
		if err == nil {
			fetched, err = s.load(ctx, source, depth+1)
		}
		if err != nil {
			return fmt.Errorf("dependency %s: %w", wanted.Name, err)
		}
		if !slices.ContainsFunc(c.Dependencies(), func(have *chart.Chart) bool { // one chart can be listed under several aliases
			return have.Name() == fetched.Name() && have.Metadata.Version == fetched.Metadata.Version
		}) {
			c.AddDependency(fetched)
		}
	}
	return nil
}

func fits(have *chart.Chart, wanted *chart.Dependency) bool {
	return have.Name() == wanted.Name && inRange(wanted.Version, have.Metadata.Version)
}

// dependencySource says where a chart's i-th dependency is. folder is empty for a packaged chart.
func dependencySource(c *chart.Chart, i int, folder string, parent Source) (Source, error) {
	wanted := c.Metadata.Dependencies[i]
	source := Source{
		Chart: wanted.Name, Version: wanted.Version, UpdateDependencies: parent.UpdateDependencies,
		Repo:   strings.TrimPrefix(strings.TrimPrefix(wanted.Repository, "@"), "alias:"),
		Access: Access{PlainHTTP: parent.Access.PlainHTTP},
	}
	if !parent.UpdateDependencies {
		if c.Lock == nil || i >= len(c.Lock.Dependencies) || c.Lock.Dependencies[i] == nil || c.Lock.Dependencies[i].Name != wanted.Name {
			return source, errors.New("it is not in the charts folder, and no Chart.lock pins it: set dependencyUpdate, or run `helm dependency update`")
		}
		source.Version = c.Lock.Dependencies[i].Version
		if !inRange(wanted.Version, source.Version) {
			return source, fmt.Errorf("Chart.lock pins %s, but Chart.yaml asks for %s: set dependencyUpdate, or run `helm dependency update`", //nolint:staticcheck // a file's name
				source.Version, wanted.Version)
		}
	}
	path, onDisk := strings.CutPrefix(wanted.Repository, "file://")
	switch {
	case wanted.Repository == "":
		return source, errors.New("it is not in the charts folder, and has no repository")
	case onDisk && folder == "":
		return source, errors.New("a packaged chart cannot take a dependency from this machine's files")
	case onDisk && filepath.IsAbs(path):
		source.Chart, source.Repo = path, ""
	case onDisk:
		source.Chart, source.Repo = filepath.Join(folder, path), ""
	case parent.Repo != "" && sameServer(parent.Repo, source.Repo):
		source.Access = parent.Access
	}
	return source, nil
}
