package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"tenon/internal/cli/inspect"
	"tenon/internal/cli/install"
	"tenon/internal/cli/owners"
	"tenon/internal/doc"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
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
	source := inspect.Source{KeepEncrypted: true}
	cmd.Flags().StringVar(&source.Stack, "stack", "", "Name the resources of this stack (default: the current one, in a project's folder)")
	cmd.Flags().StringVarP(&source.Dir, "cwd", "C", "", "The project's folder")
	cmd.Flags().StringVarP(&source.File, "file", "f", "", "Take the stack from what pulumi stack export wrote, or - for standard input")
	format, client := outputFlag(cmd, "yaml", "json"), kubectlFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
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
		if options.Resources, err = resourcesOf(cmd, source, live); err != nil {
			return err
		}
		view, err := owners.New(t.shape, live, options)
		if err != nil {
			return err
		}
		if *format == "yaml" {
			return view.WriteYAML(cmd.OutOrStdout(), wantsColour())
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

// resourcesOf finds the resources that write an object. Unless the user has named a stack, having none at hand is no error.
func resourcesOf(cmd *cobra.Command, source inspect.Source, live doc.Object) (map[string]owners.Resource, error) {
	isNamed := source.Stack+source.Dir+source.File != ""
	if isNamed {
		source.Stdin, source.Stderr = cmd.InOrStdin(), cmd.ErrOrStderr()
	} else if _, err := install.FindProject("."); err != nil || !slices.ContainsFunc(object.Managers(live), plan.IsPulumis) {
		return nil, nil // there is no project here
	}
	var stack inspect.Stack
	stored, err := source.Read(cmd.Context())
	if err == nil {
		stack, err = inspect.Open(stored, inspect.Access{Dir: source.Dir})
	}
	defer stack.Close()
	if err != nil && isNamed {
		return nil, err
	}
	return owners.ResourcesOf(stack, live), nil
}
