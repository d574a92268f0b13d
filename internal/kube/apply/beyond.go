package apply

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/successor"
)

// This file has what a dry run cannot tell about a replacement: it stores nothing, allocates no address, and runs while the old object is there.

// lookBeyond completes a trial that the server has admitted, or has refused only for a quota.
func (j Job) lookBeyond(ctx context.Context, t Trial, next, old doc.Object) Trial {
	if successor.IsTooLarge(next, old) {
		return Trial{Admission: cluster.ContentRefused, Answer: errors.New("it is too large: etcd holds no object of more than 1.5 MiB")}
	}
	if port := successor.UnusualNodePort(next, old); port != 0 {
		return Trial{Admission: cluster.Undecided, Answer: fmt.Errorf("node port %d is outside the usual range of 30000 to 32767, and a dry run does not check the range", port)}
	}
	for _, check := range []func(context.Context, doc.Object, doc.Object) (string, error){j.addressTaken, j.accountNeeds} {
		if obstacle, err := check(ctx, next, old); err != nil && !cluster.FaultOf(err).Passing() {
			return Trial{Admission: cluster.Undecided, Answer: err}
		} else if err != nil {
			return Trial{Admission: cluster.Obstructed, Answer: err}
		} else if obstacle != "" {
			return Trial{Admission: cluster.Obstructed, Answer: errors.New(obstacle)}
		}
	}
	if t.Admission == cluster.OverQuota {
		_, quotas, _ := j.list(cluster.Repeating(ctx), kinds.Quota, object.RefOf(old).Namespace) // unknown quotas count as full
		t.Works = successor.FitsInPlaceOf(next, old, quotas)
	}
	return t
}

// addressTaken says so if a Service asks for an address that another has.
func (j Job) addressTaken(ctx context.Context, next, old doc.Object) (string, error) {
	wanted := slices.DeleteFunc(addresses(next), func(ip any) bool { return slices.Contains(addresses(old), ip) })
	if object.RefOf(next).GroupKind != kinds.Service || len(wanted) == 0 {
		return "", nil
	}
	_, services, err := j.list(ctx, kinds.Service, "")
	if err != nil {
		return "", fmt.Errorf("looking for a Service that has the address %v: %w", wanted[0], err)
	}
	for _, other := range services {
		if i := slices.IndexFunc(wanted, func(ip any) bool { return slices.Contains(addresses(other), ip) }); i >= 0 {
			return fmt.Sprintf("spec.clusterIP: %s has the address %v", object.RefOf(other), wanted[i]), nil
		}
	}
	return "", nil
}

func addresses(service doc.Object) []any {
	all := append([]any{doc.String(service, "spec", "clusterIP")}, doc.List(service, "spec", "clusterIPs")...)
	return slices.DeleteFunc(all, func(ip any) bool { return doc.String(ip) == "" || ip == "None" })
}

// accountNeeds says so if our own account could not create the successor without the old object.
func (j Job) accountNeeds(ctx context.Context, next, old doc.Object) (string, error) {
	if !successor.MayGrantAccess(object.RefOf(old)) {
		return "", nil
	}
	r, err := j.Cluster.Resource(ctx, object.GVK(next))
	if err != nil {
		return "", err
	}
	var access successor.Access
	ask := func(into *doc.Object, kind schema.GroupVersionKind, spec doc.Object) {
		if err == nil {
			*into, err = j.review(ctx, kind, spec)
		}
	}
	may := func(into *doc.Object, verb, resource, name string) {
		ask(into, accessReview, doc.Object{"resourceAttributes": doc.Object{
			"verb": verb, "group": r.GVK.Group, "resource": resource, "name": name, "namespace": object.RefOf(old).Namespace,
		}})
	}
	ask(&access.Who, selfReview, nil)
	may(&access.Create, "create", r.Plural(), "")
	if role := doc.Map(next, "roleRef"); role != nil {
		may(&access.Bind, "bind", map[any]string{"Role": "roles", "ClusterRole": "clusterroles"}[doc.String(role, "kind")], doc.String(role, "name"))
	}
	if err != nil || !access.DependsOn(old) {
		return "", err
	}
	return "the account that runs Pulumi depends on this object, and without it may not be able to create the new one. Run this change with another account", nil
}

var (
	selfReview   = schema.GroupVersionKind{Group: "authentication.k8s.io", Version: "v1", Kind: "SelfSubjectReview"}
	accessReview = schema.GroupVersionKind{Group: "authorization.k8s.io", Version: "v1", Kind: "SelfSubjectAccessReview"}
)

// review asks the server about our own account, and returns the answer's status. That is nil if the server is too old for the question.
func (j Job) review(ctx context.Context, kind schema.GroupVersionKind, spec doc.Object) (doc.Object, error) {
	r, err := j.Cluster.Resource(ctx, kind)
	if cluster.FaultOf(err) == cluster.NotServed {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	question := doc.Object{"apiVersion": kind.GroupVersion().String(), "kind": kind.Kind}
	if spec != nil {
		question["spec"] = spec
	}
	answer, err := r.Create(ctx, question, cluster.Write{DryRun: true})
	return doc.Map(answer, "status"), err
}

// list returns the objects of a core kind in a namespace, or anywhere if that is "".
func (j Job) list(ctx context.Context, kind schema.GroupKind, namespace string) (r cluster.Resource, objects []doc.Object, err error) {
	if r, err = j.Cluster.Resource(ctx, kind.WithVersion("v1")); err == nil {
		objects, err = r.List(ctx, namespace, "")
	}
	return r, objects, err
}
