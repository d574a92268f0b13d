package cluster

import (
	"net/http"
	"regexp"
	"sync/atomic"
)

// A transport lies under every client of a cluster, Helm's too.
type transport struct {
	next     http.RoundTripper
	answered *atomic.Bool
}

// RoundTrip has client-go repeat, up to ten times, a request that is safe to repeat. By
// itself it does so only if the server says when, which a proxy or a failing server does not.
func (t transport) RoundTrip(req *http.Request) (*http.Response, error) {
	response, err := t.next.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	t.answered.Store(true)
	if response.Header.Get("Retry-After") == "" && mayPass(req, response.StatusCode) {
		response.Header.Set("Retry-After", "1")
	}
	return response, nil
}

// groupVersion matches the request that a broken aggregated API fails for good.
var groupVersion = regexp.MustCompile(`/apis/[^/]+/[^/]+$`)

func mayPass(req *http.Request, status int) bool {
	switch {
	case status == http.StatusTooManyRequests:
		return true
	case req.Method != http.MethodGet || req.URL.Query().Has("watch"):
		return false
	case status == http.StatusServiceUnavailable:
		return !groupVersion.MatchString(req.URL.Path)
	}
	return status >= http.StatusInternalServerError
}
