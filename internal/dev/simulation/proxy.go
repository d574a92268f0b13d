package simulation

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"

	"tenon/internal/doc"
)

// patience is how many of a gateway's answers one step may get. The operator then kills
// the run, so that no history sits through a provider's whole time for retries.
const patience = 8

// A proxy stands between one history's providers and the API server. It injects the faults, and notes what is written to.
type proxy struct {
	server http.Handler
	// forwarding is held by each write that is on its way.
	forwarding sync.RWMutex

	mu sync.Mutex
	traffic
}

// traffic is the proxy's view of one command.
type traffic struct {
	strike strike
	kill   func()

	requests      []request
	reads, writes int
	// struck describes the request that was hit, once one has been.
	struck        string
	lasting, dead bool
	refusals      int
	// written holds the paths of the objects that were sent a write in this step.
	written []string
}

// begin starts a command.
func (p *proxy) begin(s strike, kill func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.traffic = traffic{strike: s, kill: kill}
}

// endStep waits for the writes that are on their way, and returns the traffic so far.
func (p *proxy) endStep() traffic {
	p.forwarding.Lock()
	defer p.forwarding.Unlock()
	p.mu.Lock()
	defer p.mu.Unlock()
	seen := p.traffic
	p.written, p.refusals = nil, 0
	return seen
}

func (p *proxy) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	write := req.Method != http.MethodGet && !req.URL.Query().Has("dryRun")
	path := req.URL.Path
	if write {
		body, err := io.ReadAll(req.Body)
		if err != nil {
			return // the provider has gone
		}
		if req.Method == http.MethodPost {
			path += "/" + doc.String(decode(string(body)), "metadata", "name")
		}
		// Once a write is on its way, it is carried out whatever becomes of its sender.
		ctx, cancel := context.WithCancel(context.WithoutCancel(req.Context()))
		defer cancel()
		req = req.WithContext(ctx)
		req.Body = io.NopCloser(bytes.NewReader(body))
		p.forwarding.RLock()
		defer p.forwarding.RUnlock()
	}

	f, kill := p.decide(req, path, write)
	if slices.Contains([]fault{killAfter, timeout, blackout, dropped}, f) {
		p.server.ServeHTTP(httptest.NewRecorder(), req)
	}
	switch f {
	case killBefore, killAfter:
		kill()
		panic(http.ErrAbortHandler)
	case dropped:
		panic(http.ErrAbortHandler)
	case gateway:
		http.NotFound(w, req)
	case unavailable:
		refuse(w, write, http.StatusServiceUnavailable)
	case timeout, blackout:
		refuse(w, write, http.StatusGatewayTimeout)
	default:
		p.server.ServeHTTP(w, req)
	}
}

func refuse(w http.ResponseWriter, write bool, code int) {
	if !write {
		w.Header().Set("Retry-After", "0") // or the client would sleep for a second
	}
	http.Error(w, http.StatusText(code), code)
}

// decide returns the fault for a request, or "".
func (p *proxy) decide(req *http.Request, path string, write bool) (fault, func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.lasting {
		p.refusals++
	}
	switch {
	case p.dead || p.refusals > patience:
		p.dead = true
		return killBefore, p.kill
	case p.lasting:
		return gateway, nil
	case req.URL.Query().Has("watch") || strings.HasPrefix(path, "/openapi/v3/"):
		return "", nil // these depend on timing and on the disk cache, so counting them would make a history unrepeatable
	}

	count := &p.reads
	if write {
		count, p.written = &p.writes, append(p.written, path)
	}
	*count++
	at := request{write, *count}
	if p.requests = append(p.requests, at); at != p.strike.at {
		return "", nil
	}
	f := p.strike.fault
	p.struck = fmt.Sprintf("%s at %s, %s %s", f, at, req.Method, path)
	p.lasting, p.dead = f == gateway || f == blackout, f == killBefore || f == killAfter
	return f, p.kill
}
