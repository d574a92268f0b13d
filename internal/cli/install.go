package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"tenon/internal/cli/install"
)

// A scope holds the flags that install and uninstall share: which providers, and whether for one project or for
// all of the user's.
type scope struct {
	user            bool
	project, binDir string
	providers       install.Providers
}

func (s *scope) bind(cmd *cobra.Command) *cobra.Command {
	cmd.Args, cmd.ValidArgs = cobra.OnlyValidArgs, install.All
	cmd.Flags().StringVarP(&s.project, "cwd", "C", ".", "the project's folder")
	cmd.Flags().BoolVar(&s.user, "user", false, "for all your projects, through a folder on PATH")
	cmd.Flags().StringVar(&s.binDir, "bin-dir", "", "with --user, that folder (default ~/.pulumi/bin or ~/.local/bin)")
	cmd.MarkFlagsMutuallyExclusive("cwd", "user")
	cmd.PreRunE = func(_ *cobra.Command, args []string) (err error) {
		if s.providers = args; len(args) == 0 {
			s.providers = install.All
		}
		switch {
		case s.binDir != "" && !s.user:
			return errors.New("--bin-dir goes with --user")
		case !s.user:
			s.project, err = install.FindProject(s.project)
		}
		return err
	}
	return cmd
}

func installCommand() *cobra.Command {
	var s scope
	return s.bind(&cobra.Command{
		Use:   "install [kubernetes] [aws-native]",
		Short: "Make Pulumi use Tenon's providers, for this project or for all yours",
		RunE: func(cmd *cobra.Command, _ []string) error {
			binaries, err := s.providers.Binaries(cmd.Context(), cmd.ErrOrStderr())
			if err != nil {
				return err
			}
			if s.user {
				dir, err := s.providers.User(s.binDir, binaries)
				if err == nil {
					fmt.Fprintf(cmd.OutOrStdout(), "All your projects now use Tenon for %s, from %s. Pulumi says so in a warning on each run.\n",
						strings.Join(s.providers, " and "), dir)
				}
				return err
			}
			if err := s.providers.Project(s.project, binaries); err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "%s now uses Tenon for %s. If you commit it, teammates and CI must run the same command.\n",
				s.project, strings.Join(s.providers, " and "))
			return nil
		},
	})
}

func uninstallCommand() *cobra.Command {
	var s scope
	return s.bind(&cobra.Command{
		Use:   "uninstall [kubernetes] [aws-native]",
		Short: "Undo tenon install",
		RunE: func(cmd *cobra.Command, _ []string) error {
			remove, where := s.providers.RemoveFromProject, s.project
			if s.user {
				remove, where = s.providers.RemoveFromUser, s.binDir
			}
			removed, err := remove(where)
			if err != nil {
				return err
			}
			if removed {
				fmt.Fprintln(cmd.OutOrStdout(), "Tenon is uninstalled.")
			} else {
				fmt.Fprintln(cmd.OutOrStdout(), "Tenon was not installed there.")
			}
			if path := s.providers.StillOnPath(); path != "" {
				fmt.Fprintf(cmd.OutOrStdout(), "Pulumi will still find %s on PATH; `tenon uninstall --user --bin-dir DIR` removes it.\n", path)
			}
			return nil
		},
	})
}
