// Package cascade finds what would be lost with a Namespace or a CRD. It reads only metadata.
package cascade

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

const (
	// parallel bounds the requests in flight.
	parallel = 8
	// timeLimit bounds one search. What it has not seen by then counts as unlisted.
	timeLimit = 2 * time.Minute
	// ownerLimit bounds the owners outside the container that are read. An object whose owner is not read is named.
	ownerLimit = 100
)

// Find returns what would be lost with a live Namespace or CRD. It never fails: what it could
// not list is part of the answer. It calls stack, which may be slow, only if it finds something.
func Find(ctx context.Context, c *cluster.Cluster, container doc.Object, stack func() Stack) plan.Cascade {
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	s := &search{cluster: c, container: container, unlisted: map[string][]string{}}
	items, occupied := s.list(ctx, s.resources(ctx))
	var found plan.Cascade
	if slices.ContainsFunc(items, Item.matters) {
		// The run goes on deleting while the stack is read, so the objects are listed again after that.
		known := stack()
		items, _ = s.list(ctx, occupied)
		found = Judge(object.UID(container), items, s.owners(ctx, items), known)
	}
	for reason, names := range s.unlisted {
		found.Unlisted = append(found.Unlisted, describe(reason, names))
	}
	slices.Sort(found.Unlisted)
	return found
}

type search struct {
	cluster   *cluster.Cluster
	container doc.Object

	mu sync.Mutex
	// unlisted holds the kinds that could not be listed, by the reason.
	unlisted map[string][]string
}

func (s *search) isNamespace() bool { return object.RefOf(s.container).GroupKind == kinds.Namespace }

// resources returns the kinds whose objects the container holds.
func (s *search) resources(ctx context.Context) (resources []cluster.Resource) {
	if s.isNamespace() {
		var gaps []error
		s.attempt("the cluster's kinds", func() (err error) {
			resources, gaps, err = s.cluster.NamespacedResources(ctx)
			return err
		})
		for _, gap := range gaps {
			s.unlisted[gap.Error()] = nil
		}
		return slices.DeleteFunc(resources, func(r cluster.Resource) bool {
			return kinds.Canonical(r.GVK.GroupKind()) == schema.GroupKind{Kind: "Event"}
		})
	}
	kind, _ := object.DefinedKind(s.container)
	stored := doc.List(s.container, "status", "storedVersions")
	if len(stored) == 0 || doc.String(s.container, "status", "acceptedNames", "kind") == "" {
		return nil // it was never established, so it has no objects
	}
	s.attempt(kind.String(), func() error {
		r, err := s.cluster.AnyVersion(ctx, kind.WithVersion(doc.String(stored[len(stored)-1])))
		if err == nil {
			resources = append(resources, r)
		}
		return err
	})
	return resources
}

// list returns the container's objects, and the kinds that have any.
func (s *search) list(ctx context.Context, resources []cluster.Resource) (all []Item, occupied []cluster.Resource) {
	namespace := ""
	if s.isNamespace() {
		namespace = object.RefOf(s.container).Name
	}
	var group errgroup.Group
	group.SetLimit(parallel)
	for _, r := range resources {
		group.Go(func() error {
			var items []Item
			s.attempt(r.GVK.GroupKind().String(), func() error {
				items = nil
				return r.EachMetadata(ctx, namespace, func(meta metav1.ObjectMeta) { items = append(items, ItemOf(r.GVK.GroupKind(), meta)) })
			})
			s.mu.Lock()
			defer s.mu.Unlock()
			if all = append(all, items...); len(items) > 0 {
				occupied = append(occupied, r)
			}
			return nil
		})
	}
	_ = group.Wait() // failures are in s.unlisted
	return all, occupied
}

// owners reads the items' owners that are outside the container, and theirs in turn. One that has gone is returned as terminating.
func (s *search) owners(ctx context.Context, items []Item) (owners []Item) {
	seen := map[string]bool{object.UID(s.container): true}
	for _, item := range items {
		seen[item.UID] = true
	}
	reads := 0
	for queue := slices.Clone(items); len(queue) > 0; queue = queue[1:] {
		for _, reference := range queue[0].Owners {
			uid := string(reference.UID)
			if seen[uid] || reads == ownerLimit {
				continue
			}
			seen[uid], reads = true, reads+1
			gvk := schema.FromAPIVersionAndKind(reference.APIVersion, reference.Kind)
			_, live, err := s.cluster.Find(ctx, gvk, object.Ref{Namespace: queue[0].Ref.Namespace, Name: reference.Name})
			var meta metav1.ObjectMeta
			switch {
			case err != nil:
			case object.UID(live) != uid:
				owners = append(owners, Item{UID: uid, Terminating: true})
			case doc.Into(doc.Map(live, "metadata"), &meta) == nil:
				owner := ItemOf(gvk.GroupKind(), meta)
				owners, queue = append(owners, owner), append(queue, owner)
			}
		}
	}
	return owners
}

// attempt repeats a request through a hiccup, and records a failure that remains.
func (s *search) attempt(what string, request func() error) {
	pauses := wait.Backoff{Duration: 100 * time.Millisecond, Factor: 3, Steps: 3}
	err := retry.OnError(pauses, func(err error) bool { return cluster.FaultOf(err).Passing() }, request)
	if err == nil {
		return
	}
	reason, _, _ := strings.Cut(err.Error(), "\n")
	if cluster.FaultOf(err) == cluster.Denied {
		reason = "the account may not list them"
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unlisted[reason] = append(s.unlisted[reason], what)
}

func describe(reason string, names []string) string {
	if len(names) == 0 {
		return reason
	}
	const shown = 5
	// Core kinds have no dot in their names, and come first.
	slices.SortFunc(names, func(a, b string) int {
		return cmp.Or(cmp.Compare(strings.Count(a, "."), strings.Count(b, ".")), cmp.Compare(a, b))
	})
	if names = slices.Compact(names); len(names) > shown {
		names = append(names[:shown:shown], fmt.Sprintf("and %d more kinds", len(names)-shown))
	}
	return fmt.Sprintf("%s (%s)", strings.Join(names, ", "), reason)
}
