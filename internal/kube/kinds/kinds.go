// Package kinds holds what Tenon knows about Kubernetes' built-in kinds that the
// server does not publish. The table in table.go has one row for each kind.
package kinds

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"tenon/internal/kube/field"
)

// Facts is one row of the table. A kind with no row, such as a custom one, has the zero Facts.
type Facts struct {
	// ClusterScoped is set if the kind's objects have no namespace.
	ClusterScoped bool
	// OtherGroups lists the API groups that serve, or once served, the same objects.
	OtherGroups []string
	// Immutable lists the fields that no update can change. Editing one replaces the object.
	//
	// It leaves out fields that can change in some cases, most fields of kinds that hold data, and kinds in alpha.
	// Editing one of those fails with the server's error. It includes a Pod's images, an Indexed Job's completions
	// and a suspended Job's template, which the server can update, because programs rely on the new object.
	// Rows for what Kubernetes 1.34 does not serve come from the validation rules of 1.37, and were not tried.
	Immutable []field.Pattern
	// SetOnce lists those of the Immutable fields that an update can give a first value.
	SetOnce []field.Pattern
	// Data names the top-level fields that pods read when they start. Editing one
	// gives an auto-named object a new name, which rolls the pods that use it.
	Data []string
	// HoldsData is set if deleting an object destroys something that making it again does not bring back.
	HoldsData bool
	// Yields lists the fields that a controller is meant to write.
	Yields []Yield
	// Sticky lists the fields that keep their value when an update leaves them out.
	Sticky []Sticky
	// Readiness names the rule that says when an object is ready.
	Readiness Readiness
	// SkipAwaitCoversDelete is set if the skipAwait annotation also skips the wait
	// for a deletion. Programs rely on that for these kinds only.
	SkipAwaitCoversDelete bool
}

// A Sticky field goes back to its Default only if an update says so.
type Sticky struct {
	Path    field.Pattern
	Default any
}

// A Yield describes fields that are left to a controller once it has written them.
type Yield struct {
	Paths []field.Pattern
	// Manager, if set, is the only field manager that counts. Anyone can choose a
	// manager's name, so the table asks for one only where it is Kubernetes' own or a platform's.
	Manager string
	// Subresource, if set, is the subresource that the write must have gone through.
	Subresource string
	// Value, if set, is the only value that is accepted.
	Value string
	// Adds is set if the controller adds entries to a value that has only one owner, and adds them again if they go.
	// It keeps the field only while that holds all that is declared.
	Adds bool
}

// Readiness names a rule of package ready.
type Readiness int

// The readiness rules. An object of a kind with ReadyAtOnce is ready as soon as it exists.
const (
	ReadyAtOnce Readiness = iota
	ClaimBound
	CRDEstablished
	DaemonSetRolledOut
	DeploymentRolledOut
	IngressHasAddress
	JobComplete
	NamespaceActive
	PodReady
	QuotaEnforced
	ReplicasAvailable
	ServiceHasEndpoints
	StatefulSetRolledOut
	TokenIssued
	VolumeAvailable
)

// The kinds that other packages refer to by name.
var (
	Claim     = schema.GroupKind{Kind: "PersistentVolumeClaim"}
	ConfigMap = schema.GroupKind{Kind: "ConfigMap"}
	CRD       = schema.GroupKind{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition"}
	Ingress   = schema.GroupKind{Group: "networking.k8s.io", Kind: "Ingress"}
	Job       = schema.GroupKind{Group: "batch", Kind: "Job"}
	Namespace = schema.GroupKind{Kind: "Namespace"}
	Pod       = schema.GroupKind{Kind: "Pod"}
	Quota     = schema.GroupKind{Kind: "ResourceQuota"}
	Secret    = schema.GroupKind{Kind: "Secret"}
	Service   = schema.GroupKind{Kind: "Service"}

	ServiceAccount = schema.GroupKind{Kind: "ServiceAccount"}
	StatefulSet    = schema.GroupKind{Group: "apps", Kind: "StatefulSet"}
)

// RBAC is the API group of roles and their bindings.
const RBAC = "rbac.authorization.k8s.io"

// ControllerManager is the field manager of Kubernetes' own controllers.
const ControllerManager = "kube-controller-manager"

// Of returns a kind's row.
func Of(kind schema.GroupKind) Facts {
	kind = Canonical(kind)
	return table[kind.Group][kind.Kind]
}

// YieldsOf returns the kind's own Yields, and those that hold for every kind.
func YieldsOf(kind schema.GroupKind) []Yield { return append(slices.Clip(Of(kind).Yields), scaling) }

// BuiltIn reports whether the API group is Kubernetes' own, so that no CRD can add to it.
func BuiltIn(group string) bool {
	_, listed := table[group]
	return listed
}

// canonical leads from each of a kind's OtherGroups to the group of its row.
var canonical = func() map[schema.GroupKind]string {
	groups := map[schema.GroupKind]string{}
	for group, rows := range table {
		for kind, facts := range rows {
			for _, other := range facts.OtherGroups {
				groups[schema.GroupKind{Group: other, Kind: kind}] = group
			}
		}
	}
	return groups
}()

// Canonical returns the one name of a kind that is served under several groups.
func Canonical(kind schema.GroupKind) schema.GroupKind {
	if group, moved := canonical[kind]; moved {
		kind.Group = group
	}
	return kind
}

// Groups returns each group that has served a kind, today's first.
func Groups(kind schema.GroupKind) []string {
	return append([]string{Canonical(kind).Group}, Of(kind).OtherGroups...)
}
