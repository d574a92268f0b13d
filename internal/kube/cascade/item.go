package cascade

import (
	"regexp"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"tenon/internal/doc"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

// An Item is what is kept of one listed object.
type Item struct {
	Ref    object.Ref
	UID    string
	Owners []metav1.OwnerReference
	// Release is the namespace and name of the Helm release that it belongs to, or "". IsRecord is set for Helm's record of one of its revisions.
	Release  string
	IsRecord bool
	// Standard is set for what Kubernetes puts in every Namespace, or derives without naming an owner.
	Standard    bool
	Terminating bool
	// metadata is an object with only that, which says who has written it.
	metadata doc.Object
}

// ItemOf reads an object's metadata.
func ItemOf(kind schema.GroupKind, meta metav1.ObjectMeta) Item {
	item := Item{
		Ref: object.Ref{GroupKind: kinds.Canonical(kind), Namespace: meta.Namespace, Name: meta.Name},
		UID: string(meta.UID), Owners: meta.OwnerReferences, Terminating: meta.DeletionTimestamp != nil,
	}
	delete(meta.Annotations, object.LastAppliedAnnotation) // it is as large as the object
	item.metadata = doc.Object{"apiVersion": kind.WithVersion("v1").GroupVersion().String(), "kind": kind.Kind, "metadata": doc.From(meta)}
	if item.IsRecord = meta.Labels["owner"] == "helm" && strings.HasPrefix(meta.Name, "sh.helm.release."); item.IsRecord {
		item.Release = meta.Namespace + "/" + meta.Labels["name"]
	} else {
		item.Release = plan.ReleaseOf(item.metadata)
	}
	switch kind {
	case schema.GroupKind{Kind: "ServiceAccount"}:
		item.Standard = meta.Name == "default"
	case kinds.ConfigMap:
		item.Standard = meta.Name == "kube-root-ca.crt"
	case kinds.Secret: // before Kubernetes 1.24, the default account had a token
		item.Standard = strings.HasPrefix(meta.Name, "default-token-") && meta.Annotations["kubernetes.io/service-account.name"] == "default"
	case schema.GroupKind{Kind: "Endpoints"}:
		item.Standard = object.HasManager(item.metadata, kinds.ControllerManager) || meta.Labels["endpoints.kubernetes.io/managed-by"] != ""
	}
	return item
}

func (i Item) matters() bool { return !i.Standard && !i.Terminating }

func (i Item) isClaim() bool {
	return i.Ref.GroupKind == kinds.Claim
}

// isKeptData reports whether the object is a claim or a Secret that its chart asks Helm to leave.
func (i Item) isKeptData() bool {
	return (i.isClaim() || i.Ref.GroupKind == kinds.Secret) && plan.HasKeepPolicy(i.metadata)
}

// leftByControllers has, for each kind, the names of the objects that some platform's controllers put into every namespace.
var leftByControllers = map[string]*regexp.Regexp{
	"ConfigMap":                             regexp.MustCompile(`^(istio-ca-(root-cert|crl)|openshift-service-ca\.crt|linkerd-identity-trust-roots)$`),
	"ServiceAccount":                        regexp.MustCompile(`^(builder|deployer|pipeline)$`),
	"Secret":                                regexp.MustCompile(`^(builder|deployer|pipeline|default)-(dockercfg|token)-`),
	"RoleBinding.rbac.authorization.k8s.io": regexp.MustCompile(`^system:(deployers|image-builders|image-pullers)$`),
	"Lease.coordination.k8s.io":             regexp.MustCompile(``),
}

func (i Item) isLeftByController() bool {
	names := leftByControllers[i.Ref.GroupKind.String()]
	return names != nil && names.MatchString(i.Ref.Name)
}
