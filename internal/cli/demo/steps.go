package demo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/finding"
	"tenon/internal/kube/object"
)

// A step does one thing, shows it, and fails if the result is not the one that the story tells of.
type step interface {
	do(context.Context, *demo) error
}

// An action is what somebody other than Pulumi does to the cluster.
type action func(context.Context, *demo) error

func (a action) do(ctx context.Context, d *demo) error { return a(ctx, d) }

// An edit replaces a text in the program, and shows the lines that are new.
type edit struct{ old, new string }

func (e edit) do(_ context.Context, d *demo) error {
	program, err := os.ReadFile(d.programFile())
	if err != nil {
		return err
	}
	if n := strings.Count(string(program), e.old); n != 1 {
		return fmt.Errorf("the program has %q %d times, not once", e.old, n)
	}
	for line := range strings.Lines(e.new) {
		if line = strings.TrimSpace(line); !strings.Contains(e.old, line) {
			fmt.Fprintln(d.out, "   The program now has:", line)
		}
	}
	return os.WriteFile(d.programFile(), []byte(strings.Replace(string(program), e.old, e.new, 1)), 0o644)
}

// A run is a command. Unless the demo is verbose, it shows only the part of the output that matters.
type run struct {
	line  []string
	fails bool
	// from and to are found in the first and the last line that it shows. With whole, it shows every line.
	from, to string
	whole    bool
	// says lists texts that those lines must have.
	says []string
}

func (r run) do(ctx context.Context, d *demo) error {
	line := strings.Join(r.line, " ")
	fmt.Fprintln(d.out, "   $", line)
	output, err := d.command(ctx, r.line[0], r.line[1:]...).CombinedOutput()
	if exit := new(exec.ExitError); err != nil && (!r.fails || !errors.As(err, &exit)) {
		return fmt.Errorf("%s: %w\n%s", line, err, output)
	}
	if err == nil && r.fails {
		return fmt.Errorf("%s reported no problem:\n%s", line, output)
	}
	shown, err := r.excerpt(string(output))
	if err != nil {
		return fmt.Errorf("%s: %w:\n%s", line, err, output)
	}
	if d.verbose {
		shown = string(output)
	}
	if shown != "" {
		fmt.Fprintln(d.out, indent(indent(shown)))
	}
	return nil
}

// excerpt returns the lines to show, without blank ones. It takes them from the end of the output, because Pulumi
// prints each message twice: as it happens, with a long prefix, and again in its summary.
func (r run) excerpt(output string) (string, error) {
	lines := slices.Collect(strings.Lines(output))
	last := func(text string) int {
		for i, line := range slices.Backward(lines) {
			if strings.Contains(line, text) {
				return i
			}
		}
		return -1
	}
	switch from, to := last(r.from), last(r.to); {
	case r.whole:
	case r.from == "":
		lines = nil
	case from < 0 || to < from:
		return "", fmt.Errorf("its output has no lines from %q to %q", r.from, r.to)
	default:
		lines = lines[from : to+1]
	}
	var text, margin string
	for _, line := range lines {
		if text == "" {
			margin = strings.TrimSuffix(line, strings.TrimLeft(line, " "))
		}
		if strings.TrimSpace(line) != "" {
			text += strings.TrimPrefix(line, margin)
		}
	}
	for _, want := range r.says {
		if !strings.Contains(text, want) {
			return "", fmt.Errorf("its output does not say %q", want)
		}
	}
	return text, nil
}

func (d *demo) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, d.programs[program], args...)
	cmd.Dir, cmd.Env = d.project, d.env
	// An interrupt lets pulumi stop its plugins, which would outlive a kill.
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(os.Interrupt) }, 15*time.Second
	return cmd
}

// A look reads one field of a Deployment from the cluster, and shows its value and its owners.
type look struct {
	ref  object.Ref
	path string
	// The field must have this value, and one owner, whose name must start with owner.
	value, owner string
}

// These stand for the value of a list's item, and of a field that is not there.
const (
	present = "is there"
	absent  = "is gone"
)

var deployment = schema.GroupVersionKind{Group: "apps", Version: "v1", Kind: "Deployment"}

func (l look) do(ctx context.Context, d *demo) error {
	r, live, err := d.cluster.Find(ctx, deployment, l.ref)
	if err != nil {
		return err
	}
	if live == nil {
		return fmt.Errorf("there is no Deployment %s", l.ref.Name)
	}
	shape, err := r.Shape(ctx)
	if err != nil {
		return err
	}
	all, err := field.ReadOwners(live)
	if err != nil {
		return err
	}
	value := absent
	var owners []field.Manager
	for _, node := range field.MustParsePatterns(l.path)[0].Select(shape.Tree(live)) {
		value, owners = fmt.Sprint(node.Value), all.Of(node.Path)
		if _, isItem := node.Value.(doc.Object); isItem {
			value = present
		}
	}
	name := l.path[strings.LastIndex(l.path, ".")+1:]
	text := fmt.Sprintf("%-8s %-28s %-9s", l.ref.Name, name, value)
	if len(owners) > 0 {
		text += " owner: " + finding.Names(owners)
	}
	if value != l.value || (value != absent && (len(owners) != 1 || !strings.HasPrefix(owners[0].Name, l.owner))) {
		return fmt.Errorf("expected %q with the owner %q, but the cluster has:\n%s", l.value, l.owner, text)
	}
	fmt.Fprintln(d.out, "   "+strings.TrimSpace(text))
	return nil
}
