package fetch

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/userdir"
)

const metadata = "{apiVersion: v2, name: web, version: 1.0.0}"

func pack(t *testing.T, files Files) string {
	var data bytes.Buffer
	zipped := gzip.NewWriter(&data)
	entries := tar.NewWriter(zipped)
	for name, text := range files {
		Must(t, entries.WriteHeader(&tar.Header{Name: "web/" + name, Size: int64(len(text))}))
		_, err := entries.Write([]byte(text))
		Must(t, err)
	}
	Must(t, errors.Join(entries.Close(), zipped.Close()))
	return data.String()
}

// sources offers a chart as a folder, as an archive and at a URL.
func sources(t *testing.T, files Files) ([]string, *httptest.Server) {
	t.Setenv(userdir.CacheSetting, t.TempDir())
	t.Setenv("HELM_CONFIG_HOME", t.TempDir())
	dir := t.TempDir()
	write := func(name, text string) {
		Must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		Must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	for name, text := range files {
		write("web/"+name, text)
	}
	write("web-1.0.0.tgz", pack(t, files))
	server := httptest.NewServer(http.FileServer(http.Dir(dir)))
	t.Cleanup(server.Close)
	return []string{filepath.Join(dir, "web"), filepath.Join(dir, "web-1.0.0.tgz"), server.URL + "/web-1.0.0.tgz"}, server
}

func TestTheFilesThatHelmParsesHaveTheLimits(t *testing.T) {
	deep := `{"a":` + strings.Repeat("[", 9000) + strings.Repeat("]", 9000) + "}"
	for name, text := range map[string]string{
		"values.yaml": deep, "values.schema.json": deep, "Chart.lock": deep, "charts/sub/charts/inner/values.yaml": deep,
		"charts/sub-1.0.0.tgz": pack(t, Files{"Chart.yaml": metadata, "values.yaml": deep}),
	} {
		locations, _ := sources(t, Files{"Chart.yaml": metadata, name: text})
		for _, location := range locations {
			_, err := new(Store).Load(t.Context(), Source{Chart: location})
			Mentions(t, err, filepath.Base(name), "limit of 200 levels")
		}
	}
	locations, _ := sources(t, Files{"Chart.yaml": metadata, "files/values.yaml": deep})
	for _, location := range locations {
		_, err := new(Store).Load(t.Context(), Source{Chart: location})
		Must(t, err)
	}
}

func TestAPinnedChartLoadsWithoutItsServer(t *testing.T) {
	locations, server := sources(t, Files{"Chart.yaml": metadata})
	for range 2 {
		c, err := new(Store).Load(t.Context(), Source{Chart: locations[2]})
		Must(t, err)
		Equal(t, "version", c.Version(), "1.0.0")
		server.Close()
	}
}
