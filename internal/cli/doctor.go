package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"tenon/internal/cli/doctor"
	"tenon/internal/cli/inspect"
	"tenon/internal/doc"
)

func doctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Compare a stack with its cluster, and list what is wrong with its ownership",
		Long: "Compare a stack with its cluster, and list what is wrong with its ownership.\n\n" +
			"The exit code is 0 if all is well, 1 if something was found and remains, and 2 on an error.",
		Args: cobra.NoArgs,
	}
	var options doctor.Options
	var source inspect.Source
	stackFlags(cmd, &source)
	clusterFlags(cmd, &options.Target)
	cmd.Flags().StringVarP(&source.File, "file", "f", "", exportUsage)
	cmd.MarkFlagsMutuallyExclusive("file", "stack")
	cmd.MarkFlagsMutuallyExclusive("file", "cwd")
	cmd.Flags().BoolVar(&options.Fix, "fix", false, "Apply the cures that only move ownership")
	renamed := cmd.Flags().String("renamed", "", "Only say which resource has this `KIND/ID`, and how to make it a rename")
	to := cmd.Flags().String("to", "", "With --renamed, the `URN` of the resource that could not be created")
	cmd.MarkFlagsRequiredTogether("renamed", "to")
	format := outputFlag(cmd, "text", "json")
	cmd.MarkFlagsMutuallyExclusive("renamed", "fix")
	cmd.MarkFlagsMutuallyExclusive("renamed", "output")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		options.Dir = source.Dir
		stored, err := source.Read(cmd.Context())
		if err != nil {
			return err
		}
		if cmd.Flags().Changed("renamed") {
			return explainClash(cmd.OutOrStdout(), stored, *renamed, *to)
		}
		report, err := doctor.Examine(cmd.Context(), stored, options)
		if err != nil {
			return err
		}
		if *format == "json" {
			err = printJSON(cmd, report)
		} else {
			printReport(cmd.OutOrStdout(), report)
		}
		if err == nil && !report.Healthy() {
			return errFindings
		}
		return err
	}
	return cmd
}

func explainClash(out io.Writer, stored []inspect.Stored, object, newURN string) error {
	opened, err := inspect.Open(stored, inspect.Access{})
	if err != nil {
		return err
	}
	defer opened.Close()
	text, err := opened.ExplainClash(object, newURN)
	if err == nil {
		fmt.Fprintln(out, doc.PrintableLines(text))
	}
	return err
}

func printReport(out io.Writer, report doctor.Report) {
	line := func(format string, args ...any) { fmt.Fprintln(out, doc.Printable(fmt.Sprintf(format, args...))) }
	fixed := 0
	for _, f := range report.Findings {
		line("%s: %s", f.Object, f.Problem)
		line("  %s", f.Summary)
		for _, path := range f.Fields {
			line("    %s", path)
		}
		for _, urn := range f.URNs {
			line("  resource: %s", urn)
		}
		if f.Fixed {
			fixed++
			line("  fixed")
		} else {
			line("  cure: %s", f.Cure)
		}
		line("")
	}
	for _, c := range report.Cascades {
		line("%s: cascade", c.Object)
		line("  deleting it today would also delete")
		for _, text := range c.Lines {
			line("    %s", text)
		}
		line("  resource: %s", c.URN)
		line("")
	}
	for _, text := range report.Unchecked {
		line("not checked: %s", strings.ReplaceAll(text, "\n", "; "))
	}
	line("For what somebody has changed, added or deleted, run `tenon drift`.")
	line("Kubernetes resources: %d. Findings: %d. Fixed: %d.", report.Resources, len(report.Findings), fixed)
}
