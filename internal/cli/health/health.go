// Package health tells how healthy a stack's objects are, or those in a file.
package health

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"tenon/internal/doc"
	"tenon/internal/kube/object"
	"tenon/internal/kube/ready"
)

// A State is the word for an object's health.
type State string

// The states. An object is Unknown if it could not be read.
const (
	Failed    State = "failed"
	Missing   State = "missing"
	Unknown   State = "unknown"
	NotReady  State = "not ready"
	Suspended State = "suspended"
	Ready     State = "ready"
)

var worstFirst = []State{Failed, Missing, Unknown, NotReady, Suspended, Ready}

var states = map[ready.State]State{ready.Ready: Ready, ready.Waiting: NotReady, ready.Failed: Failed, ready.Suspended: Suspended}

// An Entry is one object's health.
type Entry struct {
	// Object is its kind, namespace and name.
	Object string `json:"object"`
	// URN is that of its resource in a stack, and Source its place in a file.
	URN    string `json:"urn,omitempty"`
	Source string `json:"source,omitempty"`
	Ready  bool   `json:"ready"`
	State  State  `json:"state"`
	Reason string `json:"reason,omitempty"`
}

func entryOf(name string, v ready.Verdict) Entry {
	return Entry{Object: name, Ready: v.State == ready.Ready, State: states[v.State], Reason: v.Reason}
}

func nameOf(obj doc.Object) string { return strings.TrimSuffix(object.RefOf(obj).String(), "/") }

// A Report lists objects, worst first.
type Report struct {
	// Ready says that all of them are.
	Ready   bool    `json:"ready"`
	Objects []Entry `json:"objects"`
}

func reportOf(entries []Entry) Report {
	r := Report{Objects: entries}
	slices.SortStableFunc(r.Objects, func(a, b Entry) int {
		return cmp.Compare(slices.Index(worstFirst, a.State), slices.Index(worstFirst, b.State))
	})
	r.Ready = r.Count(Ready) == len(r.Objects)
	return r
}

// Count returns the number of objects in a state.
func (r Report) Count(state State) (n int) {
	for _, e := range r.Objects {
		if e.State == state {
			n++
		}
	}
	return n
}

// WriteText prints the objects that are not ready, with their causes, and the totals.
// Unless all is set, it leaves out the ready objects, and what would not fit on a screen.
func (r Report) WriteText(w io.Writer, all bool) error {
	const screenful = 40
	var lines, totals []string
	for i, e := range r.Objects {
		if !all && e.Ready {
			break
		} else if !all && len(lines) >= screenful {
			lines = append(lines, fmt.Sprintf("and %d more that are not ready: --all lists them", len(r.Objects)-r.Count(Ready)-i))
			break
		}
		lines = append(lines, fmt.Sprintf("%-10s %s", e.State, e.Object))
		for line := range strings.Lines(e.Reason) {
			lines = append(lines, strings.Repeat(" ", 13)+strings.TrimSpace(line))
		}
	}
	for _, state := range worstFirst {
		if n := r.Count(state); n > 0 {
			totals = append(totals, fmt.Sprintf("%d %s", n, state))
		}
	}
	if len(lines) > 0 {
		lines = append(lines, "")
	}
	lines = append(lines, strings.Join(totals, ", "))
	_, err := fmt.Fprintln(w, doc.PrintableLines(strings.Join(lines, "\n")))
	return err
}
