// Command immutable looks for immutable fields that the table in package kinds lacks. It starts a sandbox, makes
// a sample of each built-in kind, and tries to change each field by a dry-run update. It exits with 1 if it finds
// such a field, or a kind with no sample. Run it after upgrading Kubernetes.
package main

import (
	"context"
	_ "embed"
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

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/manifest"
	"tenon/internal/sandbox"
)

//go:embed samples.yaml
var samples []byte

func main() {
	verbose := flag.Bool("v", false, "print the outcome of every change")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, *verbose)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "immutable:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, verbose bool) error {
	documents, err := manifest.Decode("samples.yaml", samples)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "tenon-immutable-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	box, err := sandbox.Start(ctx, sandbox.Dir(dir), os.Stderr)
	if err != nil {
		return err
	}
	defer box.Stop()
	server, err := connect(box.Dir)
	if err != nil {
		return err
	}

	findings, tried, unsampled := map[string]bool{}, map[outcome]int{}, maps.Clone(server.resources)
	for _, d := range documents {
		sample := &unstructured.Unstructured{Object: d.Object}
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
				fmt.Printf("%s %s: %s %s: %s\n", kind.Kind, sample.GetName(), r.verb, r.at, r.outcome)
			}
			if (r.outcome == refused || r.outcome == undone) && !r.isIn(kinds.Of(kind.GroupKind()).Immutable) && !r.isIn(exceptions[kind.Kind]) {
				findings[fmt.Sprintf("%s %s: a change is %s", kind.Kind, r.at, r.outcome)] = true
			}
		}
	}
	for kind := range unsampled {
		findings[fmt.Sprintf("%s: samples.yaml has none", kind.GroupKind())] = true
	}
	fmt.Printf("Changes tried on Kubernetes %s: %v\n", server.version, tried)
	if len(findings) > 0 {
		return errors.New("add these to kinds/table.go, or with a reason to exceptions.go:\n" + strings.Join(slices.Sorted(maps.Keys(findings)), "\n"))
	}
	return nil
}

// isIn reports whether one of the patterns names the changed field, a field above it, or one that is removed with it.
func (c change) isIn(patterns []field.Pattern) bool {
	isChanged := func(n *field.Node) bool { return c.at.HasPrefix(n.At) || c.verb == "remove" && n.At.HasPrefix(c.at) }
	for _, pattern := range patterns {
		for _, obj := range []doc.Object{c.before, c.after} {
			if slices.ContainsFunc(pattern.Select(field.Shape{}.Tree(obj)), isChanged) {
				return true
			}
		}
	}
	return false
}
