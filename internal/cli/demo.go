package cli

import (
	"github.com/spf13/cobra"

	"tenon/internal/cli/demo"
)

func demoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Show what Tenon does, under the real Pulumi engine on a throwaway local cluster",
		Args:  cobra.NoArgs,
	}
	verbose := cmd.Flags().Bool("verbose", false, "Show the program, and all that Pulumi prints")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return demo.Run(cmd.Context(), cmd.OutOrStdout(), cmd.ErrOrStderr(), *verbose)
	}
	return cmd
}
