package cli

import (
	"github.com/spf13/cobra"

	"tenon/internal/cli/inspect"
)

// stackFlags adds the flags that choose a stack, and the cluster to compare it with.
func stackFlags(cmd *cobra.Command, access *inspect.Access) *stackSource {
	source := stackSource{access: access}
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
	access      *inspect.Access
	stack, file string
}

func (s stackSource) read(cmd *cobra.Command) ([]inspect.Stored, error) {
	return inspect.Source{File: s.file, Dir: s.access.Dir, Stack: s.stack, Stdin: cmd.InOrStdin(), Stderr: cmd.ErrOrStderr()}.Read(cmd.Context())
}
