package wire

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"

	"tenon/internal/change"
	"tenon/internal/doc"
)

// An Engine is the way back to the Pulumi engine. Until it is attached, messages are dropped.
type Engine struct {
	client  atomic.Pointer[pulumirpc.EngineClient]
	conn    atomic.Pointer[grpc.ClientConn]
	address atomic.Value // of string
	// said keeps a line from being repeated by each call about one resource.
	said sync.Map
	// tellings counts, for each text, the resources about which it has been said.
	tellings sync.Map // of *atomic.Int64
	// advise, if set, completes the advice in a message.
	advise atomic.Pointer[func(string) string]
	// receive, if set, takes the plans that a preview reports.
	receive func(change.Plan) error
}

// Attach points the provider at the engine's address.
func (e *Engine) Attach(address string) error {
	conn, err := grpc.NewClient(address, grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithStaticConnWindowSize(window))
	if err != nil {
		return err
	}
	client := pulumirpc.NewEngineClient(conn)
	e.client.Store(&client)
	e.conn.Store(conn)
	e.address.Store(address)
	return nil
}

// detach ends the connection, so that nothing reaches whoever gets the engine's address next.
func (e *Engine) detach() {
	if conn := e.conn.Load(); conn != nil {
		conn.Close()
	}
}

// Address returns the engine's address, which all the providers of one run share. It is "" until Attach.
func (e *Engine) Address() string {
	address, _ := e.address.Load().(string)
	return address
}

// AdviseWith sets the function that completes the advice in each later message.
func (e *Engine) AdviseWith(complete func(message string) string) { e.advise.Store(&complete) }

// A Log sends one operation's messages to the user, with its secrets removed.
type Log struct {
	engine   *Engine
	urn      string
	redactor Redactor

	mu     sync.Mutex
	status string
}

// Log returns a log for one operation on a resource.
func (e *Engine) Log(urn string, redactor Redactor) *Log {
	return &Log{engine: e, urn: urn, redactor: redactor}
}

// Status replaces the resource's progress line; "" clears it.
func (l *Log) Status(text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if text != l.status {
		l.status = text
		l.send(pulumirpc.LogSeverity_INFO, text, true)
	}
}

// Info adds a line to the resource's diagnostics. One that is the same for many resources is shown only for the first few.
func (l *Log) Info(text string) { l.sayOfMany(pulumirpc.LogSeverity_INFO, text) }

// Warn adds a warning to the resource's diagnostics.
func (l *Log) Warn(text string) {
	if l.isNews(text) {
		l.send(pulumirpc.LogSeverity_WARNING, l.Advised(text), false)
	}
}

// WarnOfMany is Warn for a cause that many resources share, such as a cluster that is down. It is shown only for the first few.
func (l *Log) WarnOfMany(text string) { l.sayOfMany(pulumirpc.LogSeverity_WARNING, text) }

// Advised returns a message with its advice completed.
func (l *Log) Advised(text string) string {
	if complete := l.engine.advise.Load(); complete != nil {
		return (*complete)(text)
	}
	return text
}

func (l *Log) isNews(text string) bool {
	_, repeated := l.engine.said.LoadOrStore([2]string{l.urn, text}, true)
	return !repeated
}

func (l *Log) sayOfMany(severity pulumirpc.LogSeverity, text string) {
	const most = 3
	if !l.isNews(text) {
		return
	}
	count, _ := l.engine.tellings.LoadOrStore(text, new(atomic.Int64))
	text = l.Advised(text)
	switch n := count.(*atomic.Int64).Add(1); {
	case l.WantsPlans(): // `tenon preview` does its own grouping
	case n == most:
		text += "\n(If this holds for more resources, only --debug shows it.)"
	case n > most:
		severity = pulumirpc.LogSeverity_DEBUG
	}
	l.send(severity, text, false)
}

func (l *Log) send(severity pulumirpc.LogSeverity, text string, ephemeral bool) {
	client := l.engine.client.Load()
	if client == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	// A message that cannot be delivered is no reason to fail the operation.
	_, _ = (*client).Log(ctx, &pulumirpc.LogRequest{
		Severity: severity, Urn: l.urn, Ephemeral: ephemeral, Message: doc.PrintableLines(strings.ToValidUTF8(l.redactor.Redact(text), "\uFFFD")),
	})
}

// An EngineState is what the engine's answer to one question shows of it.
type EngineState int

// An Old engine kills its providers with no notice. A Current one tells them when a run has ended by itself.
const (
	Silent EngineState = iota
	Old
	Current
)

// State asks the engine for its version.
func (e *Engine) State() EngineState {
	client := e.client.Load()
	if client == nil {
		return Silent
	}
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	switch _, err := (*client).RequirePulumiVersion(ctx, &pulumirpc.RequirePulumiVersionRequest{PulumiVersionRange: ">=3.235.0"}); status.Code(err) {
	case codes.OK:
		return Current
	case codes.Unimplemented, codes.Unknown:
		return Old
	}
	return Silent
}
