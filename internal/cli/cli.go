// Package cli is the tenon command: flags and output. The work is done by the packages it calls.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/klog/v2"

	"tenon/internal/demo"
	"tenon/internal/version"
)

// The exit codes besides 0.
const (
	exitFindings = 1
	exitError    = 2
)

// errFindings ends a command that worked, and has reported something wrong.
var errFindings = errors.New("findings")

// Main runs the command line, whose first word is the program's name, and returns the exit code.
func Main(args []string) (code int) {
	defer func() {
		if cause := recover(); cause != nil {
			fmt.Fprintf(os.Stderr, "tenon: internal error: %v; this is a bug, please report it\n", cause)
			code = exitError
		}
	}()
	klog.SetLogger(logr.Discard())
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the program at once

	root := &cobra.Command{
		Use:           "tenon",
		Short:         "Pulumi providers that know who owns each field",
		Version:       version.Tenon,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(installCommand(), uninstallCommand(), sandboxCommand(), demoCommand())
	root.SetArgs(args[1:])
	switch err := root.ExecuteContext(ctx); {
	case errors.Is(err, errFindings):
		return exitFindings
	case err != nil:
		fmt.Fprintln(os.Stderr, "tenon:", err)
		return exitError
	}
	return 0
}

func demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "Patch CoreDNS under the real Pulumi engine, on a throwaway local cluster",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return demo.Run(cmd.Context(), cmd.OutOrStdout(), cmd.ErrOrStderr())
		},
	}
}
