package doctor

import (
	"context"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"tenon/internal/kube/cluster"
	"tenon/internal/kube/field"
	"tenon/internal/kube/finding"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

// findOrphans goes through the metadata of every object for managers that carry this
// stack's checksum but belong to none of its resources. It also returns what it could not list.
func (s *site) findOrphans(ctx context.Context) (findings []Finding, unchecked []string) {
	known, namespaces := s.claims()
	visit := func(r cluster.Resource, meta metav1.ObjectMeta) {
		ref := object.Ref{GroupKind: kinds.Canonical(r.GVK.GroupKind()), Namespace: meta.Namespace, Name: meta.Name}
		findings = append(findings, judgeManagers(s.stack, ref, meta, known[string(meta.UID)])...)
	}
	resources, gaps := s.cluster.Kinds(ctx)
	var forbidden []cluster.Resource
	for _, gap := range append(gaps, cluster.Walk(ctx, resources, metav1.NamespaceAll, visit)...) {
		unchecked = append(unchecked, fmt.Sprintf("%s could not be searched for orphans everywhere: %v", gap.What, gap.Err))
		if gap.Resource != nil && cluster.FaultOf(gap.Err).Forbidden() {
			forbidden = append(forbidden, *gap.Resource)
		}
	}
	for _, namespace := range namespaces {
		cluster.Walk(ctx, forbidden, namespace, visit) // their first refusal is reported
	}
	slices.Sort(unchecked)
	return findings, unchecked
}

// A claim is what the stack's state says about one object.
type claim struct {
	managers []string
	// whole is set if a resource stands for the object itself; reported, if a finding does.
	whole, reported bool
}

// claims returns the stack's claims by UID, and the namespaces that it uses.
func (s *site) claims() (map[string]claim, []string) {
	known := map[string]claim{}
	var namespaces []string
	for _, r := range s.objects {
		if namespace := r.Ref().Namespace; namespace != "" && !slices.Contains(namespaces, namespace) {
			namespaces = append(namespaces, namespace)
		}
		uid, isWhole := object.UID(r.Input.Live), r.Scope() == plan.Whole
		c := known[uid]
		known[uid] = claim{managers: append(c.managers, subject{r}.manager()), whole: c.whole || isWhole, reported: c.reported || r.Creating && isWhole}
	}
	return known, namespaces
}

// judgeManagers returns a finding for each manager of an object that is the stack's, and that none of its resources uses.
func judgeManagers(stack string, ref object.Ref, meta metav1.ObjectMeta, c claim) []Finding {
	if c.reported || meta.DeletionTimestamp != nil {
		return nil
	}
	var findings []Finding
	for _, entry := range meta.ManagedFields {
		if !plan.IsNameOf(entry.Manager, stack, ref) || slices.Contains(c.managers, entry.Manager) {
			continue
		}
		hasOtherAuthor := slices.ContainsFunc(meta.ManagedFields, func(other metav1.ManagedFieldsEntry) bool {
			return other.Manager != entry.Manager && other.Subresource == "" && other.Manager != kinds.ControllerManager && !(field.Manager{Name: other.Manager}).IsMark()
		})
		if !c.whole && !hasOtherAuthor {
			return []Finding{orphan(ref)}
		}
		findings = append(findings, Finding{
			Problem: LeftoverManager, Object: ref.String(),
			Summary: fmt.Sprintf("this stack wrote it as manager %s, which none of its resources uses: a create or a Patch was interrupted, or was removed from the state", entry.Manager),
			Cure:    "import the object if the stack is to own it; or, to keep the values but end the claim: " + finding.ReleaseCommand(ref, entry.Manager),
		})
	}
	return findings
}

func orphan(ref object.Ref) Finding {
	return Finding{
		Problem: Orphan, Object: ref.String(),
		Summary: "this stack created it, but its state does not have it: a run was interrupted, or the resource was retained on delete",
		Cure: fmt.Sprintf("if the program still declares it, the next `pulumi up` goes on with an interrupted create; otherwise adopt it with the resource option import: %q, or remove it with: %s",
			ref.ID(), ref.Command("kubectl", "delete")),
	}
}
