package cli

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"tenon/internal/cli/drift"
	"tenon/internal/cli/inspect"
	"tenon/internal/kube/state"
)

// severalStacks says which stacks a command is about, if it takes more than one.
type severalStacks struct {
	dirs, names, files []string
	all                bool
}

// severalStacksFlags is stackFlags with flags that can be repeated.
func severalStacksFlags(cmd *cobra.Command) *severalStacks {
	var s severalStacks
	flags := cmd.Flags()
	flags.StringArrayVarP(&s.dirs, "cwd", "C", nil, "The project's folder; can be repeated")
	flags.StringSliceVarP(&s.names, "stack", "s", nil, "The stack; can be repeated (default: the current one)")
	flags.BoolVar(&s.all, "all", false, "All the stacks of the project")
	flags.StringArrayVarP(&s.files, "file", "f", nil, exportUsage+"; can be repeated")
	cmd.MarkFlagsMutuallyExclusive("file", "cwd")
	return &s
}

// sources returns each file, or each of the named stacks in each of the folders.
func (s severalStacks) sources(cmd *cobra.Command) ([]inspect.Source, error) {
	if len(s.files) > 0 && (len(s.names) > 0 || s.all) || len(s.names) > 0 && s.all {
		return nil, errors.New("name the stacks, or pass --all, or pass --file, but only one of these")
	}
	base := inspect.Source{Stdin: cmd.InOrStdin(), Stderr: cmd.ErrOrStderr()}
	var sources []inspect.Source
	for _, base.File = range distinct(s.files) {
		for _, base.Dir = range distinct(s.dirs) {
			names := distinct(s.names)
			if s.all {
				var err error
				if names, err = base.StackNames(cmd.Context()); err != nil {
					return nil, err
				}
			}
			for _, base.Stack = range names {
				sources = append(sources, base)
			}
		}
	}
	return sources, nil
}

// distinct returns a flag's values without repeats, or the empty value if there are none.
func distinct(values []string) []string {
	if len(values) == 0 {
		return []string{""}
	}
	return slices.Compact(slices.Sorted(slices.Values(values)))
}

// readStacks exports each stack. Among several, one that cannot be read does not keep the others from being checked.
func readStacks(ctx context.Context, sources []inspect.Source) ([]drift.Stack, error) {
	stacks := make([]drift.Stack, len(sources))
	for i, source := range sources {
		resources, err := source.Read(ctx)
		if err != nil && len(sources) == 1 {
			return nil, err
		}
		stacks[i] = drift.Stack{Name: cmp.Or(source.File, filepath.Join(source.Dir, source.Stack)), Dir: source.Dir, Resources: resources, Err: err}
		if len(resources) > 0 {
			stacks[i].Name = state.StackName(string(resources[0].URN.Project()), string(resources[0].URN.Stack()))
		}
	}
	return stacks, nil
}
