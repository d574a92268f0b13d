package object

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"tenon/internal/doc"
)

// Kinds that more than one package treats specially.
var (
	ConfigMap = schema.GroupKind{Kind: "ConfigMap"}
	Secret    = schema.GroupKind{Kind: "Secret"}
	Pod       = schema.GroupKind{Kind: "Pod"}
	Ingress   = schema.GroupKind{Group: "networking.k8s.io", Kind: "Ingress"}
	Job       = schema.GroupKind{Group: "batch", Kind: "Job"}
	CRD       = schema.GroupKind{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition"}
)

// moved lists the kinds that are one set of objects served under two groups.
var moved = map[string]string{
	"DaemonSet.extensions":         "apps",
	"Deployment.extensions":        "apps",
	"ReplicaSet.extensions":        "apps",
	"Ingress.extensions":           "networking.k8s.io",
	"NetworkPolicy.extensions":     "networking.k8s.io",
	"PodSecurityPolicy.extensions": "policy",
	"Event.events.k8s.io":          "",
}

// Canonical returns the one name of a kind that is served under several groups.
func Canonical(kind schema.GroupKind) schema.GroupKind {
	if group, ok := moved[kind.String()]; ok {
		kind.Group = group
	}
	return kind
}

// Groups returns each group that has served a kind.
func Groups(kind schema.GroupKind) []string {
	kind = Canonical(kind)
	groups := []string{kind.Group}
	for old, group := range moved {
		if old := schema.ParseGroupKind(old); old.Kind == kind.Kind && group == kind.Group {
			groups = append(groups, old.Group)
		}
	}
	return groups
}

// builtIn lists Kubernetes' own groups, each with its cluster-scoped kinds.
var builtIn = map[string][]string{
	"": {"ComponentStatus", "Namespace", "Node", "PersistentVolume"},
	"admissionregistration.k8s.io": {
		"MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding", "MutatingWebhookConfiguration",
		"ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding", "ValidatingWebhookConfiguration",
	},
	"apiextensions.k8s.io":         {"CustomResourceDefinition"},
	"apiregistration.k8s.io":       {"APIService"},
	"apps":                         nil,
	"autoscaling":                  nil,
	"batch":                        nil,
	"certificates.k8s.io":          {"CertificateSigningRequest", "ClusterTrustBundle"},
	"coordination.k8s.io":          nil,
	"discovery.k8s.io":             nil,
	"events.k8s.io":                nil,
	"extensions":                   {"PodSecurityPolicy"},
	"flowcontrol.apiserver.k8s.io": {"FlowSchema", "PriorityLevelConfiguration"},
	"networking.k8s.io":            {"IPAddress", "IngressClass", "ServiceCIDR"},
	"node.k8s.io":                  {"RuntimeClass"},
	"policy":                       {"PodSecurityPolicy"},
	"rbac.authorization.k8s.io":    {"ClusterRole", "ClusterRoleBinding"},
	"resource.k8s.io":              {"DeviceClass", "DeviceTaintRule", "ResourcePoolStatusRequest", "ResourceSlice"},
	"scheduling.k8s.io":            {"PriorityClass"},
	"storage.k8s.io":               {"CSIDriver", "CSINode", "StorageClass", "VolumeAttachment", "VolumeAttributesClass"},
	"storagemigration.k8s.io":      {"StorageVersionMigration"},
}

// BuiltIn reports whether the group is Kubernetes' own, so that no CRD can add to it.
func BuiltIn(group string) bool {
	_, ok := builtIn[group]
	return ok
}

// ClusterScoped reports whether a kind is built in and has no namespace.
func ClusterScoped(kind schema.GroupKind) bool {
	return slices.Contains(builtIn[kind.Group], kind.Kind)
}

// DefinedKind returns the kind that a document defines, and whether it is a CRD at all.
func DefinedKind(obj doc.Object) (schema.GroupKind, bool) {
	kind := schema.GroupKind{Group: doc.String(obj, "spec", "group"), Kind: doc.String(obj, "spec", "names", "kind")}
	return kind, RefOf(obj).GroupKind == CRD
}
