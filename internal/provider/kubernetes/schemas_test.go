package kubernetes_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	smd "sigs.k8s.io/structured-merge-diff/v6/schema"

	. "tenon/internal/dev/testbed"
	"tenon/internal/userdir"
)

// withOtherHashes makes the sandbox look like a version of Kubernetes whose schemas Tenon does not ship.
func withOtherHashes(w http.ResponseWriter, req *http.Request, server http.Handler) {
	req.URL.RawQuery = strings.Replace(req.URL.RawQuery, "hash=other", "hash=", 1)
	if req.URL.Path != "/openapi/v3" {
		server.ServeHTTP(w, req)
		return
	}
	index := httptest.NewRecorder()
	req.Header.Del("Accept-Encoding")
	server.ServeHTTP(index, req)
	_, _ = w.Write([]byte(strings.ReplaceAll(index.Body.String(), "hash=", "hash=other")))
}

// It runs alone, since the cache is the whole package's. After an upgrade of Kubernetes, run internal/dev/shipschemas.
func TestTheShippedSchemasAreTheServersOwn(t *testing.T) {
	Since(t, "1.32", "the oldest schemas that Tenon ships")
	t.Setenv(userdir.CacheSetting, t.TempDir())
	proxy := Use(t).Proxy()
	var downloads atomic.Int64
	typesUnder := func(fault Fault) map[string]smd.Atom {
		proxy.Inject(func(w http.ResponseWriter, req *http.Request, server http.Handler) {
			if strings.HasPrefix(req.URL.Path, "/openapi/v3/") {
				downloads.Add(1)
			}
			fault(w, req, server)
		})
		types := map[string]smd.Atom{}
		for gvk, whole := range builtInSchemas(t, proxy.Kubeconfig(nil)) {
			for _, named := range whole.Types {
				if named.Map != nil { // its fields come in any order
					slices.SortFunc(named.Fields, func(a, b smd.StructField) int { return strings.Compare(a.Name, b.Name) })
				}
				types[gvk.String()+" "+named.Name] = named.Atom
			}
		}
		return types
	}
	ours := typesUnder(func(w http.ResponseWriter, req *http.Request, server http.Handler) { server.ServeHTTP(w, req) })
	Equal(t, "downloads from a known version", downloads.Load(), int64(0))
	servers := typesUnder(withOtherHashes)
	Equal(t, "schemas are downloaded from any other version", downloads.Load() > 0, true)
	Equal(t, "how many types there are", len(ours), len(servers))
	for name := range servers {
		Equal(t, name+" is as the server has it", reflect.DeepEqual(ours[name], servers[name]), true)
	}
}

// It runs alone, since the cache is the whole package's.
func TestADamagedSchemaCacheIsRebuilt(t *testing.T) {
	Since(t, "1.24", "OpenAPI v3")
	space := Use(t)
	t.Setenv(userdir.CacheSetting, t.TempDir())
	proxy := space.Proxy()
	proxy.Inject(withOtherHashes)
	r := through(space, proxy).resource("apps/v1", "Deployment", "web")
	r.up(skipAwait + deployment("", "", "env: [{name: A}]"))
	check := func() {
		r.run = through(space, proxy)
		r.wantDiff(skipAwait+deployment("", "", "env: [{name: NEW}, {name: A}]"), "ADD spec.template.spec.containers[0].env[0]")
	}
	check()
	files, err := filepath.Glob(filepath.Join(os.Getenv(userdir.CacheSetting), "schemas", "*"))
	Must(t, err)
	Equal(t, "cached schemas", len(files), 1)
	sound, err := os.ReadFile(files[0])
	Must(t, err)
	for _, damaged := range []string{"", "\x00\x00", "{}", string(sound[:len(sound)/2]), strings.ReplaceAll(string(sound), "list-", "lost-")} {
		Must(t, os.WriteFile(files[0], []byte(damaged), 0o600))
		check()
		rebuilt, err := os.ReadFile(files[0])
		Must(t, err)
		Equal(t, "the file is sound again", string(rebuilt) == string(sound), true)
	}
}
