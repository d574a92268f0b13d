package testbed

import (
	"context"
	"testing"
	"time"
)

// Whatever a test waits for has a limit. A step that hangs then fails its own test, by
// name, where go test's timeout would end the whole package with a dump of goroutines.
const (
	// StepLimit is for one command, or one call to a provider or the cluster.
	StepLimit = 5 * time.Minute
	// PipeLimit is for the output of a command that has ended, which a child of it may hold open.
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

// Meanwhile starts work, and returns a function that waits for its result.
// That returns even if work fails the test, which ends its goroutine.
func Meanwhile(work func() error) (wait func() error) {
	done := make(chan error, 1)
	go func() {
		defer close(done)
		done <- work()
	}()
	return func() error { return <-done }
}
