package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"tenon/internal/cli/doctor"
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
	source := stackFlags(cmd, &options.Access)
	cmd.Flags().BoolVar(&options.Fix, "fix", false, "Apply the cures that only move ownership")
	wantsJSON := outputFlag(cmd, "text")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		asJSON, err := wantsJSON()
		if err != nil {
			return err
		}
		stored, err := source.read(cmd)
		if err != nil {
			return err
		}
		report, err := doctor.Examine(cmd.Context(), stored, options)
		if err != nil {
			return err
		}
		if asJSON {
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

func printReport(out io.Writer, report doctor.Report) {
	fixed := 0
	for _, f := range report.Findings {
		fmt.Fprintf(out, "%s: %s\n  %s\n", f.Object, f.Problem, f.Summary)
		for _, path := range f.Fields {
			fmt.Fprintf(out, "    %s\n", path)
		}
		for _, urn := range f.URNs {
			fmt.Fprintf(out, "  resource: %s\n", urn)
		}
		if f.Fixed {
			fixed++
			fmt.Fprint(out, "  fixed\n\n")
		} else {
			fmt.Fprintf(out, "  cure: %s\n\n", f.Cure)
		}
	}
	for _, c := range report.Cascades {
		fmt.Fprintf(out, "%s: cascade\n  deleting it today would also delete\n", c.Object)
		for _, line := range c.Lines {
			fmt.Fprintf(out, "    %s\n", line)
		}
		fmt.Fprintf(out, "  resource: %s\n\n", c.URN)
	}
	for _, line := range report.Unchecked {
		fmt.Fprintf(out, "not checked: %s\n", line)
	}
	fmt.Fprintf(out, "Kubernetes resources: %d. Findings: %d. Fixed: %d.\n", report.Resources, len(report.Findings), fixed)
}
