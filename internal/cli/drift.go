package cli

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"tenon/internal/cli/drift"
)

func driftCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "drift [STACK...]",
		Short: "Show who changed a stack's objects, and what the next update would do about it",
		Long: "Show who changed a stack's objects, and what the next `pulumi up --refresh` would do about it:\n" +
			"restore the field, yield it to a controller, fail on a conflict, or leave it. Nothing is written.\n\n" +
			"The exit code is 0 if there is no drift, 1 if there is, and 2 if something could not be read, or nothing could be checked.",
		Example: "  tenon drift\n  tenon drift --stack staging --stack prod\n  tenon drift --all -C platform -C shop",
	}
	var options drift.Options
	source := severalStacksFlags(cmd, &options.Target)
	format := cmd.Flags().StringP("output", "o", "text", "text, json or markdown")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !slices.Contains([]string{"text", "json", "markdown"}, *format) {
			return fmt.Errorf("--output is %q: use text, json or markdown", *format)
		}
		source.names = append(source.names, args...)
		sources, err := source.sources(cmd)
		if err != nil {
			return err
		}
		stacks, err := readStacks(cmd.Context(), sources)
		if err != nil {
			return err
		}
		status := progress{terminal: isTerminal(os.Stderr), last: time.Now()}
		options.Progress = status.show
		report, err := drift.Scan(cmd.Context(), options, stacks...)
		if status.clear(); err != nil {
			return err
		}
		switch *format {
		case "json":
			err = printJSON(cmd, report)
		case "markdown":
			err = report.WriteMarkdown(cmd.OutOrStdout())
		default:
			err = report.WriteText(cmd.OutOrStdout(), isTerminal(os.Stdout) && os.Getenv("NO_COLOR") == "")
		}
		if err = cmp.Or(err, report.Gap()); err == nil && report.Drifted > 0 {
			return errFindings
		}
		return err
	}
	return cmd
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb" }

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
