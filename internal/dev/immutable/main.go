// Command immutable looks for immutable fields that the table in package kinds lacks. It starts a sandbox, makes
// a sample of each built-in kind, and tries to change each field by a dry-run update. It exits with 1 if it finds
// such a field, or a kind with no sample. Run it after upgrading Kubernetes.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"

	"tenon/internal/dev/rig"
	"tenon/internal/dev/samples"
	"tenon/internal/kube/kinds"
)

func main() {
	verbose := flag.Bool("v", false, "print the outcome of every change")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := rig.WithSandbox(ctx, func(config *rest.Config) error { return run(ctx, config, *verbose) })
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "immutable:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, config *rest.Config, verbose bool) error {
	objects, err := samples.All()
	if err != nil {
		return err
	}
	server, err := connect(config)
	if err != nil {
		return err
	}

	findings, tried, unsampled := map[string]bool{}, map[outcome]int{}, maps.Clone(server.resources)
	for _, obj := range objects {
		sample := &unstructured.Unstructured{Object: obj}
		kind := sample.GroupVersionKind()
		if _, served := server.resources[kind]; !served {
			fmt.Printf("not served: %s %s\n", sample.GetAPIVersion(), kind.Kind)
			continue
		}
		maps.DeleteFunc(unsampled, func(other schema.GroupVersionKind, _ resource) bool {
			return kinds.Canonical(other.GroupKind()) == kind.GroupKind()
		})
		results, err := server.tryAll(ctx, sample)
		if err != nil {
			return fmt.Errorf("%s %s: %w", kind.Kind, sample.GetName(), err)
		}
		for _, r := range results {
			tried[r.outcome]++
			if verbose {
				fmt.Printf("%s %s: %s %s: %s\n", kind.Kind, sample.GetName(), r.Verb, r.At, r.outcome)
			}
			if (r.outcome == refused || r.outcome == undone) && !r.IsIn(kinds.Of(kind.GroupKind()).Immutable) && !r.IsIn(samples.Unchangeable[kind.Kind]) {
				findings[fmt.Sprintf("%s %s: a change is %s", kind.Kind, r.At, r.outcome)] = true
			}
		}
	}
	for kind := range unsampled {
		findings[fmt.Sprintf("%s: samples.yaml has none", kind.GroupKind())] = true
	}
	fmt.Printf("Changes tried on Kubernetes %s: %v\n", server.version, tried)
	if len(findings) > 0 {
		return errors.New("add these to kinds/table.go, or with a reason to samples/exceptions.go:\n" + strings.Join(slices.Sorted(maps.Keys(findings)), "\n"))
	}
	return nil
}
