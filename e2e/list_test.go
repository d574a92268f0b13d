package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sync/errgroup"

	. "tenon/internal/dev/testbed"
)

// list runs `pulumi do TOKEN list`, and returns the IDs. That command ignores plugins.providers and would look for the
// official provider on the network, so it is given the binary's path, and a proxy that leads nowhere.
func (p *project) list(token string, flags ...string) []string {
	p.T.Helper()
	provider, _, _ := strings.Cut(token, ":")
	cmd := p.command("pulumi", append([]string{"do", token, "list", "--package", filepath.Join(bin, "pulumi-resource-"+provider)}, flags...)...)
	var complaints strings.Builder
	cmd.Env, cmd.Stderr = append(cmd.Env, "HTTPS_PROXY=http://127.0.0.1:1"), &complaints
	out, err := cmd.Output()
	var results []struct{ ID string }
	if err != nil || json.Unmarshal(out, &results) != nil {
		p.T.Fatalf("%v: %v\n%s%s", cmd.Args, err, out, complaints.String())
	}
	ids := make([]string, len(results))
	for i, result := range results {
		ids[i] = result.ID
	}
	return ids
}

func TestPulumiDoListsAPageAtATime(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	want := make([]string, 1200)
	var creates errgroup.Group
	creates.SetLimit(16)
	for i := range want {
		want[i] = fmt.Sprintf("%s/c%04d", p.Name, i)
		creates.Go(func() error {
			return p.Object("v1", "ConfigMap", filepath.Base(want[i])).TryApply("testbed", "metadata: {labels: {listed: 'yes'}}")
		})
	}
	Must(t, creates.Wait())

	var mu sync.Mutex
	var sizes []string
	proxy := p.Proxy()
	proxy.Inject(func(w http.ResponseWriter, req *http.Request, server http.Handler) {
		if strings.HasSuffix(req.URL.Path, "/configmaps") {
			mu.Lock()
			sizes = append(sizes, req.URL.Query().Get("limit"))
			mu.Unlock()
			if accept := req.Header.Get("Accept"); !strings.Contains(accept, "as=PartialObjectMetadataList") {
				t.Errorf("a list asks for whole objects: %s", accept)
			}
		}
		server.ServeHTTP(w, req)
	})
	p.env = append(p.env, "KUBECONFIG="+proxy.Kubeconfig(nil))
	list := func(flags ...string) []string {
		return p.list("kubernetes:core/v1:ConfigMap", append(flags, "--namespace", p.Name, "--label-selector", "listed=yes")...)
	}
	Equal(t, "all", list("--all"), want)
	Equal(t, "a part", list("--count", "620"), want[:620])
	mu.Lock()
	defer mu.Unlock()
	Equal(t, "the sizes of the pages that the server was asked for", sizes, []string{"500", "500", "500", "500", "120"})
}
