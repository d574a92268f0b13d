package simulation

import (
	"context"
	"encoding/binary"
	"net"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc/status"

	"tenon/internal/dev/testbed"
)

// A command is one use of the pulumi CLI.
type command struct {
	verb                                  verb
	refresh, continueOnError, skipPreview bool
}

type verb string

const (
	verbPreview verb = "preview"
	verbUp      verb = "up"
	verbRefresh verb = "refresh"
	verbDestroy verb = "destroy"
)

func (c command) String() string {
	line := "pulumi " + string(c.verb)
	for i, set := range []bool{c.refresh, c.continueOnError, c.skipPreview} {
		if set {
			line += []string{" --refresh", " --continue-on-error", " --skip-preview"}[i]
		}
	}
	return line
}

// An outcome is what a command has done so far.
type outcome struct {
	command
	// declared is the program that it deploys: nil for a refresh, and empty for a destroy.
	declared      program
	preview, real []*step
	traffic
}

func (o *outcome) failures() []*step {
	return slices.DeleteFunc(slices.Concat(o.preview, o.real), func(s *step) bool { return s.err == nil })
}

// pulumi runs a command: a preview and, if that succeeds, the real thing. The oracle judges each step.
func (h *history) pulumi(c command, s strike) *outcome {
	h.tell("%s", c)
	o := &outcome{command: c}
	switch c.verb {
	case verbUp, verbPreview:
		o.declared = h.declared()
	case verbDestroy:
		o.declared = program{}
	}
	ctx, kill := context.WithTimeout(h.t.Context(), testbed.StepLimit)
	defer kill()
	h.proxy.begin(s, kill)
	if !c.skipPreview {
		h.deploy(ctx, o, true)
	}
	if c.verb == verbPreview || len(o.failures()) > 0 {
		return o
	}

	h.oracle.beginRun(o)
	started := time.Now()
	if h.deploy(ctx, o, false); ctx.Err() == nil {
		h.stack.record(strings.Replace(string(c.verb), "up", "update", 1), started, len(o.failures()) > 0, countChanges(o))
	} else {
		h.oracle.noteKill(o)
	}
	return o
}

// countChanges returns a run's resourceChanges, which count a replacement once.
func countChanges(o *outcome) map[string]int {
	changes := map[string]int{string(opSame): 2} // the stack and its provider
	for _, s := range o.real {
		switch {
		case s.err != nil, s.op == opDeleteReplaced, s.op == opRefresh && o.verb != verbRefresh:
		case s.op == opRefresh && s.stored == nil:
			changes[string(opDelete)]++
		case s.op == opRefresh:
			changes[string(opSame)]++
		case s.op == opCreateReplacement:
			changes["replace"]++
		default:
			changes[string(s.op)]++
		}
	}
	return changes
}

// deploy runs the engine once, with a new provider.
func (h *history) deploy(ctx context.Context, o *outcome, preview bool) {
	testbed.Must(h.t, h.stack.publish())
	provider, err := startPlugin(h.world.Provider)
	testbed.Must(h.t, err)
	defer func() {
		provider.stop()
		h.logs.take() // a killed provider's last words reach nobody
	}()
	// Each run has an address of its own, as a real engine's does. It stays taken until the history ends.
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testbed.Must(h.t, err)
	go func() { _ = h.engine.Serve(listener) }() // it ends with Stop
	testbed.Must(h.t, provider.configure(ctx, listener.Addr().String(), h.stack))

	d := deployer{ctx: ctx, provider: provider, stack: h.stack, entries: &h.stack.entries, preview: preview, continueOnError: o.continueOnError}
	steps := &o.real
	if preview {
		d.entries, steps = new(slices.Clone(h.stack.entries)), &o.preview
	}
	d.randomSeed = func() []byte { return binary.LittleEndian.AppendUint64(nil, h.names.Uint64()) }
	d.finished = func(s *step) {
		struck := o.struck
		if o.traffic, s.messages = h.proxy.endStep(), h.logs.take(); o.struck != struck {
			h.tell("    FAULT: %s", o.struck)
			h.world.count("struck by " + string(o.strike.fault))
		}
		*steps = append(*steps, s)
		h.tellStep(s, preview)
		if ctx.Err() != nil && !o.dead {
			h.t.Fatalf("the provider has not answered in %s", testbed.StepLimit)
		}
		h.oracle.judgeStep(o, s, preview)
		testbed.Must(h.t, h.stack.publish())
	}
	d.run(o.refresh || o.verb == verbRefresh, o.declared)
}

func (h *history) tellStep(s *step, preview bool) {
	line := string(s.op) + " " + s.urn[strings.LastIndex(s.urn, ":")+1:]
	if preview {
		line = "preview: " + line
	} else {
		h.world.count(string(s.op))
	}
	var paths []string
	for path := range s.diff.GetDetailedDiff() {
		paths = append(paths, path)
	}
	if slices.Sort(paths); paths != nil {
		line += " [diff: " + strings.Join(paths, ", ") + "]"
	}
	switch {
	case s.err != nil && s.stored != nil:
		line += ": PARTLY FAILED: " + status.Convert(s.err).Message()
	case s.err != nil:
		line += ": FAILED: " + status.Convert(s.err).Message()
	case s.op == opRefresh && s.stored == nil:
		line += ": gone"
	case (s.op == opRefresh || s.op == opSame) && len(s.messages) == 0:
		return
	}
	line, _, _ = strings.Cut(line, "\nTo force our value")
	h.tell("    %s", strings.Join(strings.Fields(line), " "))
	for _, m := range s.messages {
		h.tell("      logged: %s", strings.ReplaceAll(m.text, "\n", "\n        "))
	}
}
