// Package cascade finds what would be lost with a Namespace or a CRD. It reads only metadata.
package cascade

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

const (
	// timeLimit bounds one search. What it has not seen by then counts as unlisted.
	timeLimit = 2 * time.Minute
	// ownerLimit bounds the owners outside the container that are read. An object whose owner is not read is named.
	ownerLimit = 100
)

// Find returns what would be lost with a live Namespace or CRD. It never fails: what it could not list is part of the answer.
// If it finds objects, and pause is set, it calls that so that the run can delete them. It then looks again, for as long as they get fewer.
func Find(ctx context.Context, c *cluster.Cluster, container doc.Object, stack Stack, pause func(context.Context, plan.Cascade)) plan.Cascade {
	s := &search{cluster: c, container: container}
	found, occupied := s.judge(ctx, s.resources(ctx), stack)
	for count := math.MaxInt; pause != nil && len(found.Objects()) > 0 && len(found.Objects()) < count && ctx.Err() == nil; {
		count = len(found.Objects())
		pause(ctx, found)
		found, _ = s.judge(ctx, occupied, stack)
	}
	found.Unlisted = describe(s.gaps)
	return found
}

type search struct {
	cluster   *cluster.Cluster
	container doc.Object
	gaps      []cluster.Gap
}

// namespace is the container's name, or "" if it is a CRD.
func (s *search) namespace() string {
	if ref := object.RefOf(s.container); ref.GroupKind == kinds.Namespace {
		return ref.Name
	}
	return ""
}

// resources returns the kinds whose objects the container holds.
func (s *search) resources(ctx context.Context) (resources []cluster.Resource) {
	if s.namespace() != "" {
		resources, s.gaps = s.cluster.Kinds(ctx)
		return resources
	}
	kind, _ := object.DefinedKind(s.container)
	stored := doc.List(s.container, "status", "storedVersions")
	if len(stored) == 0 || doc.String(s.container, "status", "acceptedNames", "kind") == "" {
		return nil // it was never established, so it has no objects
	}
	r, err := s.cluster.AnyVersion(ctx, kind.WithVersion(doc.String(stored[len(stored)-1])))
	if err != nil {
		s.gaps = append(s.gaps, cluster.Gap{What: kind.String(), Err: err})
		return nil
	}
	return []cluster.Resource{r}
}

// judge lists some kinds and sorts their objects. It also returns the kinds that have any.
func (s *search) judge(ctx context.Context, resources []cluster.Resource, stack Stack) (plan.Cascade, []cluster.Resource) {
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	var items []Item
	occupied := map[schema.GroupVersionKind]cluster.Resource{}
	s.gaps = append(s.gaps, cluster.Walk(ctx, resources, s.namespace(), func(r cluster.Resource, meta metav1.ObjectMeta) {
		items, occupied[r.GVK] = append(items, ItemOf(r.GVK.GroupKind(), meta)), r
	})...)
	return Judge(s.container, items, s.owners(ctx, items), stack), slices.Collect(maps.Values(occupied))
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

// describe returns a line for each reason why something could not be listed.
func describe(gaps []cluster.Gap) (lines []string) {
	byReason := map[string][]string{}
	for _, gap := range gaps {
		reason, _, _ := strings.Cut(gap.Err.Error(), "\n")
		if cluster.FaultOf(gap.Err) == cluster.Denied {
			reason = "the account may not list them"
		}
		byReason[reason] = append(byReason[reason], gap.What)
	}
	for reason, names := range byReason {
		// Core kinds have no dot in their names, and come first.
		slices.SortFunc(names, func(a, b string) int {
			return cmp.Or(cmp.Compare(strings.Count(a, "."), strings.Count(b, ".")), cmp.Compare(a, b))
		})
		const shown = 5
		if names = slices.Compact(names); len(names) > shown {
			names = append(names[:shown:shown], fmt.Sprintf("and %d more kinds", len(names)-shown))
		}
		lines = append(lines, fmt.Sprintf("%s (%s)", strings.Join(names, ", "), reason))
	}
	slices.Sort(lines)
	return lines
}
