package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/restmapper"
	"k8s.io/client-go/tools/clientcmd"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/field"
	"tenon/internal/kube/object"
)

// kubectlFlags adds --kubeconfig, --context, --namespace and the rest of kubectl's connection flags.
func kubectlFlags(cmd *cobra.Command) clientcmd.ClientConfig {
	rules, overrides := clientcmd.NewDefaultClientConfigLoadingRules(), &clientcmd.ConfigOverrides{}
	rules.MigrationRules = nil
	cmd.Flags().StringVar(&rules.ExplicitPath, clientcmd.RecommendedConfigPathFlag, "", "Path to the kubeconfig file")
	names := clientcmd.RecommendedConfigOverrideFlags("")
	names.ClusterOverrideFlags.APIServer.ShortName = "s"
	clientcmd.BindOverrideFlags(overrides, cmd.Flags(), names)
	return clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, overrides)
}

// A target is the object that a command line names.
type target struct {
	resource cluster.Resource
	ref      object.Ref
	shape    field.Shape
}

// findTarget takes KIND/NAME or KIND NAME from the front of args, and returns the rest.
func findTarget(ctx context.Context, client clientcmd.ClientConfig, args []string) (target, []string, error) {
	kind, name, joined := strings.Cut(args[0], "/")
	if args = args[1:]; !joined && len(args) > 0 {
		name, args = args[0], args[1:]
	}
	if kind == "" || name == "" {
		return target{}, nil, fmt.Errorf("name an object as KIND/NAME, such as deployment/coredns")
	}
	config, err := client.ClientConfig()
	if err != nil {
		return target{}, nil, err
	}
	c, err := cluster.New(config)
	if err != nil {
		return target{}, nil, err
	}
	gvk, err := resolveKind(config, kind)
	if err != nil {
		return target{}, nil, c.Classify(err)
	}
	t := target{ref: object.Ref{GroupKind: gvk.GroupKind(), Name: name}}
	if t.resource, err = c.Resource(ctx, gvk); err != nil {
		return t, nil, err
	}
	if t.resource.Namespaced {
		if t.ref.Namespace, _, err = client.Namespace(); err != nil {
			return t, nil, err
		}
	}
	t.shape, err = t.resource.Shape(ctx)
	return t, args, err
}

// resolveKind accepts every spelling of a kind that kubectl does, such as deploy, Deployment and
// deployments.v1.apps.
func resolveKind(config *rest.Config, text string) (schema.GroupVersionKind, error) {
	client, err := discovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		return schema.GroupVersionKind{}, err
	}
	cached := memory.NewMemCacheClient(client)
	mapper := restmapper.NewShortcutExpander(restmapper.NewDeferredDiscoveryRESTMapper(cached), cached, nil)
	withVersion, without := schema.ParseResourceArg(strings.ToLower(text))
	if withVersion != nil {
		if gvk, err := mapper.KindFor(*withVersion); err == nil {
			return gvk, nil
		}
	}
	gvk, err := mapper.KindFor(without.WithVersion(""))
	if meta.IsNoMatchError(err) {
		return gvk, fmt.Errorf("the cluster has no kind %q; `kubectl api-resources` lists those it has", text)
	}
	return gvk, err
}

func (t target) read(ctx context.Context) (doc.Object, error) {
	live, err := t.resource.Get(ctx, t.ref)
	if err == nil && live == nil {
		return nil, fmt.Errorf("%s does not exist", t.ref)
	}
	return live, err
}
