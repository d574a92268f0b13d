package fetch

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"time"

	"oras.land/oras-go/v2/registry/remote/retry"
)

// silenceLimit is how long a server may send nothing. Helm allows as long for a whole download, which a slow link can exceed.
var silenceLimit = 2 * time.Minute

// dialWithReadTimeout opens a connection whose reads fail after silenceLimit.
func dialWithReadTimeout(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := (&net.Dialer{Timeout: 30 * time.Second}).DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	return impatientConn{conn, silenceLimit}, nil
}

type impatientConn struct {
	net.Conn
	limit time.Duration
}

func (c impatientConn) Read(p []byte) (int, error) {
	if err := c.SetReadDeadline(time.Now().Add(c.limit)); err != nil {
		return 0, err
	}
	n, err := c.Conn.Read(p)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		err = unavailable{fmt.Errorf("the server sent nothing for %s", c.limit)}
	}
	return n, err
}

// An unavailable is the error of a server that is reachable, but busy or failing.
type unavailable struct{ error }

// isUnreachable reports whether a download failed with no answer from the server about the chart.
func isUnreachable(err error) bool {
	_, isUnavailable := errors.AsType[unavailable](err)
	failure, isNetworks := errors.AsType[*net.OpError](err)
	return isUnavailable || isNetworks && failure.Op != "remote error" // that is the server's refusal of a certificate
}

// isBusy reports whether an answer asks for the request to be sent again later.
func isBusy(response *http.Response) bool {
	return response.StatusCode == http.StatusTooManyRequests || response.StatusCode >= http.StatusInternalServerError
}

// retryWhileBusy repeats a request that a server is too busy for, as Helm does.
func retryWhileBusy(next http.RoundTripper) http.RoundTripper {
	policy := *retry.DefaultPolicy.(*retry.GenericPolicy)
	policy.Retryable = func(response *http.Response, err error) (bool, error) { return err == nil && isBusy(response), nil }
	return &retry.Transport{Base: next, Policy: func() retry.Policy { return &policy }}
}
