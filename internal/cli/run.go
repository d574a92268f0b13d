package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"tenon/internal/cli/install"
	"tenon/internal/cli/run"
	"tenon/internal/provider/kubernetes/settings"
)

func runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "run [flags] -- COMMAND [ARGUMENT...]",
		Short:   "Run one command with Tenon's providers, and change no file of the project",
		Example: "  tenon run -- pulumi preview --stack dev\n  tenon run --provider kubernetes -- node deploy.js",
	}
	cmd.Flags().SetInterspersed(false)
	providers := cmd.Flags().StringSlice("provider", install.All, "the providers to use Tenon for")
	unpack := cmd.Flags().Bool("unpack", false, "store the state whole, as another provider needs it; otherwise it stays as it is")
	isFilter := cmd.Flags().Bool("drop-repeats", false, "be the filter through which the command's output goes")
	cobra.CheckErr(cmd.Flags().MarkHidden("drop-repeats"))
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *isFilter {
			signal.Ignore(os.Interrupt, syscall.SIGTERM) // it ends with its input
			return run.DropRepeats(cmd.OutOrStdout(), cmd.InOrStdin())
		}
		if len(args) == 0 {
			return errors.New("name the command to run, as in `tenon run -- pulumi preview`")
		}
		unknown := func(name string) bool { return !slices.Contains(install.All, name) }
		if len(*providers) == 0 || slices.ContainsFunc(*providers, unknown) {
			return fmt.Errorf("--provider is %q: use %s", strings.Join(*providers, ","), strings.Join(install.All, " or "))
		}
		packing := cmp.Or(os.Getenv(settings.PackingVariable), settings.KeepPacking) // a script's calls of pulumi come through here again
		if *unpack {
			packing = settings.Unpack
		}
		if err := os.Setenv(settings.PackingVariable, packing); err != nil {
			return err
		}
		return run.Exec(cmd.Context(), slices.Compact(slices.Sorted(slices.Values(*providers))), args, cmd.ErrOrStderr())
	}
	return cmd
}
