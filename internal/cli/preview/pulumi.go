// Package preview makes the page that a reviewer reads before an update or a destroy. It joins Pulumi's
// preview, the plans that Tenon's providers report during it, and its own plans for the deletes. It writes nothing.
package preview

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	kubejson "k8s.io/apimachinery/pkg/util/json"

	"tenon/internal/change"
	"tenon/internal/cli/inspect"
)

// Options say what to preview.
type Options struct {
	inspect.Source
	Destroy bool
	// PlanFile, if set, is where the user wants Pulumi to save its plan.
	PlanFile string
	// Flags are passed on to Pulumi.
	Flags []string
}

// unsafeFlag matches the flags with which `pulumi destroy` would do more than a preview, or Pulumi would show secrets.
var unsafeFlag = regexp.MustCompile(`^(--(preview-only|yes|skip-preview|remove|show-secrets|json)(=|$)|-[dejQ]*[yf])`)

// unsafeVariable matches the environment variables that stand for those flags. CI often sets them for its updates.
var unsafeVariable = regexp.MustCompile(`^PULUMI_(SKIP_CONFIRMATIONS|OPTION_(PREVIEW_ONLY|YES|SKIP_PREVIEW|REMOVE|SHOW_SECRETS))=`)

// Run previews the stack. A preview that fails is part of the page, and no error.
func Run(ctx context.Context, o Options) (Page, error) {
	if i := slices.IndexFunc(o.Flags, unsafeFlag.MatchString); i >= 0 {
		return Page{}, fmt.Errorf("%s has no place here: this command only previews, and shows no secret", o.Flags[i])
	}
	stored, err := o.Read(ctx)
	if err != nil {
		return Page{}, err
	}
	in, err := o.gather(ctx, stored, slices.ContainsFunc(stored, hasSecretOutputs) && !o.Destroy)
	if o.PlanFile == "" && slices.ContainsFunc(in.Events.Messages, blamesPlan) {
		in, err = o.gather(ctx, stored, false)
	}
	if err != nil {
		return Page{}, err
	}
	return Make(ctx, in)
}

func hasSecretOutputs(r inspect.Stored) bool {
	return r.URN.Type() == "pulumi:pulumi:Stack" && len(r.OutputSecrets) > 0
}

// unplannable matches the engine's errors for an update that it can preview but not make a plan of, such as one that migrates state.
var unplannable = regexp.MustCompile(`generating an update plan|a new resource plan|no plan for resource|already have a plan`)

func blamesPlan(m inspect.Message) bool { return isError(m) && unplannable.MatchString(m.Text) }

// gather runs Pulumi's preview. With needsPlan the engine saves its own plan too, in which secrets are encrypted as they are in the state.
func (o Options) gather(ctx context.Context, stored []inspect.Stored, needsPlan bool) (Input, error) {
	in := Input{Stored: stored, Access: inspect.Access{Dir: o.Dir}}
	dir, err := os.MkdirTemp("", "tenon-plans-")
	if err != nil {
		return in, err
	}
	defer os.RemoveAll(dir)
	if needsPlan && o.PlanFile == "" {
		o.PlanFile = filepath.Join(dir, "engine.json")
	}
	if in.Events, err = o.runPulumi(ctx, dir); err != nil {
		return in, err
	}
	if needsPlan {
		if !filepath.IsAbs(o.PlanFile) {
			o.PlanFile = filepath.Join(o.Dir, o.PlanFile)
		}
		plan, _ := os.ReadFile(o.PlanFile) // a preview that fails saves none
		in.Events.ReadPlan(plan)
	}
	files, err := fs.Glob(os.DirFS(dir), "*.jsonl")
	if err != nil {
		return in, err
	}
	if !usesTenon(files, in.Events.Steps) {
		in.Events.Messages = append(in.Events.Messages, inspect.Message{Severity: "warning", Text: anotherProvider})
	}
	in.Plans, err = readPlans(dir, files)
	return in, err
}

const anotherProvider = "Pulumi has not used Tenon's kubernetes provider, so this page has only Pulumi's own diffs, and no delete will be refused or give anything back. " +
	"To use it, run `tenon install`, or put `tenon run --` before this command and the update."

// usesTenon reports whether Tenon's provider has run, if the steps have needed one.
func usesTenon(files []string, steps []inspect.Step) bool {
	return slices.ContainsFunc(files, func(name string) bool { return strings.Contains(name, "kubernetes") }) ||
		!slices.ContainsFunc(steps, func(s inspect.Step) bool { return s.URN.Type().Package() == "kubernetes" })
}

// runPulumi returns events that have an error among them unless the preview has come to its end and succeeded.
func (o Options) runPulumi(ctx context.Context, plansDir string) (inspect.Events, error) {
	args := []string{"preview"}
	if o.Destroy {
		args = []string{"destroy", "--preview-only"}
	}
	if args = append(args, "--json", "--color=never"); o.Stack != "" {
		args = append(args, "--stack="+o.Stack)
	}
	if o.PlanFile != "" {
		args = append(args, "--save-plan="+o.PlanFile)
	}
	var complaints bytes.Buffer
	cmd := exec.CommandContext(ctx, "pulumi", append(args, o.Flags...)...)
	cmd.Dir, cmd.Stdin, cmd.Stderr = o.Dir, o.Stdin, io.MultiWriter(&complaints, o.Stderr)
	cmd.Env = append(slices.DeleteFunc(os.Environ(), unsafeVariable.MatchString), "PULUMI_ENABLE_STREAMING_JSON_PREVIEW=true", change.DirVariable+"="+plansDir)
	cmd.Cancel = func() error { return interrupt(cmd.Process) }
	stream, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return inspect.Events{}, err
	}
	events, readErr := inspect.ReadEvents(stream)
	failure := errors.Join(readErr, cmd.Wait())
	switch {
	case ctx.Err() != nil:
		return events, errors.New("interrupted")
	case failure == nil && !events.Finished:
		failure = errors.New("it ended without a summary")
	}
	if failure != nil && !slices.ContainsFunc(events.Messages, isError) {
		text := strings.TrimSpace(fmt.Sprintf("pulumi %s failed: %v\n%s", args[0], failure, &complaints))
		events.Messages = append(events.Messages, inspect.Message{Severity: "error", Text: text})
	}
	return events, nil
}

// interrupt lets Pulumi stop its providers, where the system has a signal for that.
func interrupt(p *os.Process) error {
	if p.Signal(os.Interrupt) != nil {
		return p.Kill()
	}
	return nil
}

func isError(m inspect.Message) bool { return m.Severity == "error" }

// readPlans reads what providers have written to the folder that change.DirVariable names.
func readPlans(dir string, files []string) (plans []change.Plan, err error) {
	for _, file := range files {
		data, err := os.ReadFile(filepath.Join(dir, file))
		if err != nil {
			return nil, err
		}
		for line := range bytes.Lines(data) {
			var p change.Plan
			if err := kubejson.Unmarshal(line, &p); err != nil { // it keeps whole numbers as integers
				return nil, fmt.Errorf("a provider's plan cannot be read: %w", err)
			}
			plans = append(plans, p)
		}
	}
	return plans, nil
}
