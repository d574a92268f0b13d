// Package cli is the tenon command: flags and output. The work is done by the packages it calls.
package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"unicode"
	"unicode/utf16"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/klog/v2"

	"tenon/internal/doc"
	"tenon/internal/version"
)

// The exit codes besides 0.
const (
	exitFindings = 1
	exitError    = 2
	exitDanger   = 3
	exitRefused  = 4
)

// errFindings is returned by a command that ran to its end and has printed the problems that it found.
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
	root.AddCommand(installCommand(), uninstallCommand(), runCommand(), ownersCommand(), releaseCommand(), doctorCommand(), previewCommand(), driftCommand(), healthCommand(), sandboxCommand(), demoCommand())
	root.SetArgs(asPlugin(root, args))
	switch err := root.ExecuteContext(ctx); {
	case errors.Is(err, errFindings):
		return exitFindings
	case errors.Is(err, errDanger):
		return exitDanger
	case errors.Is(err, errRefused):
		return exitRefused
	case err != nil:
		fmt.Fprintln(os.Stderr, "tenon:", doc.PrintableLines(err.Error()))
		return exitError
	}
	return 0
}

// asPlugin returns the arguments for the root command, allowing for use as a kubectl plugin. Through a link
// named kubectl-tenon the program runs as `kubectl tenon`, and through one named kubectl-owners as `kubectl
// owners`.
func asPlugin(root *cobra.Command, args []string) []string {
	name, isPlugin := strings.CutPrefix(strings.TrimSuffix(filepath.Base(args[0]), ".exe"), "kubectl-")
	switch {
	case !isPlugin:
		return args[1:]
	case name == "tenon":
		root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl tenon"}
		return args[1:]
	}
	root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl"}
	return append([]string{name}, args[1:]...)
}

// outputFlag adds -o, and returns a function that says whether JSON was asked for.
func outputFlag(cmd *cobra.Command, usual string) func() (bool, error) {
	format := cmd.Flags().StringP("output", "o", usual, usual+" or json")
	return func() (bool, error) {
		if *format != usual && *format != "json" {
			return false, fmt.Errorf("--output is %q: use %s or json", *format, usual)
		}
		return *format == "json", nil
	}
}

// printJSON also escapes the characters that JSON allows as they are, but that a terminal would obey or hide.
func printJSON(cmd *cobra.Command, v any) error {
	var encoded, escaped strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		return err
	}
	for _, r := range encoded.String() {
		if r == '\n' || unicode.IsPrint(r) {
			escaped.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&escaped, `\u%04x`, unit)
		}
	}
	_, err := fmt.Fprint(cmd.OutOrStdout(), escaped.String())
	return err
}
