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
	"golang.org/x/term"
	"k8s.io/klog/v2"

	"tenon/internal/doc"
	"tenon/internal/version"
)

// An exitCode is the error of a command that ran to its end, and has printed what it found.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprint("exit code ", int(c)) }

// The exit codes besides 0. Any error that is not an exitCode is printed, and gives exitError.
const (
	errFindings exitCode = 1
	exitError            = 2
	errDanger   exitCode = 3
	errRefused  exitCode = 4
)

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
	err := root.ExecuteContext(ctx)
	if verdict, isVerdict := errors.AsType[exitCode](err); isVerdict {
		return int(verdict)
	} else if err != nil {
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

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb" }

func wantsColour() bool { return isTerminal(os.Stdout) && os.Getenv("NO_COLOR") == "" }
