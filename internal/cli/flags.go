package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tenon/internal/cli/inspect"
	"tenon/internal/kube/cluster"
)

// This file has the flags that several commands share.

const exportUsage = "Read what pulumi stack export wrote, or - for standard input"

// stackFlags adds --cwd and --stack. The source has their values once the flags are parsed.
func stackFlags(cmd *cobra.Command, source *inspect.Source) {
	source.Stdin, source.Stderr = cmd.InOrStdin(), cmd.ErrOrStderr()
	cmd.Flags().StringVarP(&source.Dir, "cwd", "C", "", "The project's folder")
	cmd.Flags().StringVarP(&source.Stack, "stack", "s", "", "The stack (default: the current one)")
}

// clusterFlags adds the flags that choose another cluster than the stack's providers do.
func clusterFlags(cmd *cobra.Command, target *cluster.Target) {
	cmd.Flags().StringVar(&target.Kubeconfig, "kubeconfig", "", "Use this kubeconfig, not the stack's providers'")
	cmd.Flags().StringVar(&target.Context, "context", "", "Use this context, not the stack's providers'")
}

// outputFlag adds -o, which takes one of the formats. The first is the default.
func outputFlag(cmd *cobra.Command, formats ...string) *string {
	chosen, last := formats[0], len(formats)-1
	choices := strings.Join(formats[:last], ", ") + " or " + formats[last]
	cmd.Flags().FuncP("output", "o", "The `format`: "+choices+" (default "+chosen+")", func(format string) error {
		if chosen = format; !slices.Contains(formats, format) {
			return fmt.Errorf("use %s", choices)
		}
		return nil
	})
	return &chosen
}
