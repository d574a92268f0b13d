// Package debuglog is the log that `pulumi -v=9 --logflow` turns on in a provider.
//
// Its lines name calls, requests and fields, and never hold a field's value, a body or a header. No rule could find
// every secret in those: a chart can derive anything from one, and a live object holds other people's.
package debuglog

import (
	"fmt"
	"sync/atomic"
)

var output atomic.Pointer[func(line string)]

// Start turns the log on. write may be called from several goroutines at once.
func Start(write func(line string)) { output.Store(&write) }

// On reports whether the log is on. Ask before preparing a line, so that the log costs nothing while it is off.
func On() bool { return output.Load() != nil }

// Printf adds a line to the log, if it is on.
func Printf(format string, args ...any) {
	if write := output.Load(); write != nil {
		(*write)(fmt.Sprintf(format, args...))
	}
}
