// Package generated keeps the values that a chart's templates would make anew on each render, such as
// passwords and certificates. It records what each generating function returned, and answers later renders
// from that record. So all that the templates derive from a value, in any object or hook, stays consistent with it.
package generated

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"tenon/internal/helm/render"
)

// A Value is the result of one call.
type Value struct {
	render.CallID
	render.Result
	// Args and Signer are digests of what the function was called with.
	Args   string `json:"args"`
	Signer string `json:"signer,omitempty"`
	// Places names the fields that had the value in them.
	Places []Place `json:"places,omitempty"`
	// Holds lists the fields that keep their live text in place of this value, until the chart or its values change.
	Holds []Hold `json:"holds,omitempty"`

	// issuer is the signing CA's certificate, for a value that has just been generated.
	issuer string
}

// A Set holds the values of one chart.
type Set map[render.CallID]Value

func (s Set) answer(call render.Call) (Value, bool) {
	v, found := s[call.CallID]
	return v, found && v.Args == call.Args && v.Signer == digest(call.Signer)
}

// OrStandIns is a render.Source that generates nothing.
func (s Set) OrStandIns(call render.Call) (render.Result, error) {
	if v, known := s.answer(call); known {
		return v.Result, nil
	}
	return call.StandIn, nil
}

func digest(text string) string {
	if text == "" {
		return ""
	}
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(text)))
}

// A Recorder answers calls with the values that it has, and records a new one for any other call.
type Recorder struct {
	values Set
	// Used holds the values that were asked for, and Generated says that one of them was new.
	Used      Set
	Generated bool
}

// NewRecorder returns a recorder that has the known values.
func NewRecorder(known ...Set) *Recorder {
	return &Recorder{values: merged(known...), Used: Set{}}
}

// Answer is a render.Source.
func (t *Recorder) Answer(call render.Call) (render.Result, error) {
	v, known := t.values.answer(call)
	if !known {
		result, err := call.Generate()
		// A value is looked for in the objects without the blanks around it, so one that had any would not lead to its live counterpart.
		for err == nil && call.Function == "randAscii" && result.Text != strings.TrimSpace(result.Text) {
			result, err = call.Generate()
		}
		if err != nil {
			return result, err
		}
		v = Value{CallID: call.CallID, Result: result, Args: call.Args, Signer: digest(call.Signer), issuer: call.Signer}
		t.values[call.CallID], t.Generated = v, true
	}
	t.Used[call.CallID] = v
	return v.Result, nil
}
