package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"tenon/internal/cli/health"
	"tenon/internal/cli/inspect"
	"tenon/internal/kube/kinds"
	"tenon/internal/provider/kubernetes/settings"
)

func healthCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "health",
		Short: "Show which of a stack's objects are not healthy, and why",
		Long: "Show which of a stack's objects are not healthy, worst first, and why. With --file, judge the objects\n" +
			"in a file, with no stack and no cluster. Nothing is written.\n\n" +
			"The exit code is 0 if all are ready, 1 if some are not, and 2 if something could not be read.",
		Example: "  tenon health\n  kubectl get certificates -A -o yaml | tenon health -f -",
		Args:    cobra.NoArgs,
	}
	var access inspect.Access
	var source inspect.Source
	stackFlags(cmd, &source)
	clusterFlags(cmd, &access.Target)
	flags := cmd.Flags()
	flags.StringVar(&source.File, "export", "", exportUsage)
	file := flags.StringP("file", "f", "", "Judge the objects in this YAML or JSON file, or - for standard input")
	rulesFile := flags.String("rules", "", "A YAML or JSON file of more health rules, as in the provider's healthRules setting")
	all := flags.Bool("all", false, "List every object, the ready ones too")
	asJSON := flags.Bool("json", false, "Print JSON")
	cmd.MarkFlagsMutuallyExclusive("file", "export", "stack")
	cmd.MarkFlagsMutuallyExclusive("file", "export", "cwd")

	judge := func() (health.Report, error) {
		rows, err := readHealthRules(*rulesFile, flags.Changed("file"))
		if err != nil {
			return health.Report{}, err
		}
		if flags.Changed("file") {
			name, data, err := inspect.ReadFile(*file, cmd.InOrStdin())
			if err != nil {
				return health.Report{}, err
			}
			return health.OfFile(name, data, rows)
		}
		access.Dir = source.Dir
		stored, err := source.Read(cmd.Context())
		if err != nil {
			return health.Report{}, err
		}
		return health.OfStack(cmd.Context(), stored, access, rows)
	}
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		report, err := judge()
		if err != nil {
			return err
		}
		if *asJSON {
			err = printJSON(cmd, report)
		} else {
			err = report.WriteText(cmd.OutOrStdout(), *all)
		}
		switch {
		case err == nil && report.Count(health.Unknown) > 0:
			return errors.New("the report is incomplete, since some objects could not be read")
		case err == nil && !report.Ready:
			return errFindings
		}
		return err
	}
	return cmd
}

// readHealthRules reads the rules in a file. Without one, the environment's stand in for the settings of a stack's providers if there is no stack.
func readHealthRules(file string, noStack bool) (rows kinds.HealthRows, err error) {
	name, text := file, []byte(nil)
	if file != "" {
		if text, err = os.ReadFile(file); err != nil {
			return nil, fmt.Errorf("--rules: %w", err)
		}
	} else if noStack {
		name, text = settings.HealthRulesVariable, []byte(os.Getenv(settings.HealthRulesVariable))
	}
	if rows, err = settings.ParseHealthRules(name, text); err == nil && file != "" && len(rows) == 0 {
		err = fmt.Errorf("--rules: %s has no rules", file)
	}
	return rows, err
}
