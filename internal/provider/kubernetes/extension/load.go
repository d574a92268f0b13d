package extension

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
	"tenon/internal/provider/kubernetes/settings"
)

// load returns the CRDs that the arguments name. It passes over a file's other objects.
func load(ctx context.Context, args arguments) ([]manifest.Document, error) {
	var crds []manifest.Document
	for _, pattern := range args.manifests {
		found, err := manifest.LoadAll(ctx, pattern)
		if err != nil {
			return nil, fmt.Errorf("crd-manifest: %w", err)
		}
		for _, d := range manifest.Items(found) {
			if object.RefOf(d.Object).GroupKind == kinds.CRD {
				crds = append(crds, d)
			}
		}
	}
	if len(args.fromCluster) > 0 {
		found, err := loadLive(ctx, args.target, args.fromCluster)
		if err != nil {
			return nil, fmt.Errorf("from-cluster: %w", err)
		}
		crds = append(crds, found...)
	}
	return crds, nil
}

// loadLive reads a cluster's CRDs. It lists only their names, since all of a large cluster's take many megabytes.
func loadLive(ctx context.Context, target cluster.Target, selectors []string) ([]manifest.Document, error) {
	configured, faults := settings.Read(doc.Object{"kubeconfig": target.Kubeconfig, "context": target.Context}, os.Getenv)
	if len(faults) > 0 {
		return nil, faults[0]
	}
	config, _, err := configured.Client()
	if err != nil {
		return nil, err
	}
	live, err := cluster.New(config)
	if err != nil {
		return nil, err
	}
	defer live.Close()
	resource, err := live.Resource(ctx, kinds.CRD.WithVersion("v1"))
	if err != nil {
		return nil, err
	}
	var names []string
	if err := resource.EachMetadata(ctx, "", func(crd metav1.ObjectMeta) { names = append(names, crd.Name) }); err != nil {
		return nil, err
	}
	if names, err = selectNames(names, selectors); err != nil {
		return nil, fmt.Errorf("the cluster at %s %w", config.Host, err)
	}
	var crds []manifest.Document
	for _, name := range names {
		crd, err := resource.Get(ctx, object.Ref{Name: name})
		if err != nil {
			return nil, err
		} else if crd == nil {
			return nil, errors.New("the CRD " + name + " was deleted while it was being read")
		}
		crds = append(crds, manifest.Document{Object: crd, Source: "the cluster"})
	}
	return crds, nil
}

// selectNames returns the CRDs' names that a selector matches. A CRD's name is its plural, a dot and its group.
func selectNames(names, selectors []string) ([]string, error) {
	var selected []string
	for _, selector := range selectors {
		matches := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
			_, group, _ := strings.Cut(name, ".")
			return selector != allCRDs && selector != name && selector != group
		})
		if len(matches) == 0 {
			return nil, fmt.Errorf("has no CRD that matches %q: give an API group or a CRD's name, as `kubectl get crds` shows them, or %s", selector, allCRDs)
		}
		selected = append(selected, matches...)
	}
	slices.Sort(selected)
	return slices.Compact(selected), nil
}
