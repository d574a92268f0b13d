package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/spf13/cobra"
)

func installCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "install", Short: "Install the tenon command. This switches no stack", Args: cobra.NoArgs}
	home, _ := os.UserHomeDir() // with none, the default is a folder here
	prefix := cmd.Flags().String("prefix", filepath.Join(home, ".local"), "the programs go to its lib/tenon, and a link to its bin")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		prefix, err := filepath.Abs(*prefix)
		if err != nil {
			return err
		}
		// Only tenon is linked: Pulumi would use a provider on PATH for every stack.
		host, lib := platform{runtime.GOOS, runtime.GOARCH}, filepath.Join(prefix, "lib", "tenon")
		name := host.executable("tenon")
		link, target := filepath.Join(prefix, "bin", name), filepath.Join("..", "lib", "tenon", name)
		existing, err := os.Readlink(link)
		if existing != target && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%s exists and is not this command's link: move it away, or choose another --prefix", link)
		}
		if err := host.build(cmd.Context(), lib); err != nil {
			return err
		}
		if existing != target {
			if err := errors.Join(os.MkdirAll(filepath.Dir(link), 0o755), os.Symlink(target, link)); err != nil {
				return fmt.Errorf("the programs are in %s, but the link failed: %w", lib, err)
			}
		}
		fmt.Printf("Installed %s. No stack uses Tenon until you run `tenon install` in its project.\n", link)
		return nil
	}
	return cmd
}
