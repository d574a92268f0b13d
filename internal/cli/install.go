package cli

import (
	"errors"
	"fmt"
	"slices"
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
	cmd := s.bind(&cobra.Command{
		Use:   "install [kubernetes] [aws-native]",
		Short: "Make Pulumi use Tenon's providers, for this project or for all yours",
	})
	from := cmd.Flags().String("from", "", "pin the release at this `URL` or folder for the whole team, with a launcher to commit")
	cmd.MarkFlagsMutuallyExclusive("from", "user")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case cmd.Flags().Changed("from"):
			return s.pin(cmd, *from, len(args) > 0)
		case s.user:
			return s.installForUser(cmd)
		}
		return s.installCopies(cmd)
	}
	return cmd
}

func (s *scope) installForUser(cmd *cobra.Command) error {
	binaries, err := s.providers.Binaries(cmd.Context(), cmd.ErrOrStderr())
	if err != nil {
		return err
	}
	dir, err := s.providers.User(s.binDir, binaries)
	if err != nil {
		return err
	}
	fmt.Fprintf(cmd.OutOrStdout(), "All your projects now use Tenon for %s, from %s. Pulumi says so in a warning on each run.\n",
		strings.Join(s.providers, " and "), dir)
	return nil
}

func (s *scope) installCopies(cmd *cobra.Command) error {
	_, pinned, err := install.InProject(s.project)
	if err != nil {
		return err
	}
	binaries, err := s.providers.Binaries(cmd.Context(), cmd.ErrOrStderr())
	if err != nil {
		return err
	}
	if err := s.providers.Project(s.project, binaries); err != nil {
		return err
	}
	fmt.Fprintf(cmd.OutOrStdout(), "%s now uses Tenon for %s. If you commit it, teammates and CI must run the same command; "+
		"`tenon install --from` spares them that.\n", s.project, strings.Join(s.providers, " and "))
	if len(pinned.Without(s.providers)) < len(pinned) {
		fmt.Fprintf(cmd.OutOrStdout(), "This replaced the pinned launcher in %s, which needed no install. "+
			"If you did not mean that, restore both from git.\n", install.LauncherFolder)
	}
	return nil
}

// pin writes the launcher. Unless providers were named, it switches no provider that an earlier install left out.
func (s *scope) pin(cmd *cobra.Command, from string, named bool) error {
	copied, pinned, err := install.InProject(s.project)
	if err != nil {
		return err
	}
	if !named && len(copied)+len(pinned) > 0 {
		s.providers = copied
	}
	s.providers = append(pinned.Without(s.providers), s.providers...) // they share one lock
	release, note, err := install.FindRelease(cmd.Context(), from, s.project)
	if err != nil {
		return err
	}
	if err := s.providers.Pin(s.project, release); err != nil {
		return err
	}
	fmt.Fprintf(cmd.OutOrStdout(), "%s now pins Tenon %s for %s, from %s.\nPlatforms: %s.\nCommit it and %s: a clone then needs no install.\n",
		s.project, release.Version, strings.Join(s.providers, " and "), release.From, strings.Join(release.Platforms(), ", "), install.LauncherFolder)
	if note != "" {
		fmt.Fprintln(cmd.OutOrStdout(), note)
	}
	return nil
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
				if slices.Contains(s.providers, "kubernetes") {
					fmt.Fprintln(cmd.OutOrStdout(), "Before another provider updates a stack that has had a chart's or a file's CRDs, unpack its state:\n    tenon run --unpack -- pulumi up --refresh")
				}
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
