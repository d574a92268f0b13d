package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/cli/owners"
	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/field"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

func releaseCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "release KIND/NAME --manager M [--to M2] [PATH...]",
		Short:   "Make a manager give up fields, without changing any value",
		Example: "  tenon release ds/kube-proxy -n kube-system --manager old-tool 'spec.template.spec.containers[name=kube-proxy].image'",
		Args:    cobra.MinimumNArgs(1),
	}
	var release owners.Release
	cmd.Flags().StringVar(&release.From, "manager", "", "The manager that gives fields up")
	cmd.Flags().StringVar(&release.To, "to", "", "The manager that gets them (default: "+plan.Keeper+", which never writes)")
	yes := cmd.Flags().BoolP("yes", "y", false, "Do not ask")
	client := kubectlFlags(cmd)
	cobra.CheckErr(cmd.MarkFlagRequired("manager"))
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		t, paths, err := findTarget(cmd.Context(), client, args)
		if err != nil {
			return err
		}
		release.Paths = paths
		return runRelease(cmd, t, release, *yes)
	}
	return cmd
}

// runRelease changes the owners with a write that carries the resourceVersion that it read. If somebody else
// writes first, it plans again, and goes on only if the plan is still the one that the user approved.
func runRelease(cmd *cobra.Command, t target, release owners.Release, yes bool) error {
	out := cmd.OutOrStdout()
	var approved, uid string
	err := cluster.Retry{}.Do(cmd.Context(), func(ctx context.Context) error {
		live, err := t.read(ctx)
		if err != nil {
			return err
		}
		moves, after, err := release.Plan(t.shape, live)
		if err != nil {
			return fmt.Errorf("%s: %w", t.ref, err)
		}
		switch text := describeMoves(moves); {
		case approved == "":
			fmt.Fprintf(out, "%s\n%sNo value changes.\n", t.ref, text)
			if !yes && !confirmed(cmd, out, "Release?") {
				return errors.New("nothing was released; answer yes, or pass --yes")
			}
			approved, uid = text, object.UID(live)
		case text != approved || object.UID(live) != uid:
			return fmt.Errorf("%s changed meanwhile, so nothing was released; run the command again. The plan would now be:\n%s", t.ref, text)
		}
		if _, err = t.resource.SetOwners(ctx, live, after, plan.Keeper); cluster.FaultOf(err) == cluster.Changed {
			return cluster.ErrRaced
		}
		return err
	})
	if err == nil {
		fmt.Fprintln(out, "Released.")
	}
	return err
}

func describeMoves(moves []owners.Move) string {
	var b strings.Builder
	for _, move := range moves {
		if move.To == nil {
			fmt.Fprintf(&b, "  %s gives up, leaving them to any other owners:\n", move.From)
		} else {
			fmt.Fprintf(&b, "  %s gives to %s:\n", move.From, move.To)
		}
		move.Fields.Iterate(func(path fieldpath.Path) { fmt.Fprintf(&b, "    %s\n", field.Spell(path)) })
		if move.To != nil && move.To.Operation == field.Apply {
			fmt.Fprintf(&b, "  Beware: the next apply by %s deletes those of them that it does not declare.\n", doc.Printable(move.To.Name))
		}
	}
	return b.String()
}

// confirmed asks a question. With nobody to answer, as in a script, the answer is no.
func confirmed(cmd *cobra.Command, out io.Writer, question string) bool {
	fmt.Fprint(out, question+" [y/N] ")
	answers := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(cmd.InOrStdin()).ReadString('\n')
		answers <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case answer := <-answers:
		return answer == "y" || answer == "yes"
	case <-cmd.Context().Done():
		return false
	}
}
