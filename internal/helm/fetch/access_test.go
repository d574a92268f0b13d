package fetch

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	. "tenon/internal/dev/testbed"
	"tenon/internal/userdir"
)

func serve(t *testing.T, handler http.HandlerFunc) string {
	t.Setenv(userdir.CacheSetting, t.TempDir())
	t.Setenv("HELM_CONFIG_HOME", t.TempDir())
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func TestAServerSeesTheHeadersThatHelmSends(t *testing.T) {
	archive := pack(t, Files{"Chart.yaml": metadata})
	url := serve(t, func(w http.ResponseWriter, req *http.Request) {
		answer := `{"an": "API's description of the file"}`
		switch accept := req.Header.Get("Accept"); {
		case !strings.HasPrefix(req.UserAgent(), "Helm/"):
		case req.URL.Path == "/index.yaml" && accept == "":
			answer = "{apiVersion: v1, entries: {web: [{apiVersion: v2, name: web, version: 1.0.0, urls: [asset]}]}}"
		case req.URL.Path == "/asset" && accept == "application/gzip,application/octet-stream":
			answer = archive
		}
		_, _ = io.WriteString(w, answer)
	})
	for _, source := range []Source{{Chart: url + "/asset"}, {Chart: "web", Repo: url}} {
		c, err := new(Store).Load(t.Context(), source)
		Must(t, err)
		Equal(t, "version", c.Version(), "1.0.0")
	}
}

func TestADownloadEndsIfItsServerFallsSilent(t *testing.T) {
	defer func(limit time.Duration) { silenceLimit = limit }(silenceLimit)
	silenceLimit = 50 * time.Millisecond
	url := serve(t, func(w http.ResponseWriter, req *http.Request) {
		if req.URL.Path == "/begun" {
			_ = http.NewResponseController(w).Flush()
		}
		<-req.Context().Done()
	})
	registry := Source{Chart: strings.Replace(url, "http", "oci", 1) + "/web", Version: "1.0.0", Access: Access{PlainHTTP: true, Username: "u", Password: "p"}}
	for _, source := range []Source{{Chart: url + "/begun"}, {Chart: url + "/unanswered"}, {Chart: "web", Repo: url}, registry} {
		_, err := new(Store).Load(t.Context(), source)
		Mentions(t, err, "sent nothing for 50ms")
	}
}
