package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"tenon/internal/cli/drift"
	"tenon/internal/cli/inspect"
)

func driftCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "drift [STACK...]",
		Short: "Show who changed a stack's objects, and what the next update would do about it",
		Long: "Show who changed a stack's objects, and what the next `pulumi up --refresh` would do about it:\n" +
			"restore the field, yield it to a controller, fail on a conflict, or leave it. Nothing is written.\n\n" +
			"With --revert, it puts back what people have changed or deleted, and removes what they have added, after showing that and asking.\n\n" +
			"The exit code is 0 if there is no drift, 1 if there is, and 2 if something could not be read, or nothing could be checked.",
		Example: "  tenon drift\n  tenon drift --stack staging --stack prod\n  tenon drift --all -C platform -C shop\n  tenon drift --revert",
	}
	d := driftRun{cmd: cmd, status: &progress{terminal: isTerminal(os.Stderr), last: time.Now()}}
	d.options.Progress = d.status.show
	chosen := severalStacksFlags(cmd)
	clusterFlags(cmd, &d.options.Target)
	format := outputFlag(cmd, "text", "json", "markdown")
	revert := cmd.Flags().Bool("revert", false, "Undo what people have changed, added or deleted")
	yes := cmd.Flags().BoolP("yes", "y", false, "With --revert, do not ask")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		d.format, chosen.names = *format, append(chosen.names, args...)
		if d.sources, err = chosen.sources(cmd); err != nil {
			return err
		}
		stacks, err := readStacks(cmd.Context(), d.sources)
		switch {
		case err != nil:
			return err
		case *revert:
			return d.revert(stacks, *yes)
		}
		return d.report(stacks, nil)
	}
	return cmd
}

// A driftRun is one run of the command.
type driftRun struct {
	cmd     *cobra.Command
	sources []inspect.Source
	options drift.Options
	format  string
	status  *progress
}

// report scans the stacks and prints the result. Its error stands for the exit code.
func (d driftRun) report(stacks []drift.Stack, reverted []drift.Object) error {
	report, err := drift.Scan(d.cmd.Context(), d.options, stacks...)
	if d.status.clear(); err != nil {
		return err
	}
	if report.Reverted = reverted; d.format == "json" {
		err = printJSON(d.cmd, report)
	} else {
		err = d.write(d.cmd.OutOrStdout(), report)
	}
	if err = cmp.Or(err, report.Gap()); err == nil && report.Drifted > 0 {
		return errFindings
	}
	return err
}

// write prints a report for a person.
func (d driftRun) write(out io.Writer, report drift.Report) error {
	if d.format == "markdown" {
		return report.WriteMarkdown(out)
	}
	return report.WriteText(out, wantsColour())
}

// progress reports a long scan on standard error: in one line on a terminal, and otherwise in a line now and then.
type progress struct {
	terminal, shown bool
	last            time.Time
}

func (p *progress) show(done, total int) {
	format, pause := "Read %d of %d resources\n", 10*time.Second
	if p.terminal {
		format, pause = "\rRead %d of %d resources", 250*time.Millisecond
	}
	if time.Since(p.last) >= pause {
		p.last, p.shown = time.Now(), true
		fmt.Fprintf(os.Stderr, format, done, total)
	}
}

func (p *progress) clear() {
	if p.terminal && p.shown {
		fmt.Fprint(os.Stderr, "\r\x1b[K")
	}
}
