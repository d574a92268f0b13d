package fetch

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/Masterminds/semver/v3"
	"github.com/natefinch/atomic"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/registry"

	"tenon/internal/userdir"
)

// A packaged chart is an archive, with its provenance file if that was asked for.
type packaged struct{ archive, provenance []byte }

// loadRemote goes through a cache on disk if the source is pinned. An entry that is
// damaged or cannot be written only costs the download.
func (s *Store) loadRemote(ctx context.Context, source Source) (*chart.Chart, error) {
	source, indexName, err := s.resolve(source)
	if err != nil {
		return nil, err
	}
	if source.isPinned() {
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
	if err != nil {
		return nil, err
	}
	loaded, err := source.open(p)
	if err != nil {
		return nil, err
	}
	if !source.isPinned() && (source.Repo != "" || registry.IsOCI(source.Chart)) {
		source.Version = loaded.Metadata.Version // as a Release asks for it next
	}
	if source.isPinned() {
		source.keep(p)
	}
	return loaded, nil
}

var versionInName = regexp.MustCompile(`[-:]v?\d+\.\d+\.\d+[^/]*$|@sha256:`)

// isPinned reports whether the source always means the same chart.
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

// cacheFile is named by a digest, so no chart's name can lead out of the cache.
func (source Source) cacheFile() (string, error) {
	key := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", source.Repo, source.Chart, source.Version))
	return userdir.Cache("charts", fmt.Sprintf("%x.tgz", key))
}

func (source Source) cached() (p packaged) {
	if file, err := source.cacheFile(); err == nil {
		p.archive, _ = os.ReadFile(file)
		p.provenance, _ = os.ReadFile(file + ".prov")
	}
	return p
}

func (source Source) keep(p packaged) {
	file, err := source.cacheFile()
	if err != nil || os.MkdirAll(filepath.Dir(file), 0o700) != nil {
		return
	}
	if p.provenance != nil {
		_ = atomic.WriteFile(file+".prov", bytes.NewReader(p.provenance))
	}
	_ = atomic.WriteFile(file, bytes.NewReader(p.archive))
}

// open loads a packaged chart, and verifies it if the source asks for that.
func (source Source) open(p packaged) (*chart.Chart, error) {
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
