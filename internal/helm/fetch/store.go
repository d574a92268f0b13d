// Package fetch gets Helm charts from folders, archives, repositories and OCI registries.
//
// The Helm SDK loads charts, reads indexes, pulls from registries, checks signatures, runs downloader
// plugins and stores the cache. Three parts of it are not used, because of what they cannot do:
//
//   - ChartDownloader fails on any URL if the cached index of some other repository is missing. It finds
//     a cached chart by its digest, so it cannot work offline from a repository's URL or an OCI tag.
//   - The HTTP getter cannot be cancelled, has no size limit, and puts a URL's credentials in its errors.
//   - The dependency Manager writes into the chart's folder, so a preview would change the user's files.
package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"helm.sh/helm/v4/pkg/cli"
	"helm.sh/helm/v4/pkg/downloader"
	"helm.sh/helm/v4/pkg/helmpath"
	repo "helm.sh/helm/v4/pkg/repo/v1"

	"tenon/internal/memo"
)

// Settings say where Helm's files are. An empty path means Helm's own default.
type Settings struct {
	Plugins, RegistryConfig, RepositoryConfig, RepositoryCache string
}

// A Store gets charts. It is safe for concurrent use, and downloads each index and archive only once.
type Store struct {
	Settings Settings

	indexes  memo.Memo[string, *repo.IndexFile]
	archives memo.Memo[string, packaged]
	checked  sync.Map
}

func (s *Store) env() *cli.EnvSettings {
	env := cli.New()
	if old := helmpath.ConfigPath("registry.json"); os.Getenv("HELM_REGISTRY_CONFIG") == "" && isFile(old) {
		env.RegistryConfig = old // where Helm kept it before 3.8
	}
	env.PluginsDirectory = cmp.Or(s.Settings.Plugins, env.PluginsDirectory)
	env.RegistryConfig = cmp.Or(s.Settings.RegistryConfig, env.RegistryConfig)
	env.RepositoryConfig = cmp.Or(s.Settings.RepositoryConfig, env.RepositoryConfig)
	env.RepositoryCache = cmp.Or(s.Settings.RepositoryCache, env.RepositoryCache)
	return env
}

// A Source says where a chart is.
type Source struct {
	// Chart is a folder, an archive, a URL, repo/name, or a name in Repo.
	Chart string
	// Repo is a repository's URL, or its name in Helm's configuration.
	Repo string
	// Version is one version or a range. If it is empty, the newest is taken, which with Devel may be a prerelease.
	Version string
	Devel   bool
	Access  Access
	// Verify checks the chart's signature against Keyring, or else the user's GnuPG keyring.
	Verify  bool
	Keyring []byte
	// UpdateDependencies takes the newest version that fits for a missing dependency, instead of the one in Chart.lock.
	UpdateDependencies bool
}

// Load gets a chart. It writes nothing into the chart's folder.
func (s *Store) Load(ctx context.Context, source Source) (Chart, error) {
	loaded, err := s.load(ctx, source, 0)
	if err == nil && loaded.Metadata.Type == "library" {
		err = errors.New("it is a library chart, which only other charts can use")
	}
	if err != nil {
		return Chart{}, fmt.Errorf("chart %s: %w", display(source.Chart), err)
	}
	return Chart{loaded}, nil
}

// Check returns a chart's checksum, and keeps the chart for Checked.
func (s *Store) Check(c Chart) string {
	checksum := c.Checksum()
	s.checked.Store(checksum, c)
	return checksum
}

// Checked returns the chart that Check was given, if any. The version that a chart gives itself need not be one under which it can be found again.
func (s *Store) Checked(checksum string) (Chart, bool) {
	c, isKnown := s.checked.Load(checksum)
	chart, _ := c.(Chart)
	return chart, isKnown
}

// load gets a chart with its dependencies. depth is 0 for the user's chart, 1 for its dependencies, and so on.
func (s *Store) load(ctx context.Context, source Source, depth int) (loaded *chart.Chart, err error) {
	folder := ""
	switch {
	case source.isLocal():
		if !isFile(source.Chart) {
			folder = source.Chart
		}
		loaded, err = source.loadLocal()
	case source.Repo == "" && (filepath.IsAbs(source.Chart) || strings.HasPrefix(source.Chart, ".")):
		err = errors.New("there is no such archive, and no such folder with a Chart.yaml")
	default:
		loaded, err = s.loadRemote(ctx, source)
	}
	if err != nil {
		return nil, err
	}
	return loaded, s.addDependencies(ctx, loaded, folder, source, depth)
}

func (source Source) isLocal() bool {
	return !strings.Contains(source.Repo, "://") && IsChart(source.Chart)
}

// IsChart reports whether a path is a chart's folder, or a file that may be a chart's archive.
func IsChart(path string) bool { return isFile(path) || isFile(filepath.Join(path, "Chart.yaml")) }

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

func (source Source) loadLocal() (*chart.Chart, error) {
	if source.Verify {
		if err := source.verify(source.Chart); err != nil {
			return nil, err
		}
	}
	if err := checkPath(source.Chart, 0); err != nil {
		return nil, err
	}
	return loader.Load(source.Chart)
}

// DefaultKeyring is the keyring that Helm verifies against unless it is given another.
func DefaultKeyring() string { return os.ExpandEnv("$HOME/.gnupg/pubring.gpg") }

// verify checks an archive against the provenance file beside it.
func (source Source) verify(archive string) error {
	return inTemporaryFolder(func(dir string) error {
		keyring := DefaultKeyring()
		if source.Keyring != nil {
			keyring = filepath.Join(dir, "keyring")
			if err := os.WriteFile(keyring, source.Keyring, 0o600); err != nil {
				return err
			}
		}
		if _, err := downloader.VerifyChart(archive, archive+".prov", keyring); err != nil {
			return fmt.Errorf("its signature does not verify: %w", err)
		}
		return nil
	})
}

// inTemporaryFolder runs work in a folder that is then deleted. Some parts of the SDK read only from files.
func inTemporaryFolder(work func(dir string) error) error {
	dir, err := os.MkdirTemp("", "tenon-helm-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	return work(dir)
}
