package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"tenon/internal/cli/drift"
	"tenon/internal/cli/inspect"
	"tenon/internal/cli/install"
	"tenon/internal/kube/cluster"
)

// revert shows what people have changed, asks, undoes it, and reports on the drift that remains.
func (d driftRun) revert(stacks []drift.Stack, yes bool) error {
	ctx := d.cmd.Context()
	revert, err := drift.PlanRevert(ctx, d.options, stacks...)
	if d.status.clear(); err != nil {
		return err
	}
	defer revert.Close()
	talk := d.cmd.OutOrStdout()
	if d.format == "json" {
		talk = d.cmd.ErrOrStderr()
	}
	if err := d.write(talk, revert.Plan); err != nil {
		return err
	}
	if !revert.IsEmpty() && !yes {
		if err := d.approve(talk, stacks); err != nil {
			return err
		}
	}
	reverted, failure := revert.Apply(ctx)
	if fmt.Fprintln(talk); !revert.IsEmpty() {
		fmt.Fprintf(talk, "Objects reverted: %d.\n\n", len(reverted))
	}
	for i, source := range d.sources {
		if urns := revert.Outdated(i); len(urns) > 0 {
			err := d.refresh(source, urns)
			if failure = errors.Join(failure, err); err == nil {
				stacks[i].Resources, stacks[i].Err = source.Read(ctx)
			}
		}
	}
	return cmp.Or(failure, d.report(stacks, reverted))
}

// approve asks the user, and then makes sure that no update has changed the stacks while the question stood.
func (d driftRun) approve(talk io.Writer, stacks []drift.Stack) error {
	if !confirmed(d.cmd, talk, "Revert?") {
		return errors.New("nothing was reverted; answer yes, or pass --yes")
	}
	for i, source := range d.sources {
		if source.File != "" || stacks[i].Err != nil {
			continue
		}
		if now, err := source.Read(d.cmd.Context()); err != nil {
			return fmt.Errorf("nothing was reverted: %w", err)
		} else if !slices.EqualFunc(now, stacks[i].Resources, isSameState) {
			return fmt.Errorf("stack %s was updated meanwhile, so nothing was reverted; run the command again", stacks[i].Name)
		}
	}
	return nil
}

func isSameState(a, b inspect.Stored) bool {
	return a.URN == b.URN && a.ID == b.ID && reflect.DeepEqual(a.Inputs, b.Inputs)
}

// refresh has Pulumi refresh some resources.
func (d driftRun) refresh(source inspect.Source, urns []string) (err error) {
	command := append(providersPrefix(source.Dir), "pulumi", "refresh", "--yes", "--skip-preview", "--suppress-outputs")
	if source.Dir != "" {
		command = append(command, "--cwd", source.Dir)
	}
	if source.Stack != "" {
		command = append(command, "--stack", source.Stack)
	}
	for _, urn := range urns {
		command = append(command, "--target", urn)
	}
	program := command[0]
	switch {
	case source.File != "" || d.options.Target != (cluster.Target{}):
		err = errors.New("with --file, --kubeconfig or --context, Pulumi may lead to another stack or cluster")
	case program == "tenon":
		program, err = os.Executable()
	}
	if err == nil {
		refresh := exec.Command(program, command[1:]...) // Ctrl-C reaches Pulumi itself, which then stops in good order
		refresh.Stdin, refresh.Stdout, refresh.Stderr = source.Stdin, source.Stderr, source.Stderr
		err = refresh.Run()
	}
	if err != nil {
		return fmt.Errorf("the state was not refreshed (%w). To finish, run:\n    %s", err, shellquote.Join(command...))
	}
	return nil
}

// providersPrefix returns the words before a pulumi command that give it Tenon's providers, but for those that the project has chosen otherwise.
func providersPrefix(dir string) []string {
	file, err := install.FindProject(cmp.Or(dir, "."))
	providers := slices.DeleteFunc(slices.Clone(install.All), func(name string) bool {
		_, objection := install.Providers{name}.CheckProject(file)
		return err == nil && objection != nil
	})
	if len(providers) == 0 {
		return nil
	}
	return []string{"tenon", "run", "--provider", strings.Join(providers, ","), "--"}
}
