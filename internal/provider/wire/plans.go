package wire

import (
	"encoding/json"
	"os"
	"path/filepath"

	"tenon/internal/change"
)

// SendPlansTo has the provider's plans given to receive, which may be called from several goroutines at once.
// Call it before the provider serves a request.
func (e *Engine) SendPlansTo(receive func(change.Plan) error) { e.receive = receive }

// WantsPlans reports whether `tenon preview` has asked for plans. Ask before working one out, so that other runs pay nothing.
func (l *Log) WantsPlans() bool { return l.engine.receive != nil }

// Plan reports what the operation would do, if that has been asked for. It fills in the URN, and masks all that repeats one of the operation's secrets.
func (l *Log) Plan(p change.Plan) {
	if !l.WantsPlans() {
		return
	}
	p.URN = l.urn
	if err := l.engine.receive(p.Masked(l.redactor)); err != nil {
		l.Warn("its plan could not be passed on, so the preview may lack some of its changes: " + err.Error())
	}
}

// planFile returns a function that adds a plan to a file of this process in the folder. The file shows that the provider has run, even if it stays empty.
func planFile(dir string) func(change.Plan) error {
	file, err := os.CreateTemp(dir, filepath.Base(os.Args[0])+"-*.jsonl")
	return func(p change.Plan) error {
		if err != nil {
			return err
		}
		return json.NewEncoder(file).Encode(p) // this is one write, and a file takes one at a time
	}
}
