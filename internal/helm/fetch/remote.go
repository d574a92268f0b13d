package fetch

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"

	"github.com/Masterminds/semver/v3"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/downloader"
	"helm.sh/helm/v4/pkg/registry"

	"tenon/internal/userdir"
)

// A packaged chart is an archive, with its provenance file if that was asked for.
type packaged struct{ archive, provenance []byte }

// loadRemote downloads a chart. A version can be published again, so the cache on disk serves only
// for a digest, or if the server cannot be reached. If the cache is damaged or cannot be written, it is not used.
func (s *Store) loadRemote(ctx context.Context, source Source) (*chart.Chart, error) {
	source, indexName, err := s.resolve(source)
	if err != nil {
		return nil, err
	}
	if strings.Contains(source.Chart, "@sha256:") {
		if loaded, err := source.open(source.cached()); err == nil {
			return loaded, nil
		}
	}
	p, err := s.archives.Get(fmt.Sprintf("%#v", source), func() (packaged, error) {
		switch {
		case registry.IsOCI(source.Chart):
			return s.pull(ctx, source)
		case source.Repo != "":
			return s.fromRepository(ctx, source, indexName)
		}
		return s.fromURL(ctx, source, source.Chart, source.Access)
	})
	if isUnreachable(err) && source.isPinned() {
		if loaded, err := source.open(source.cached()); err == nil {
			return loaded, nil
		}
	}
	if err != nil {
		return nil, err
	}
	loaded, err := source.open(p)
	if err != nil {
		return nil, err
	}
	if !source.isPinned() && (source.Repo != "" || registry.IsOCI(source.Chart)) {
		source.Version = loaded.Metadata.Version // a Release's state pins this version
	}
	if source.isPinned() {
		source.keep(p)
	}
	return loaded, nil
}

var versionInName = regexp.MustCompile(`[-:]v?\d+\.\d+\.\d+[^/]*$|@sha256:`)

// isPinned reports whether the source names one version.
func (source Source) isPinned() bool {
	if source.Repo == "" && versionInName.MatchString(source.Chart) {
		return true
	}
	_, err := semver.StrictNewVersion(strings.TrimPrefix(source.Version, "v"))
	return err == nil && (source.Repo != "" || registry.IsOCI(source.Chart))
}

func inRange(constraint, version string) bool {
	return constraint == "" || chartutil.IsCompatibleRange(constraint, version)
}

// cacheEntry returns the cache and the source's key in it. Helm's own key is the archive's digest, which
// only the server can tell. Ours is a digest of where the chart is, so it can be looked up offline.
func (source Source) cacheEntry() (*downloader.DiskCache, [sha256.Size]byte, error) {
	root, err := userdir.Cache("charts")
	return &downloader.DiskCache{Root: root}, sha256.Sum256(fmt.Appendf(nil, "%q %q %q", source.Repo, source.Chart, source.Version)), err
}

// cached returns what the cache has for the source, which may be nothing.
func (source Source) cached() packaged {
	cache, key, err := source.cacheEntry()
	if err != nil {
		return packaged{}
	}
	read := func(part string) []byte {
		file, _ := cache.Get(key, part)
		data, _ := os.ReadFile(file)
		return data
	}
	return packaged{read(downloader.CacheChart), read(downloader.CacheProv)}
}

func (source Source) keep(p packaged) {
	cache, key, err := source.cacheEntry()
	if err != nil || reflect.DeepEqual(source.cached(), p) || os.MkdirAll(cache.Root, 0o700) != nil { // Helm would let other users read private charts
		return
	}
	if p.provenance != nil {
		_, _ = cache.Put(key, bytes.NewReader(p.provenance), downloader.CacheProv)
	}
	_, _ = cache.Put(key, bytes.NewReader(p.archive), downloader.CacheChart)
}

// open loads a packaged chart, and verifies it if the source asks for that.
func (source Source) open(p packaged) (*chart.Chart, error) {
	if err := checkArchive(p.archive, 0); err != nil {
		return nil, err
	}
	loaded, err := loader.LoadArchive(bytes.NewReader(p.archive))
	if err != nil || !source.Verify {
		return loaded, err
	}
	return loaded, inTemporaryFolder(func(dir string) error {
		file := filepath.Join(dir, filepath.Base(loaded.Name()+"-"+loaded.Metadata.Version+".tgz")) // the name that was signed
		if err := os.WriteFile(file, p.archive, 0o600); err != nil {
			return err
		}
		if err := os.WriteFile(file+".prov", p.provenance, 0o600); err != nil {
			return err
		}
		return source.verify(file)
	})
}
