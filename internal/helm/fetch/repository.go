package fetch

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/helmpath"
	"helm.sh/helm/v4/pkg/registry"
	repo "helm.sh/helm/v4/pkg/repo/v1"
)

// repositories returns the repositories that the user has added with helm repo add.
func (s *Store) repositories() ([]*repo.Entry, error) {
	file, err := repo.LoadFile(s.env().RepositoryConfig)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("%s is not a readable list of Helm repositories", s.env().RepositoryConfig) // the parser could quote a password
	}
	return slices.DeleteFunc(file.Repositories, func(e *repo.Entry) bool { return e == nil }), nil
}

// resolve brings a remote source into one of two forms: Chart is a URL, or Repo is a URL and Chart a
// name in it. It adds the credentials from Helm's configuration. If the source gave its repository
// by name, that name is returned too.
func (s *Store) resolve(source Source) (Source, string, error) {
	if source.Version = strings.TrimSpace(source.Version); source.Version == "" && source.Devel {
		source.Version = ">0.0.0-0"
	}
	name := ""
	switch {
	case strings.Contains(source.Chart, "://"):
		source.Repo = ""
	case registry.IsOCI(source.Repo):
		source.Chart, source.Repo = strings.TrimSuffix(source.Repo, "/")+"/"+source.Chart, ""
	case strings.Contains(source.Repo, "://"):
		source.Repo = strings.TrimSuffix(source.Repo, "/")
	case source.Repo != "":
		name, source.Chart = source.Repo, strings.TrimPrefix(source.Chart, source.Repo+"/")
	case strings.Contains(source.Chart, "/"):
		name, source.Chart, _ = strings.Cut(source.Chart, "/")
	default:
		return source, "", errors.New("it is not a chart's folder or archive: give its repository, or write it as repo/name or as a URL")
	}

	entries, err := s.repositories()
	if err != nil && name != "" {
		return source, "", err
	}
	i := slices.IndexFunc(entries, func(e *repo.Entry) bool {
		return e.Name == name || name == "" && strings.HasPrefix(cmp.Or(source.Repo, source.Chart)+"/", strings.TrimSuffix(e.URL, "/")+"/")
	})
	if i < 0 && name != "" {
		return source, "", fmt.Errorf("it is not a chart's folder, and Helm knows no repository named %q: give the repository's URL, or run `helm repo add`", name)
	} else if i < 0 {
		return source, "", nil
	}
	if name != "" {
		source.Repo = strings.TrimSuffix(entries[i].URL, "/")
	}
	source.Access, err = source.Access.completedBy(entries[i])
	return source, name, err
}

// cachedIndex returns the index as helm repo update left it, or nil.
func (s *Store) cachedIndex(name string) *repo.IndexFile {
	index, err := s.indexes.Get(name, func() (*repo.IndexFile, error) {
		return repo.LoadIndexFile(filepath.Join(s.env().RepositoryCache, helmpath.CacheIndexFile(name)))
	})
	if err != nil {
		return nil
	}
	return index
}

// fromRepository downloads a chart by its name. For a repository that was given by name, it looks in
// Helm's cached index first, so that an unpinned chart changes only after helm repo update.
// If the chart is not there, it downloads the index.
func (s *Store) fromRepository(ctx context.Context, source Source, name string) (packaged, error) {
	var entry *repo.ChartVersion
	if name != "" && s.cachedIndex(name) != nil {
		entry, _ = s.cachedIndex(name).Get(source.Chart, source.Version)
	}
	if entry == nil {
		index, err := s.indexes.Get(source.Repo, func() (*repo.IndexFile, error) { return s.downloadIndex(ctx, source) })
		if err != nil {
			return packaged{}, err
		}
		if entry, err = index.Get(source.Chart, source.Version); err != nil {
			return packaged{}, missingFrom(index, source)
		}
		if p := source.cached(); !source.Verify && entry.Digest == fmt.Sprintf("%x", sha256.Sum256(p.archive)) {
			return p, nil
		}
	}
	if len(entry.URLs) == 0 {
		return packaged{}, fmt.Errorf("the index of %s gives no URL for it", display(source.Repo))
	}
	location, err := repo.ResolveReferenceURL(source.Repo, entry.URLs[0])
	if err != nil {
		return packaged{}, err
	}
	access := source.Access
	if !access.passEverywhere && !sameServer(source.Repo, location) {
		access.Username, access.Password = "", ""
	}
	if registry.IsOCI(location) {
		source.Chart, source.Version, source.Access = location, entry.Version, access
		return s.pull(ctx, source)
	}
	return s.fromURL(ctx, source, location, access)
}

func missingFrom(index *repo.IndexFile, source Source) error {
	var newest []string
	for _, entry := range index.Entries[source.Chart][:min(5, len(index.Entries[source.Chart]))] {
		newest = append(newest, entry.Version)
	}
	if newest == nil {
		return fmt.Errorf("%s has no chart of that name", display(source.Repo))
	}
	return fmt.Errorf("%s has no version %q of it; the newest are %s", display(source.Repo), cmp.Or(source.Version, "*"), strings.Join(newest, ", "))
}

func (s *Store) downloadIndex(ctx context.Context, source Source) (index *repo.IndexFile, err error) {
	location, err := repo.ResolveReferenceURL(source.Repo, "index.yaml")
	if err != nil {
		return nil, err
	}
	data, err := s.download(ctx, location, "", source.Access)
	if err != nil {
		return nil, err
	}
	err = inTemporaryFolder(func(dir string) error {
		file := filepath.Join(dir, "index.yaml")
		if err := os.WriteFile(file, data, 0o600); err != nil {
			return err
		}
		if index, err = repo.LoadIndexFile(file); err != nil {
			return fmt.Errorf("%s is not a chart repository's index: %s", display(location), strings.ReplaceAll(err.Error(), file, "index.yaml"))
		}
		return nil
	})
	return index, err
}

func (s *Store) fromURL(ctx context.Context, source Source, location string, access Access) (p packaged, err error) {
	if p.archive, err = s.download(ctx, location, acceptArchive, access); err == nil && source.Verify {
		p.provenance, err = s.download(ctx, location+".prov", acceptArchive, access)
	}
	return p, err
}

// Guess returns where an installed chart most likely came from: a local file or
// folder, or a repository that Helm knows. Failing those, it returns the name.
func (s *Store) Guess(name, version string) string {
	for _, path := range []string{name + "-" + version, name + "-" + version + ".tgz", name, name + ".tgz"} {
		if (Source{Chart: path}).isLocal() {
			return path
		}
	}
	entries, _ := s.repositories()
	for _, entry := range entries {
		if index := s.cachedIndex(entry.Name); index != nil && index.Has(name, version) {
			return entry.Name + "/" + name
		}
	}
	return name
}
