package cluster

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"time"

	"tenon/internal/debuglog"
	"tenon/internal/kube/kinds"
)

// A transport lies under every client of a cluster, Helm's too. It gives each request a
// deadline, and refuses the answers that are not the API server's.
type transport struct {
	next    http.RoundTripper
	cluster *Cluster
}

func (t transport) RoundTrip(req *http.Request) (*http.Response, error) {
	first, redirects := req, 0
	for ; first.Response != nil; redirects++ {
		first = first.Response.Request
	}
	began := time.Now()
	response, err := send(t.next, req, t.cluster.silenceLimit(req.Context()))
	// A gateway's own path, and one that it redirects to, may hold a token.
	debuglog.Request(first, strings.TrimPrefix(first.URL.Path, t.cluster.pathPrefix), response, began)
	if err != nil && redirects > 0 && req.Context().Err() == nil {
		return nil, t.cluster.foreign(first.URL.Path, fmt.Sprintf("a redirect that leads nowhere (%v)", err))
	} else if err != nil {
		return nil, fromNetwork(err)
	}
	t.cluster.answered.Store(true)
	if err := t.verify(first.WithContext(req.Context()), redirects, response); err != nil {
		response.Body.Close()
		return nil, err
	}
	// No Retry is around a library's request. client-go repeats one, but only if the server says when, which a proxy or a failing server does not.
	if !isOnce(req.Context()) && response.Header.Get("Retry-After") == "" && mayPass(req, response.StatusCode) {
		response.Header.Set("Retry-After", "1")
	}
	return response, nil
}

// A networkError is the failure of a request that was sent. Credentials are fetched
// in a layer above the transport, so the failure to get them is never one.
type networkError struct{ error }

func (e networkError) Unwrap() error { return e.error }

func fromNetwork(err error) error {
	if isEOF(err) {
		return err
	}
	return networkError{err}
}

// isEOF reports whether the error is one that client-go recognises only unwrapped, and repeats a read for.
func isEOF(err error) bool { return err == io.EOF || err == io.ErrUnexpectedEOF } //nolint:errorlint // see above

// verify returns an error if a client would take the response for the API server's word, and it is not.
func (t transport) verify(req *http.Request, redirects int, response *http.Response) error {
	code, about := response.StatusCode, subjectOf(strings.TrimPrefix(req.URL.Path, t.cluster.pathPrefix))
	foreign := func() error { return t.cluster.foreign(req.URL.Path, fmt.Sprint("HTTP ", code)) }
	succeeded := code/100 == 2
	switch {
	case code/100 == 3:
		// After any other redirect the client sends a GET, whose success would pass for the write's.
		keepsMethod := req.Method == http.MethodGet || code == http.StatusTemporaryRedirect || code == http.StatusPermanentRedirect
		if !keepsMethod || redirects >= maxRedirects || response.Header.Get("Location") == "" {
			return foreign()
		}
		return nil
	case about == subject{}, succeeded && isStream(req), !succeeded && code != http.StatusNotFound:
		return nil
	}

	body, err := io.ReadAll(response.Body)
	response.Body.Close()
	response.Body = io.NopCloser(bytes.NewReader(body))
	switch {
	case err != nil:
		return fromNetwork(err)
	case succeeded && about.isSuccess(req.Method, body), !succeeded && about.isNotFound(req.Method, body):
		return nil
	case succeeded, about.root:
		return foreign()
	}
	// The API server's own 404 is bare too, if it has stopped serving the kind in this version.
	_, err = read(req.Context(), func(ctx context.Context) (any, error) {
		return nil, t.cluster.confirmWithdrawn(ctx, about.resource, foreign())
	})
	return err
}

const maxRedirects = 5

func isStream(req *http.Request) bool {
	return req.URL.Query().Has("watch") || req.URL.Query().Has("follow")
}

// groupVersion matches the request that a broken aggregated API fails for good.
var groupVersion = regexp.MustCompile(`/apis/([^/]+)/[^/]+$`)

func mayPass(req *http.Request, status int) bool {
	switch {
	case status == http.StatusTooManyRequests:
		return true
	case req.Method != http.MethodGet || isStream(req):
		return false
	case status == http.StatusServiceUnavailable:
		// Helm asks about every group, and must not wait for a broken one that it has no use for.
		match := groupVersion.FindStringSubmatch(req.URL.Path)
		return match == nil || kinds.BuiltIn(match[1])
	}
	return status >= http.StatusInternalServerError
}
