package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"

	"tenon/internal/sandbox"
	"tenon/internal/sandbox/parts"
	"tenon/internal/userdir"
)

func sandboxCommand() *cobra.Command {
	var path string
	parent := &cobra.Command{
		Use:   "sandbox",
		Short: "Run a real Kubernetes control plane on this machine, with simulated nodes",
	}
	parent.PersistentFlags().StringVar(&path, "dir", "", "the sandbox's folder (default: in Tenon's cache)")
	add := func(use, short string, run func(*cobra.Command, sandbox.Dir) error) {
		parent.AddCommand(&cobra.Command{
			Use: use, Short: short, Hidden: short == "", Args: cobra.NoArgs,
			RunE: func(cmd *cobra.Command, _ []string) error {
				dir, err := filepath.Abs(path)
				if path == "" {
					dir, err = userdir.Cache("sandbox")
				}
				if err != nil {
					return err
				}
				return run(cmd, sandbox.Dir(dir))
			},
		})
	}
	add("up", "Start the sandbox in the background", sandboxUp)
	add("env", "Print the exports that point kubectl and pulumi at the sandbox", sandboxEnv)
	add("down", "Stop the sandbox, and delete its cluster and its stacks", func(cmd *cobra.Command, dir sandbox.Dir) error {
		if err := dir.Down(cmd.Context()); err != nil {
			return err
		}
		fmt.Fprintln(cmd.OutOrStdout(), "The sandbox is down.")
		return nil
	})
	add("supervise", "", func(cmd *cobra.Command, dir sandbox.Dir) error {
		return dir.Supervise(cmd.Context(), cmd.ErrOrStderr())
	})
	return parent
}

var clients = []parts.Part{parts.Pulumi, parts.Kubectl}

func sandboxUp(cmd *cobra.Command, dir sandbox.Dir) error {
	// Missing programs are fetched or built here, where the user can see the progress, and not by the background
	// process.
	wanted := append([]parts.Part{parts.Etcd, parts.Kubernetes}, clients...)
	if err := parts.GetQuickly(cmd.Context(), cmd.ErrOrStderr(), nil, wanted...); err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	fmt.Fprintln(cmd.ErrOrStderr(), "Starting the sandbox")
	if err := dir.Up(cmd.Context(), exec.Command(self, "sandbox", "supervise", "--dir", string(dir))); err != nil {
		return err
	}
	env := "tenon sandbox env"
	if cmd.Flags().Changed("dir") {
		env += " --dir " + shellquote.Join(string(dir))
	}
	fmt.Fprintf(cmd.OutOrStdout(), "The sandbox is up. To use it in this shell:\n  eval \"$(%s)\"\n", env)
	return nil
}

func sandboxEnv(cmd *cobra.Command, dir sandbox.Dir) error {
	if running, err := dir.Running(); err != nil {
		return err
	} else if !running {
		return errors.New("the sandbox is not running: start it with `tenon sandbox up`")
	}
	for _, setting := range dir.Env() {
		if key, value, _ := strings.Cut(setting, "="); value == "" {
			fmt.Fprintln(cmd.OutOrStdout(), "unset", key)
		} else {
			fmt.Fprintf(cmd.OutOrStdout(), "export %s=%s\n", key, shellquote.Join(value))
		}
	}
	for _, part := range clients {
		found, err := part.Quick().Find(io.Discard)
		if err != nil {
			return err
		}
		if found != "" && !slices.Contains(filepath.SplitList(os.Getenv("PATH")), found) {
			fmt.Fprintf(cmd.OutOrStdout(), "export PATH=%s:\"$PATH\"\n", shellquote.Join(found))
		}
	}
	return nil
}
