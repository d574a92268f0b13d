package run

import (
	"context"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/ready"
	"tenon/internal/kube/resize"
)

// NoteScope records, if the object is a CRD, whether the kind that it defines lives in namespaces.
func (r *Run) NoteScope(obj doc.Object) {
	if kind, isCRD := object.DefinedKind(obj); isCRD && doc.String(obj, "spec", "scope") != "" {
		r.Record.CRDScopes.Put(kind, doc.String(obj, "spec", "scope") == "Namespaced")
	}
}

// NoteWrite records a CRD that this run writes, or would, and forgets what the cluster said of its group.
// It also records a StorageClass that can expand its volumes.
func (r *Run) NoteWrite(declared doc.Object) {
	if resize.AllowsExpansion(declared) {
		r.Record.ExpandingClasses.Add(object.RefOf(declared).Name)
	}
	if kind, isCRD := object.DefinedKind(declared); isCRD {
		r.Record.CRDWrites.Add(kind)
		if r.Cluster != nil {
			r.Cluster.Forget(kind.Group)
		}
	}
}

// ScopeOf tells whether an object's kind lives in namespaces, asking the cluster only as a last resort.
func (r *Run) ScopeOf(ctx context.Context, obj doc.Object) (namespaced bool, err error) {
	kind := object.RefOf(obj).GroupKind
	if kinds.BuiltIn(kind.Group) {
		return !kinds.Of(kind).ClusterScoped, nil
	}
	if namespaced, seen := r.Record.CRDScopes.Get(kind); seen {
		return namespaced, nil
	}
	if r.Cluster == nil {
		return false, r.NoCluster
	}
	served, err := r.Cluster.AnyVersion(ctx, object.GVK(obj))
	if err != nil && r.Settings.RenderTo != "" { // rendering uses a cluster if it can, but needs none
		err = cluster.NotConfigured(err)
	}
	return served.Namespaced, err
}

// Waits reports whether a write of an object is followed by a wait.
func (r *Run) Waits(declared doc.Object) bool {
	kind := object.RefOf(declared).GroupKind
	hasRule := ready.HasRule(kind) && (kind != kinds.Secret || declared["type"] == "kubernetes.io/service-account-token")
	return hasRule || r.Settings.AwaitAll || object.Annotation(declared, plan.WaitForAnnotation) != ""
}

// KindOf asks the cluster about an object's kind. One whose CRD is still to come has no schema.
func (r *Run) KindOf(ctx context.Context, obj doc.Object) (plan.Kind, error) {
	if r.Cluster == nil {
		return plan.Kind{}, r.NoCluster
	}
	r.Cluster.PrefetchShape(object.GVK(obj))
	served, err := r.Cluster.AnyVersion(ctx, object.GVK(obj))
	if cluster.FaultOf(err) == cluster.NotServed {
		return plan.Kind{}, nil
	} else if err != nil {
		return plan.Kind{}, err
	}
	return served.Kind(ctx)
}
