package wire

import (
	"fmt"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"tenon/internal/debuglog"
)

// debugLevel is the verbosity from which a provider writes its debug log.
const debugLevel = 9

// asksForDebugLog reads the flag that the engine passes on under --logflow.
func asksForDebugLog(args []string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		text, found := strings.CutPrefix(arg, "-v=")
		level, _ := strconv.Atoi(text)
		return found && level >= debugLevel
	})
}

// seen holds, while the debug log is on, the secrets of every call so far. The log shows no values,
// but a secret can be a name too, and a line does not know which call it belongs to.
var seen struct {
	sync.Mutex
	Redactor
}

func hideFromDebugLog(r Redactor) {
	if debuglog.On() && len(r.texts) > 0 {
		seen.Lock()
		defer seen.Unlock()
		seen.Redactor = redactorOf(slices.Concat(seen.texts, r.texts))
	}
}

// startDebugLog sends the log to the stack's diagnostics, since the engine hides what a provider prints.
// Each line has the process's ID, since a stack can have several providers.
func (e *Engine) startDebugLog() {
	debuglog.Start(func(line string) {
		seen.Lock()
		redactor := seen.Redactor
		seen.Unlock()
		line = fmt.Sprintf("tenon[%d] %s %s", os.Getpid(), time.Now().Format("15:04:05.000"), redactor.Redact(line))
		e.Log("", Redactor{}).send(pulumirpc.LogSeverity_INFO, line, false)
	})
}

// logCall logs that one of the engine's calls begins, and returns the function that logs its end. The user gets an error's text anyway.
func logCall(method string, req any) func(error) {
	words, began := []string{path.Base(method)}, time.Now()
	if call, has := req.(interface{ GetPreview() bool }); has && call.GetPreview() {
		words = append(words, "(preview)")
	}
	// The engine stores and shows a URN as plain text.
	if call, has := req.(interface{ GetUrn() string }); has && call.GetUrn() != "" {
		words = append(words, call.GetUrn())
	}
	subject := strings.Join(words, " ")
	debuglog.Printf("call %s", subject)
	return func(err error) {
		outcome := "done"
		if status.Code(err) == codes.Unimplemented { // the engine tries newer calls first
			outcome = "declined"
		} else if err != nil {
			outcome = "failed"
		}
		debuglog.Printf("call %s: %s after %s", subject, outcome, time.Since(began).Round(time.Millisecond))
	}
}
