package cascade

import (
	"cmp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

// An Item is what is kept of one listed object.
type Item struct {
	Ref    object.Ref
	UID    string
	Owners []metav1.OwnerReference
	// Managers names the field managers of the object itself, and not those of its status.
	Managers []string
	// Release is the namespace and name of the Helm release that it belongs to, or "".
	Release string
	// Standard is set for what Kubernetes puts in every Namespace, or derives without naming an owner.
	Standard    bool
	Terminating bool
}

// ItemOf reads an object's metadata.
func ItemOf(kind schema.GroupKind, meta metav1.ObjectMeta) Item {
	item := Item{
		Ref: object.Ref{GroupKind: kinds.Canonical(kind), Namespace: meta.Namespace, Name: meta.Name},
		UID: string(meta.UID), Owners: meta.OwnerReferences, Terminating: meta.DeletionTimestamp != nil,
	}
	for _, entry := range meta.ManagedFields {
		if entry.Subresource == "" {
			item.Managers = append(item.Managers, entry.Manager)
		}
	}
	if name := meta.Annotations["meta.helm.sh/release-name"]; name != "" {
		item.Release = meta.Annotations["meta.helm.sh/release-namespace"] + "/" + name
	} else if meta.Labels["owner"] == "helm" && strings.HasPrefix(meta.Name, "sh.helm.release.") {
		item.Release = meta.Namespace + "/" + meta.Labels["name"] // Helm's record of a revision
	}
	switch kind {
	case schema.GroupKind{Kind: "ServiceAccount"}:
		item.Standard = meta.Name == "default"
	case kinds.ConfigMap:
		item.Standard = meta.Name == "kube-root-ca.crt"
	case kinds.Secret: // before Kubernetes 1.24, the default account had a token
		item.Standard = strings.HasPrefix(meta.Name, "default-token-") && meta.Annotations["kubernetes.io/service-account.name"] == "default"
	case schema.GroupKind{Kind: "Endpoints"}:
		item.Standard = slices.Contains(item.Managers, kinds.ControllerManager) || meta.Labels["endpoints.kubernetes.io/managed-by"] != ""
	}
	return item
}

func (i Item) matters() bool { return !i.Standard && !i.Terminating }

// Judge sorts the items of the container that has the given UID. outside holds their owners that are not among them.
func Judge(container string, items, outside []Item, stack Stack) plan.Cascade {
	j := judge{stack: stack, inside: map[string]bool{container: true}, byUID: map[string]Item{}}
	for _, item := range slices.Concat(items, outside) {
		j.byUID[item.UID] = item
	}
	for _, item := range items {
		j.inside[item.UID] = true
	}
	j.byUID[container] = Item{UID: container, Terminating: true}

	var found plan.Cascade
	judged := map[string]bool{} // two API groups may serve one object
	for _, item := range items {
		if !item.matters() || judged[item.UID] {
			continue
		}
		judged[item.UID] = true
		switch standing := stack.standing(item); {
		case standing == kept:
			found.Kept = append(found.Kept, item.Ref)
		case standing == foreign && !j.ownersAccountFor(item, map[string]bool{}):
			found.Foreign = append(found.Foreign, item.Ref)
		}
	}
	for _, refs := range [][]object.Ref{found.Foreign, found.Kept} {
		slices.SortFunc(refs, func(a, b object.Ref) int { return cmp.Compare(a.String(), b.String()) })
	}
	return found
}

type judge struct {
	stack  Stack
	inside map[string]bool
	byUID  map[string]Item
}

// ownersAccountFor reports whether an object need not be named, because each of its owners is being
// deleted, is the stack's own, is named in its place, or is itself accounted for. path guards against a cycle.
func (j judge) ownersAccountFor(item Item, path map[string]bool) bool {
	path[item.UID] = true
	defer delete(path, item.UID)
	for _, reference := range item.Owners {
		owner, known := j.byUID[string(reference.UID)]
		switch {
		case !known || path[owner.UID]:
			return false
		case owner.Terminating, j.stack.standing(owner) != foreign:
		case j.inside[owner.UID] && owner.matters() && len(owner.Owners) == 0:
		case !j.ownersAccountFor(owner, path):
			return false
		}
	}
	return len(item.Owners) > 0
}
