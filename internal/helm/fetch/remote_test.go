package fetch

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/userdir"
)

// A shelf serves one version of the chart web: as a repository, as a URL and as an OCI registry.
type shelf struct {
	archive atomic.Pointer[string]
	// failing holds the status of each of the next answers.
	failing  chan int
	archives atomic.Int64
}

func (s *shelf) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	digest := func(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }
	archive, config := *s.archive.Load(), `{"name": "web", "version": "1.0.0"}`
	answer := archive
	switch path := req.URL.Path; {
	case len(s.failing) > 0:
		w.WriteHeader(<-s.failing)
		return
	case path == "/index.yaml":
		answer = "{apiVersion: v1, entries: {web: [{apiVersion: v2, name: web, version: 1.0.0, urls: [web-1.0.0.tgz], digest: '" + digest(archive) + "'}]}}"
	case strings.Contains(path, "/manifests/"):
		answer = fmt.Sprintf(`{"schemaVersion": 2, "config": {"mediaType": "application/vnd.cncf.helm.config.v1+json", "digest": "sha256:%s", "size": %d},
			"layers": [{"mediaType": "application/vnd.cncf.helm.chart.content.v1.tar+gzip", "digest": "sha256:%s", "size": %d}]}`,
			digest(config), len(config), digest(archive), len(archive))
		w.Header().Set("Content-Type", "application/vnd.oci.image.manifest.v1+json")
	case strings.HasSuffix(path, digest(config)):
		answer = config
	default:
		s.archives.Add(1)
	}
	w.Header().Set("Docker-Content-Digest", "sha256:"+digest(answer))
	w.Header().Set("Content-Length", strconv.Itoa(len(answer)))
	_, _ = io.WriteString(w, answer)
}

func (s *shelf) publish(t *testing.T, edition string) {
	s.archive.Store(new(pack(t, Files{"Chart.yaml": metadata, "values.yaml": "edition: " + edition})))
}

func TestTheServerIsAskedWheneverItAnswers(t *testing.T) {
	s := &shelf{failing: make(chan int, 1)}
	t.Setenv(userdir.CacheSetting, t.TempDir())
	t.Setenv("HELM_CONFIG_HOME", t.TempDir())
	server := httptest.NewServer(s)
	defer server.Close()
	sources := []Source{
		{Chart: "web", Repo: server.URL, Version: "1.0.0"}, {Chart: server.URL + "/web-1.0.0.tgz"},
		{Chart: strings.Replace(server.URL, "http", "oci", 1) + "/web", Version: "1.0.0", Access: Access{PlainHTTP: true, Username: "u", Password: "p"}},
	}
	edition := func(source Source) any {
		c, err := new(Store).Load(t.Context(), source)
		if err != nil {
			return err.Error()
		}
		return c.Loaded.Values["edition"]
	}
	for _, source := range sources {
		s.publish(t, "first")
		s.failing <- http.StatusTooManyRequests
		Equal(t, source.Chart+", after a 429", edition(source), any("first"))
		s.publish(t, "second")
		Equal(t, source.Chart+", published again", edition(source), any("second"))
	}
	s.publish(t, "second")
	edition(sources[0])
	downloads := s.archives.Load()
	edition(sources[0])
	Equal(t, "downloads of an archive whose digest is the same", s.archives.Load(), downloads)
	s.failing <- http.StatusNotFound
	Mentions(t, edition(sources[1]), "404")
	server.Close()
	for _, source := range sources {
		Equal(t, source.Chart+", with the server gone", edition(source), any("second"))
	}
}

func TestASubchartOfAnotherVersionGivesWay(t *testing.T) {
	const lock = "dependencies: [{name: db, version: 2.0.0, repository: 'file://../db'}]"
	for name, row := range map[string]struct {
		update bool
		lock   string
		want   string
	}{
		"with dependencyUpdate":  {true, "", "2.0.0"},
		"to the one in the lock": {false, lock, "2.0.0"},
		"but not to nothing":     {false, "", "1.0.0"},
	} {
		files := Files{
			"web/Chart.yaml":           "apiVersion: v2\nname: web\nversion: 1.0.0\n" + lock,
			"web/charts/db/Chart.yaml": "{apiVersion: v2, name: db, version: 1.0.0}", "db/Chart.yaml": "{apiVersion: v2, name: db, version: 2.0.0}",
		}
		if row.lock != "" {
			files["web/Chart.lock"] = row.lock
		}
		c, err := new(Store).Load(t.Context(), Source{Chart: filepath.Join(Space{T: t}.Folder(files), "web"), UpdateDependencies: row.update})
		Must(t, err)
		var versions []string
		for _, sub := range c.Loaded.Dependencies() {
			versions = append(versions, sub.Metadata.Version)
		}
		Equal(t, name, versions, []string{row.want})
	}
}
