package testbed

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// Must fails the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Equal fails the test unless the two are deeply equal.
func Equal(t testing.TB, what string, have, want any) {
	t.Helper()
	if diff := cmp.Diff(want, have); diff != "" {
		t.Fatalf("%s (-want +have):\n%s", what, diff)
	}
}

// Mentions fails the test unless the text, or the error, holds every phrase.
func Mentions(t testing.TB, text any, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if text == nil || !strings.Contains(fmt.Sprint(text), phrase) {
			t.Fatalf("want %q in:\n%v", phrase, text)
		}
	}
}

// Omits fails the test if the text, or the error, holds any of the phrases.
func Omits(t testing.TB, text any, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if strings.Contains(fmt.Sprint(text), phrase) {
			t.Fatalf("do not want %q in:\n%v", phrase, text)
		}
	}
}
