package cli

import (
	"fmt"
	"io"
	"os"
	"os/exec"

	"github.com/spf13/cobra"

	"tenon/internal/cli/doctor"
	"tenon/internal/provider/wire"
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
	var source stackSource
	flags := cmd.Flags()
	flags.StringVarP(&source.dir, "cwd", "C", "", "The project's folder")
	flags.StringVarP(&source.stack, "stack", "s", "", "The stack (default: the current one)")
	flags.StringVarP(&source.file, "file", "f", "", "Read what pulumi stack export wrote, or - for standard input")
	flags.StringVar(&options.Target.Kubeconfig, "kubeconfig", "", "Use this kubeconfig, not the stack's providers'")
	flags.StringVar(&options.Target.Context, "context", "", "Use this context, not the stack's providers'")
	flags.BoolVar(&options.Fix, "fix", false, "Apply the cures that only move ownership")
	cmd.MarkFlagsMutuallyExclusive("file", "stack")
	cmd.MarkFlagsMutuallyExclusive("file", "cwd")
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

type stackSource struct{ dir, stack, file string }

func (s stackSource) read(cmd *cobra.Command) ([]wire.Stored, error) {
	var data []byte
	var err error
	name := s.file
	switch s.file {
	case "":
		// The export must show secrets, so that doctor can compare secret fields and can reach a cluster whose
		// kubeconfig is stored as a secret. No secret is printed.
		export := exec.CommandContext(cmd.Context(), "pulumi", "stack", "export", "--show-secrets")
		if s.stack != "" {
			export.Args = append(export.Args, "--stack="+s.stack)
		}
		export.Dir, export.Stdin, export.Stderr = s.dir, cmd.InOrStdin(), cmd.ErrOrStderr()
		name = "pulumi stack export"
		data, err = export.Output()
	case "-":
		name = "standard input"
		data, err = io.ReadAll(cmd.InOrStdin())
	default:
		data, err = os.ReadFile(s.file)
	}
	var stored []wire.Stored
	if err == nil {
		stored, err = wire.ReadExport(data)
	}
	if err != nil {
		return nil, fmt.Errorf("reading the stack from %s: %w", name, err)
	}
	return stored, nil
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
