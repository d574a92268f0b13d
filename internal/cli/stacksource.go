package cli

import (
	"fmt"
	"io"
	"os"
	"os/exec"

	"github.com/spf13/cobra"

	"tenon/internal/cli/stack"
	"tenon/internal/provider/wire"
)

// stackFlags adds the flags that choose a stack, and the cluster to compare it with.
func stackFlags(cmd *cobra.Command, access *stack.Access) *stackSource {
	source := stackSource{dir: &access.Dir}
	flags := cmd.Flags()
	flags.StringVarP(&access.Dir, "cwd", "C", "", "The project's folder")
	flags.StringVarP(&source.stack, "stack", "s", "", "The stack (default: the current one)")
	flags.StringVarP(&source.file, "file", "f", "", "Read what pulumi stack export wrote, or - for standard input")
	flags.StringVar(&access.Target.Kubeconfig, "kubeconfig", "", "Use this kubeconfig, not the stack's providers'")
	flags.StringVar(&access.Target.Context, "context", "", "Use this context, not the stack's providers'")
	cmd.MarkFlagsMutuallyExclusive("file", "stack")
	cmd.MarkFlagsMutuallyExclusive("file", "cwd")
	return &source
}

type stackSource struct {
	dir         *string
	stack, file string
}

func (s stackSource) read(cmd *cobra.Command) ([]wire.Stored, error) {
	var data []byte
	var err error
	name := s.file
	switch s.file {
	case "":
		// The export must show secrets, so that secret fields can be compared, and a cluster can be reached whose
		// kubeconfig is stored as a secret. No secret is printed.
		export := exec.CommandContext(cmd.Context(), "pulumi", "stack", "export", "--show-secrets")
		if s.stack != "" {
			export.Args = append(export.Args, "--stack="+s.stack)
		}
		export.Dir, export.Stdin, export.Stderr = *s.dir, cmd.InOrStdin(), cmd.ErrOrStderr()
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
