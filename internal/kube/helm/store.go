// Package helm fetches and renders charts and manages releases, on the Helm SDK.
package helm

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"helm.sh/helm/v4/pkg/cli"
	"helm.sh/helm/v4/pkg/downloader"
	"helm.sh/helm/v4/pkg/helmpath"
	repo "helm.sh/helm/v4/pkg/repo/v1"

	"tenon/internal/doc"
	"tenon/internal/kube/object"
	"tenon/internal/memo"
)

// Settings are the provider's for Helm. An empty path means Helm's own default.
type Settings struct {
	Driver                                                     string
	Plugins, RegistryConfig, RepositoryConfig, RepositoryCache string
	// Integers has templates see a whole number as an integer. Helm's own floats print 20161216 as 2.0161216e+07.
	Integers bool
	// UpgradeCRDs has a release's upgrade apply the chart's crds folder, which Helm never does.
	UpgradeCRDs bool
}

// A Store gets charts. It is safe for concurrent use, and asks a server each question once.
type Store struct {
	Settings Settings

	indexes  memo.Memo[string, *repo.IndexFile]
	archives memo.Memo[string, packaged]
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
	// Version is one version or a range. With none, Devel admits prereleases.
	Version string
	Devel   bool
	Access  Access
	// Verify checks the chart's signature against Keyring, or else the user's GnuPG keyring.
	Verify  bool
	Keyring []byte
	// UpdateDependencies resolves missing dependencies anew, and not from Chart.lock.
	UpdateDependencies bool
}

// A Chart is a loaded chart with its dependencies. Rendering changes it, so it serves once.
type Chart struct{ loaded *chart.Chart }

// Version returns the chart's own version.
func (c Chart) Version() string { return c.loaded.Metadata.Version }

// Deprecated reports whether its authors say so.
func (c Chart) Deprecated() bool { return c.loaded.Metadata.Deprecated }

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

// load takes the number of charts that led to this one.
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
	return !strings.Contains(source.Repo, "://") && (isFile(source.Chart) || isFile(filepath.Join(source.Chart, "Chart.yaml")))
}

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

// inTemporaryFolder serves the parts of the SDK that read only from files.
func inTemporaryFolder(work func(dir string) error) error {
	dir, err := os.MkdirTemp("", "tenon-helm-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	return work(dir)
}

// Checksum digests all that decides what the chart renders: not its place, its
// packaging or its files' times.
func (c Chart) Checksum() string {
	var parts []string
	for _, dependency := range c.loaded.Dependencies() {
		parts = append(parts, Chart{dependency}.Checksum())
	}
	for _, file := range slices.Concat(c.loaded.Templates, c.loaded.Files) {
		parts = append(parts, fmt.Sprintf("%s %x", file.Name, sha256.Sum256(file.Data)))
	}
	slices.Sort(parts)
	digest := sha256.New()
	// All of this was decoded from YAML, so it encodes.
	_ = json.NewEncoder(digest).Encode([]any{parts, c.loaded.Metadata, doc.Overlay(c.loaded.Values, nil), c.loaded.Schema})
	return fmt.Sprintf("%x", digest.Sum(nil)[:16])
}

// DefinedKinds returns the CRDs in the crds folders, as far as they can be read.
func (c Chart) DefinedKinds() []doc.Object {
	documents, _ := c.crds()
	var crds []doc.Object
	for _, d := range documents {
		if _, isCRD := object.DefinedKind(d.Object); isCRD {
			crds = append(crds, d.Object)
		}
	}
	return crds
}
