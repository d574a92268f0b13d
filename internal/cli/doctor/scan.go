package doctor

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/kballard/go-shellquote"
	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

// scan goes through the metadata of every object for managers that carry this
// stack's checksum but belong to none of its resources. It also returns what it could not list.
func (s *site) scan(ctx context.Context, lives []doc.Object) (findings []Finding, unchecked []string, err error) {
	config := s.cluster.Config()
	config.WarningHandlerWithContext = rest.NoWarnings{}
	served, err := discovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		return nil, nil, err
	}
	lists, err := served.ServerPreferredResources()
	if discovery.IsGroupDiscoveryFailedError(err) {
		unchecked = append(unchecked, err.Error())
	} else if err != nil {
		return nil, nil, err
	}

	known, namespaces := s.claims(lives)
	var mu sync.Mutex
	var group errgroup.Group
	group.SetLimit(parallel)
	for _, list := range discovery.FilteredBy(discovery.SupportsAllVerbs{Verbs: []string{"list", "create"}}, lists) {
		gv, _ := schema.ParseGroupVersion(list.GroupVersion)
		for _, r := range list.APIResources {
			if r.Kind == "Event" {
				continue
			}
			group.Go(func() error {
				kind := gv.WithKind(r.Kind)
				found, err := s.scanKind(ctx, kind, metav1.NamespaceAll, known)
				if cluster.FaultOf(err).Forbidden() && r.Namespaced {
					for _, namespace := range namespaces {
						inside, _ := s.scanKind(ctx, kind, namespace, known) // the first refusal is reported
						found = append(found, inside...)
					}
				}
				mu.Lock()
				defer mu.Unlock()
				if findings = append(findings, found...); err != nil {
					unchecked = append(unchecked, fmt.Sprintf("%s could not be searched for orphans everywhere: %v", kind.GroupKind(), err))
				}
				return ctx.Err()
			})
		}
	}
	err = group.Wait()
	slices.Sort(unchecked)
	return findings, unchecked, err
}

// A claim is what the stack's state says about one object.
type claim struct {
	managers []string
	// whole is set if a resource stands for the object itself; reported, if a finding does.
	whole, reported bool
}

// claims returns the stack's claims by UID, and the namespaces that it uses.
func (s *site) claims(lives []doc.Object) (map[string]claim, []string) {
	known := map[string]claim{}
	var namespaces []string
	for i, p := range s.members {
		if p.ref.Namespace != "" && !slices.Contains(namespaces, p.ref.Namespace) {
			namespaces = append(namespaces, p.ref.Namespace)
		}
		c := known[object.UID(lives[i])]
		c.managers, c.whole, c.reported = append(c.managers, p.manager()), c.whole || p.scope == plan.Whole, c.reported || p.creating && p.scope == plan.Whole
		known[object.UID(lives[i])] = c
	}
	return known, namespaces
}

func (s *site) scanKind(ctx context.Context, kind schema.GroupVersionKind, namespace string, known map[string]claim) ([]Finding, error) {
	r, err := s.cluster.Resource(ctx, kind)
	if err != nil {
		return nil, err
	}
	var findings []Finding
	err = r.EachMetadata(ctx, namespace, func(meta metav1.ObjectMeta) {
		ref := object.Ref{GroupKind: kinds.Canonical(kind.GroupKind()), Namespace: meta.Namespace, Name: meta.Name}
		findings = append(findings, strays(s.stack, ref, meta, known[string(meta.UID)])...)
	})
	return findings, err
}

// strays judges one object's managers.
func strays(stack string, ref object.Ref, meta metav1.ObjectMeta, c claim) []Finding {
	if c.reported || meta.DeletionTimestamp != nil {
		return nil
	}
	var findings []Finding
	for _, entry := range meta.ManagedFields {
		if !plan.IsNameOf(entry.Manager, stack, ref) || slices.Contains(c.managers, entry.Manager) {
			continue
		}
		hasOtherAuthor := slices.ContainsFunc(meta.ManagedFields, func(other metav1.ManagedFieldsEntry) bool {
			return other.Manager != entry.Manager && other.Subresource == "" && other.Manager != "kube-controller-manager"
		})
		if !c.whole && !hasOtherAuthor {
			return []Finding{orphan(ref)}
		}
		findings = append(findings, Finding{
			Problem: LeftoverManager, Object: ref.String(),
			Summary: fmt.Sprintf("this stack wrote it as manager %s, which none of its resources uses: a create or a Patch was interrupted, or was removed from the state", entry.Manager),
			Cure:    "import the object if the stack is to own it; or, to keep the values but end the claim: " + plan.ReleaseCommand(ref, entry.Manager),
		})
	}
	return findings
}

func orphan(ref object.Ref) Finding {
	return Finding{
		Problem: Orphan, Object: ref.String(),
		Summary: "this stack created it, but its state does not have it: a run was interrupted, or the resource was retained on delete",
		Cure: fmt.Sprintf("if the program still declares it, the next `pulumi up` goes on with an interrupted create; otherwise adopt it with the resource option import: %q, or remove it with: %s",
			ref.ID(), shellquote.Join(append([]string{"kubectl", "delete"}, ref.Args()...)...)),
	}
}
