package cluster

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"k8s.io/client-go/rest"
)

func TestASilentRequestEndsAndMayHaveBeenStored(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if req.URL.Path == "/body" {
			_ = http.NewResponseController(w).Flush()
		}
		<-req.Context().Done()
	}))
	defer server.Close()
	c, err := New(&rest.Config{Host: server.URL})
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	c.answered.Store(true)
	for _, path := range []string{"/headers", "/body"} {
		req, _ := http.NewRequestWithContext(t.Context(), http.MethodPatch, server.URL+path, nil)
		response, err := send(server.Client().Transport, req, 50*time.Millisecond)
		if err == nil {
			_, err = io.ReadAll(response.Body)
			response.Body.Close()
		}
		// It must not count as offline, or deleteUnreachable would forget a resource on a cluster that is there.
		if fault := FaultOf(c.Classify(err)); !fault.Passing() || fault.Offline() {
			t.Errorf("silence before the %s: fault %d for %v", path[1:], fault, err)
		}
	}
}
