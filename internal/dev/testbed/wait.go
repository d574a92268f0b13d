package testbed

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

// Everything that a test waits for has a time limit, so that a step that hangs fails its own test, by name.
// Without these limits, go test's timeout would end the whole package with a dump of goroutines.
const (
	// StepLimit is for one command, or one call to a provider or the cluster.
	StepLimit = 5 * time.Minute
	// PipeLimit is how long to wait for the rest of a command's output after it has ended. One of its child
	// processes may be holding the pipe open.
	PipeLimit      = 30 * time.Second
	conditionLimit = 2 * time.Minute
)

// Step returns the context for one command.
func Step(t testing.TB) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), StepLimit)
	t.Cleanup(cancel)
	return ctx
}

// Eventually waits for a condition, and fails the test if it never holds.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(conditionLimit); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never happened: %s", what)
		}
	}
}

// TimesOutWith checks that a wait with a short timeout fails, and that its output or error holds every phrase. On a busy
// machine a controller may need longer than that timeout to show the cause, so the attempt is repeated. Each must time out.
func TimesOutWith[T any](t testing.TB, attempt func() T, phrases ...string) {
	t.Helper()
	for deadline := time.Now().Add(conditionLimit); ; {
		text := fmt.Sprint(attempt())
		Mentions(t, text, "not ready after")
		incomplete := slices.ContainsFunc(phrases, func(phrase string) bool { return !strings.Contains(text, phrase) })
		if !incomplete || time.Now().After(deadline) {
			Mentions(t, text, phrases...)
			return
		}
	}
}

// Meanwhile runs work in the background, and returns a function that waits for its result. That function returns
// even if work calls t.Fatal, which ends the goroutine early.
func Meanwhile(work func() error) (wait func() error) {
	done := make(chan error, 1)
	go func() {
		defer close(done)
		done <- work()
	}()
	return func() error { return <-done }
}
