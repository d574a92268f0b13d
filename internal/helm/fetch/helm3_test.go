package fetch

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"helm.sh/helm/v4/pkg/registry"

	. "tenon/internal/dev/testbed"
)

func TestARegistryOnThisMachineNeedsNoTLS(t *testing.T) {
	blobs := map[string]string{}
	describe := func(mediaType, content string) string {
		digest := fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(content)))
		blobs[digest] = content
		return fmt.Sprintf(`{"mediaType": %q, "digest": %q, "size": %d}`, mediaType, digest, len(content))
	}
	const manifestType = "application/vnd.oci.image.manifest.v1+json"
	manifest := fmt.Sprintf(`{"schemaVersion": 2, "config": %s, "layers": [%s]}`,
		describe(registry.ConfigMediaType, "{}"), describe(registry.ChartLayerMediaType, pack(t, Files{"Chart.yaml": metadata})))
	describe(manifestType, manifest)
	blobs["1.0.0"] = manifest
	url := serve(t, func(w http.ResponseWriter, req *http.Request) {
		content := blobs[path.Base(req.URL.Path)]
		w.Header().Set("Content-Type", manifestType)
		w.Header().Set("Content-Length", strconv.Itoa(len(content)))
		w.Header().Set("Docker-Content-Digest", fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(content))))
		_, _ = io.WriteString(w, content)
	})
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	logins := filepath.Join(t.TempDir(), "config.json")
	Must(t, os.WriteFile(logins, nil, 0o600)) // Helm 3 accepts an empty one
	c, err := new(Store).Load(t.Context(), Source{Chart: strings.Replace(url, "http", "oci", 1) + "/web", Version: "1.0.0", Access: Access{RegistryConfig: logins}})
	Must(t, err)
	Equal(t, "version", c.Version(), "1.0.0")

	for location, want := range map[string]bool{"oci://localhost:5000/a": true, "oci://[::1]/a": true, "oci://localhost.example.com/a": false, "oci://192.0.2.1/a": false} {
		Equal(t, location, isLoopback(location), want)
	}
}

func TestADownloaderPluginIsFoundInAnyListedFolder(t *testing.T) {
	serve(t, nil)
	folder := filepath.Join(t.TempDir(), "vault")
	Must(t, os.Mkdir(folder, 0o755))
	for name, content := range map[string]string{
		"plugin.yaml": "{name: vault, version: 1.0.0, downloaders: [{command: get, protocols: [vault]}]}",
		"get":         "#!/bin/sh\ncat \"$HELM_PLUGIN_DIR/web.tgz\"",
		"web.tgz":     pack(t, Files{"Chart.yaml": metadata}),
	} {
		Must(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o755))
	}
	store := Store{Settings: Settings{Plugins: t.TempDir() + string(filepath.ListSeparator) + filepath.Dir(folder)}}
	c, err := store.Load(t.Context(), Source{Chart: "vault://charts/web.tgz"})
	Must(t, err)
	Equal(t, "version", c.Version(), "1.0.0")
}
