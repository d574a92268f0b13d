package cluster

import (
	"context"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"tenon/internal/doc"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
)

// confirmWithdrawn returns the doubt unless discovery confirms that a resource is no longer served in a version.
func (c *Cluster) confirmWithdrawn(ctx context.Context, resource schema.GroupVersionResource, doubt error) error {
	c.Forget(resource.Group)
	served, err := c.resourcesOf(ctx, resource.GroupVersion())
	if err == nil && served == nil {
		_, err = c.groupResources(ctx, resource.Group) // it fails if the version is still listed
	}
	if err == nil && slices.ContainsFunc(served, func(r Resource) bool { return r.plural == resource.Resource }) {
		return doubt
	}
	return err
}

// confirmNoObjects returns an error unless a kind that discovery does not list can have no objects. A server
// that is starting lists custom kinds late, so their CRDs are looked for, if the account may do that.
func (c *Cluster) confirmNoObjects(ctx context.Context, kind schema.GroupKind) error {
	if kinds.BuiltIn(kind.Group) {
		return nil
	}
	_, err := shared(ctx, c, &c.undefined, kind, func(ctx context.Context) (struct{}, error) {
		crd, err := c.definitionOf(ctx, kind)
		if FaultOf(err).Forbidden() {
			return struct{}{}, nil
		} else if err != nil || !IsEstablished(crd) {
			return struct{}{}, err
		}
		text := fmt.Sprintf("the cluster does not serve kind %s, but its CustomResourceDefinition %s exists, and so may the object: ", kind.Kind, object.RefOf(crd).Name)
		if !slices.ContainsFunc(doc.List(crd, "spec", "versions"), func(version any) bool { return doc.Bool(version, "served") }) {
			return struct{}{}, &Error{Other, text + "have it serve a version, or delete it", nil}
		}
		return struct{}{}, &Error{Transient, text + "the API server may be starting, so try again", nil}
	})
	return err
}

// IsEstablished reports whether the server has begun to serve a CRD.
func IsEstablished(crd doc.Object) bool {
	return slices.ContainsFunc(doc.List(crd, "status", "conditions"), func(c any) bool {
		return doc.String(c, "type") == "Established" && doc.String(c, "status") == "True"
	})
}

// definitionOf returns a kind's CRD, or nil. CRDs are large, so it lists their names and reads only the group's.
func (c *Cluster) definitionOf(ctx context.Context, kind schema.GroupKind) (doc.Object, error) {
	crds := Resource{GVK: kinds.CRD.WithVersion("v1"), plural: "customresourcedefinitions", cluster: c}
	var names metav1.PartialObjectMetadataList
	request := c.rest.Get().AbsPath(append(apiPath(crds.GVK.GroupVersion()), crds.plural)...).
		SetHeader("Accept", "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json")
	if err := c.readDocument(ctx, request, &names, func() bool { return strings.HasSuffix(names.Kind, "List") }); err != nil {
		return nil, err
	}
	for _, item := range names.Items {
		if _, group, _ := strings.Cut(item.Name, "."); group != kind.Group {
			continue
		}
		crd, err := crds.Get(ctx, object.Ref{Name: item.Name})
		if err != nil || doc.String(crd, "spec", "names", "kind") == kind.Kind {
			return crd, err
		}
	}
	return nil, nil
}
