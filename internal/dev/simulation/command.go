package simulation

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/binary"
	"os"
	"os/exec"
	"slices"
	"strings"

	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/structpb"

	"tenon/internal/change"
	"tenon/internal/dev/engine"
	"tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/provider/kubernetes"
)

// A command is one use of the pulumi CLI.
type command struct {
	verb                                  verb
	refresh, continueOnError, skipPreview bool
	// replace is the resource that --replace names, or nil.
	replace *resource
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
	if c.replace != nil {
		line += " --replace " + c.replace.name
	}
	return line
}

// A step is one of the engine's, with what the provider logged meanwhile.
type step struct {
	*engine.Step
	resource *resource
	messages []engine.Message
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
	return slices.DeleteFunc(slices.Concat(o.preview, o.real), func(s *step) bool { return s.Err == nil })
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
	if !h.world.Previews || o.declared == nil || c.verb == verbPreview || s.fault != "" {
		return h.carryOut(o, s)
	}
	forecast := h.tenonPreview(o)
	h.judgeForecast(forecast, h.carryOut(o, s))
	return o
}

func (h *history) carryOut(o *outcome, s strike) *outcome {
	c := o.command
	h.proxy.begin(s)
	if !c.skipPreview {
		h.deploy(o, true)
	}
	if c.verb == verbPreview || len(o.failures()) > 0 || o.isCut() {
		return o
	}
	if c.verb == verbUp && h.stack.providerID == "" {
		h.stack.providerID = rand.Text()
	}
	h.oracle.beginRun(o)
	if h.deploy(o, false); c.verb == verbDestroy && len(o.failures()) == 0 && !o.isCut() {
		h.stack.providerID = ""
	}
	return o
}

// deploy runs the engine once, with a new provider.
func (h *history) deploy(o *outcome, preview bool) {
	limited, cancel := context.WithTimeout(h.t.Context(), testbed.StepLimit)
	defer cancel()
	ctx, kill := context.WithCancelCause(limited)
	defer kill(nil)
	host, err := engine.Listen()
	testbed.Must(h.t, err)
	h.t.Cleanup(host.Close) // until then, no other run can get its address

	d := engine.Deployment{Provider: h.startProvider(ctx, host, nil), Resources: h.stack.entries, Preview: preview, ContinueOnError: o.continueOnError}
	h.proxy.aimAt(victim{
		kill:      func() { kill(engine.ErrKilled) },
		interrupt: func() { d.Cancel(); host.Cancel() },
	})
	d.RandomSeed = func() []byte { return binary.LittleEndian.AppendUint64(nil, h.names.Uint64()) }
	d.Answered = func(*engine.Step) { h.proxy.answered() }
	d.Finished = func(taken *engine.Step) {
		s := &step{Step: taken, resource: taken.Origin.(*resource), messages: host.Take()}
		if preview {
			o.preview = append(o.preview, s)
		} else {
			o.real, h.stack.entries = append(o.real, s), d.Resources
		}
		h.noteTraffic(o)
		h.tellStep(s, preview)
		if limited.Err() != nil {
			h.t.Fatalf("the provider has not answered in %s", testbed.StepLimit)
		}
		h.oracle.judgeStep(o, s, preview)
	}
	// The outcome has each step's error already.
	if o.refresh || o.verb == verbRefresh {
		err = d.Refresh(ctx)
	}
	if err == nil && o.declared != nil {
		_ = d.Up(ctx, h.goals(o)...)
	}
	if ctx.Err() != nil {
		host.Kill()
	} else {
		host.End()
	}
	h.noteTraffic(o)
	h.oracle.judgeEnd(o, host.Take(), preview)
}

// startProvider starts a provider, which reports its plans if receive is set and it runs in this process.
func (h *history) startProvider(ctx context.Context, host *engine.Host, receive func(change.Plan) error) *engine.Plugin {
	var plugin *engine.Plugin
	var err error
	if h.world.Provider == "" {
		provider := kubernetes.New()
		provider.Engine.SendPlansTo(receive)
		plugin, err = host.Serve(provider)
	} else {
		cmd := exec.Command(h.world.Provider)
		cmd.Dir = h.t.TempDir()
		cmd.Env = os.Environ()
		for _, setting := range placeSettings {
			cmd.Env = append(cmd.Env, setting+"="+cmd.Dir)
		}
		plugin, err = host.Execute(cmd)
	}
	testbed.Must(h.t, err)
	settings, err := plugin.CheckSettings(ctx, h.stack.providerURN(), nil, h.bag(h.stack.settings))
	testbed.Must(h.t, err)
	testbed.Must(h.t, plugin.SetUp(ctx, h.stack.providerURN(), cmp.Or(h.stack.providerID, engine.Unknown), settings))
	return plugin
}

func (h *history) goals(o *outcome) []engine.Goal {
	var goals []engine.Goal
	for _, r := range o.declared {
		goal := engine.Goal{URN: h.stack.urnOf(r), Inputs: h.bag(r.inputs()), Replace: r == o.replace}
		goal.Options = engine.Options{RetainOnDelete: r.retain, Origin: r}
		for _, name := range r.aliases {
			goal.Aliases = append(goal.Aliases, h.stack.urn(r.token(), name))
		}
		goals = append(goals, goal)
	}
	return goals
}

func (h *history) bag(values doc.Object) *structpb.Struct {
	bag, err := structpb.NewStruct(values)
	testbed.Must(h.t, err)
	return bag
}

// noteTraffic gives the outcome what the proxy has seen since the last call.
func (h *history) noteTraffic(o *outcome) {
	struck := o.struck
	if o.traffic = h.proxy.endStep(); o.struck != struck {
		h.tell("    FAULT: %s", o.struck)
		h.world.count("struck by " + string(o.strike.fault))
	}
}

func (h *history) tellStep(s *step, preview bool) {
	line := string(s.Op) + " " + s.URN[strings.LastIndex(s.URN, ":")+1:]
	if preview {
		line = "preview: " + line
	} else {
		h.world.count(string(s.Op))
	}
	if changes := s.Changes(); changes != nil {
		line += " [diff: " + strings.Join(changes, ", ") + "]"
	}
	switch {
	case s.Err != nil && s.Stored != nil:
		line += ": PARTLY FAILED: " + status.Convert(s.Err).Message()
	case s.Err != nil:
		line += ": FAILED: " + status.Convert(s.Err).Message()
	case s.Op == engine.OpRefresh && s.Stored == nil:
		line += ": gone"
	case (s.Op == engine.OpRefresh || s.Op == engine.OpSame) && len(s.messages) == 0:
		return
	}
	line, _, _ = strings.Cut(line, "\nTo force our value")
	h.tell("    %s", strings.Join(strings.Fields(line), " "))
	for _, m := range s.messages {
		h.tell("      logged: %s", strings.ReplaceAll(m.Text, "\n", "\n        "))
	}
}
