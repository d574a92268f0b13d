package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"tenon/internal/cli/owners"
)

func ownersCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "owners KIND/NAME",
		Short:   "Show an object with each field's owner beside it",
		Example: "  tenon owners deploy/coredns -n kube-system",
		Args:    cobra.RangeArgs(1, 2),
	}
	var options owners.Options
	cmd.Flags().StringArrayVar(&options.Managers, "manager", nil, "Show only this manager's fields; can be repeated")
	cmd.Flags().BoolVar(&options.ShowSecrets, "show-secrets", false, "Show secret values")
	wantsJSON, client := outputFlag(cmd, "yaml"), kubectlFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		asJSON, err := wantsJSON()
		if err != nil {
			return err
		}
		t, rest, err := findTarget(cmd.Context(), client, args)
		if err != nil {
			return err
		}
		if len(rest) > 0 {
			return fmt.Errorf("name one object, not also %q", rest[0])
		}
		live, err := t.read(cmd.Context())
		if err != nil {
			return err
		}
		view, err := owners.New(t.shape, live, options)
		if err != nil {
			return err
		}
		if !asJSON {
			return view.WriteYAML(cmd.OutOrStdout(), term.IsTerminal(int(os.Stdout.Fd())) && os.Getenv("NO_COLOR") == "")
		}
		return printJSON(cmd, struct {
			APIVersion string         `json:"apiVersion"`
			Kind       string         `json:"kind"`
			Namespace  string         `json:"namespace,omitempty"`
			Name       string         `json:"name"`
			Fields     []owners.Field `json:"fields"`
		}{t.resource.GVK.GroupVersion().String(), t.ref.Kind, t.ref.Namespace, t.ref.Name, view.Fields()})
	}
	return cmd
}
