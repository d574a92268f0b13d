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
	victim victim
}

// A victim is the run in progress.
type victim struct{ kill, interrupt func() }

// traffic is the proxy's view of one command.
type traffic struct {
	strike strike

	requests      []request
	reads, writes int
	// struck describes the request that was hit, once one has been.
	struck string
	// lasting is set while a gateway answers, dead after a kill, and interrupted after Ctrl-C.
	lasting, dead, interrupted bool
	// dying is set until the provider's next answer, at which the run is killed.
	dying    bool
	refusals int
	// written holds the paths of the objects that were sent a write in this step.
	written []string
}

// isCut reports whether the command has been killed or interrupted.
func (t traffic) isCut() bool { return t.dead || t.interrupted }

// begin starts a command.
func (p *proxy) begin(s strike) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.traffic = traffic{strike: s}
}

// aimAt starts one of the command's runs.
func (p *proxy) aimAt(v victim) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.victim = v
}

// answered is told when the provider has answered a call that writes.
func (p *proxy) answered() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.dying {
		p.dead = true
		p.victim.kill()
	}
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
	if req.ProtoMajor != 1 { // some gRPC client on this machine is looking for whoever had the port before
		http.Error(w, "this is a Kubernetes API server", http.StatusBadRequest)
		return
	}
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

	f, run := p.decide(req, path, write)
	if slices.Contains([]fault{killAfter, timeout, blackout, dropped, ctrlC}, f) {
		p.server.ServeHTTP(httptest.NewRecorder(), req)
	}
	switch f {
	case killBefore, killAfter:
		run.kill()
		refuse(w, write, http.StatusForbidden) // a provider in this process cannot be killed, and gives up soonest on this
	case ctrlC:
		run.interrupt()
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
func (p *proxy) decide(req *http.Request, path string, write bool) (fault, victim) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.lasting {
		p.refusals++
	}
	switch {
	case p.dead || p.refusals > patience:
		p.dead = true
		return killBefore, p.victim
	case p.lasting:
		return gateway, p.victim
	case !write && !isCounted(req):
		return "", p.victim
	}

	count := &p.reads
	if write {
		count, p.written = &p.writes, append(p.written, path)
	}
	*count++
	at := request{write, *count}
	if p.requests = append(p.requests, at); at != p.strike.at {
		return "", p.victim
	}
	f := p.strike.fault
	p.struck = fmt.Sprintf("%s at %s, %s %s", f, at, req.Method, path)
	p.lasting, p.dead = f == gateway || f == blackout, f == killBefore || f == killAfter
	p.dying, p.interrupted = f == killUnstored, f == ctrlC
	return f, p.victim
}

// isCounted reports whether a fault can aim at a read. Watches depend on timing, and so would make a history unrepeatable. The search of
// a Namespace, through every kind, would make most of a sweep's histories alike. So only requests about the simulation's own kinds count.
func isCounted(req *http.Request) bool {
	steps := strings.Split(req.URL.Path, "/")
	switch {
	case req.URL.Query().Has("watch") || strings.HasPrefix(req.URL.Path, "/openapi/v3/"):
		return false
	case description.MatchString(req.URL.Path):
		return len(steps) < 4 || slices.ContainsFunc(kinds, func(k *kind) bool { return k.resource.Group == steps[2] })
	}
	return slices.ContainsFunc(kinds, func(k *kind) bool { return slices.Contains(steps[max(0, len(steps)-2):], k.resource.Resource) })
}
