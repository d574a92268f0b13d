package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"tenon/internal/change"
	"tenon/internal/cli/preview"
)

var verdictErrors = map[preview.Verdict]error{
	preview.Changed: errFindings, preview.Dangerous: errDanger, preview.Refused: errRefused, preview.Failed: errors.New("the preview failed"),
}

func previewCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "preview [flags] [PULUMI'S FLAGS]",
		Short: "Show all that an update or a destroy would do, worst first",
		Long: "Show all that `pulumi up`, or `pulumi destroy`, would do: data that is lost, refusals, replacements, pods that restart,\n" +
			"others' changes that are overwritten, and then the rest. Other flags go to Pulumi. Nothing is written.\n\n" +
			"The exit code is 0 for no change, 1 for a change, and 2 if the preview failed.\n" +
			"It is 3 for danger: data is lost, or something is replaced or overwritten. It is 4 if the run would be refused.",
		Example:            "  tenon preview --refresh\n  tenon preview --destroy --stack staging\n  tenon preview -o markdown > comment.md",
		DisableFlagParsing: true,
	}
	var options preview.Options
	flags := cmd.Flags()
	flags.BoolVar(&options.Destroy, "destroy", false, "Preview a destroy")
	stackFlags(cmd, &options.Source)
	flags.StringVar(&options.PlanFile, "save-plan", "", "Have Pulumi save its plan to this file")
	full := flags.Bool("full", false, "Leave nothing out")
	format := outputFlag(cmd, "text", "json", "markdown")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if options.Flags, err = parseKnown(flags, args); err != nil {
			return err
		} else if flags.Changed("help") {
			return cmd.Help()
		}
		page, err := preview.Run(cmd.Context(), options)
		if err != nil {
			page = preview.Page{Verdict: preview.Failed, Incomplete: true, Errors: []string{err.Error()}, Warnings: []string{}, Changes: []change.Plan{}}
		}
		switch *format {
		case "json":
			err = printJSON(cmd, page)
		case "markdown":
			err = page.WriteMarkdown(cmd.OutOrStdout(), *full)
		default:
			err = page.WriteText(cmd.OutOrStdout(), *full, wantsColour())
		}
		if err != nil {
			return err
		}
		return verdictErrors[page.Verdict]
	}
	return cmd
}

// parseKnown parses the arguments that the flags know, and returns the others.
func parseKnown(flags *pflag.FlagSet, args []string) (others []string, err error) {
	var known []string
	for i := 0; i < len(args); i++ {
		var flag *pflag.Flag
		name, _, hasValue := strings.Cut(args[i], "=")
		if long, isLong := strings.CutPrefix(name, "--"); isLong {
			flag = flags.Lookup(long)
		} else if len(name) > 1 && name[0] == '-' {
			flag, hasValue = flags.ShorthandLookup(name[1:2]), len(args[i]) > 2
		}
		switch {
		case args[i] == "--":
		case flag == nil:
			others = append(others, args[i])
		case !hasValue && flag.NoOptDefVal == "" && i+1 < len(args):
			known, i = append(known, args[i], args[i+1]), i+1
		default:
			known = append(known, args[i])
		}
	}
	return others, flags.Parse(known)
}
