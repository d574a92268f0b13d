package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"

	"tenon/internal/kube/kinds"
)

// A Resource is one kind as the cluster serves it in one version.
type Resource struct {
	GVK                 schema.GroupVersionKind
	Namespaced          bool
	HasStatus, HasScale bool
	// Standard is set if the kind is kept in the API server's ordinary storage,
	// whose behaviour under apply is known. An aggregated API's may be anything.
	Standard bool
	// Listable is unset for a kind that is only a request, such as a TokenReview.
	Listable bool

	plural  string
	cluster *Cluster
}

// Plural is the kind's name in a request's path, and in a role's rules.
func (r Resource) Plural() string { return r.plural }

// Resource finds a kind in exactly the given version. A miss is checked against
// the server once more, since a CRD may just have arrived.
func (c *Cluster) Resource(ctx context.Context, gvk schema.GroupVersionKind) (Resource, error) {
	r, found, err := c.lookUp(ctx, gvk)
	if err == nil && !found {
		c.Forget(gvk.Group)
		r, found, err = c.lookUp(ctx, gvk)
	}
	if err != nil || found {
		return r, err
	}
	served, err := c.ServedVersions(ctx, gvk.GroupKind())
	if err != nil {
		return r, err
	}
	missing := &NotServedError{GVK: gvk, ServedAs: served}
	return r, &Error{NotServed, missing.Error(), missing}
}

// AnyVersion finds a kind in the given version or, if that is not served, in one that is.
func (c *Cluster) AnyVersion(ctx context.Context, gvk schema.GroupVersionKind) (Resource, error) {
	r, err := c.Resource(ctx, gvk)
	if missing, ok := errors.AsType[*NotServedError](err); ok && len(missing.ServedAs) > 0 {
		return c.Resource(ctx, schema.FromAPIVersionAndKind(missing.ServedAs[0], gvk.Kind))
	}
	return r, err
}

// ServedVersions lists the API versions that serve a kind, the preferred one first.
func (c *Cluster) ServedVersions(ctx context.Context, kind schema.GroupKind) ([]string, error) {
	kind = kinds.Canonical(kind)
	resources, err := c.groupResources(ctx, kind.Group)
	var served []string
	for _, r := range resources {
		if r.GVK.Kind == kind.Kind {
			served = append(served, r.GVK.GroupVersion().String())
		}
	}
	return served, err
}

// groupResources returns a group's kinds in every version. What it lacks is proven
// not to be served, since it rests on documents that the server sent, and on no 404.
func (c *Cluster) groupResources(ctx context.Context, group string) ([]Resource, error) {
	return read(ctx, func(ctx context.Context) (all []Resource, err error) {
		versions, err := c.versionsOf(ctx, group)
		if err != nil {
			return nil, err
		}
		for _, version := range versions {
			resources, err := c.resourcesOf(ctx, schema.GroupVersion{Group: group, Version: version})
			if err != nil {
				return nil, err
			} else if resources == nil { // the two documents also disagree for a moment when a CRD comes or goes
				c.Forget(group)
				return nil, c.foreign(path.Join("/", c.pathPrefix, "apis", group, version), "HTTP 404, though /apis lists that version")
			}
			all = append(all, resources...)
		}
		return all, nil
	})
}

// versionsOf reads a group's versions from the list of all groups.
func (c *Cluster) versionsOf(ctx context.Context, group string) ([]string, error) {
	if group == "" {
		return []string{"v1"}, nil
	}
	var list metav1.APIGroupList
	err := c.readDocument(ctx, c.rest.Get().AbsPath("apis"), &list, func() bool { return list.Kind == "APIGroupList" && len(list.Groups) > 0 })
	var versions []string
	for _, listed := range list.Groups {
		for _, version := range listed.Versions {
			if listed.Name == group {
				versions = append(versions, version.Version)
			}
		}
	}
	return versions, err
}

// Forget drops what is known about a group, after its CRDs have changed.
func (c *Cluster) Forget(group string) {
	c.resources.Forget(func(gv schema.GroupVersion) bool { return gv.Group == group })
	if !kinds.BuiltIn(group) {
		c.index.Forget(func(struct{}) bool { return true })
	}
}

func (c *Cluster) lookUp(ctx context.Context, gvk schema.GroupVersionKind) (Resource, bool, error) {
	resources, err := c.resourcesOf(ctx, gvk.GroupVersion())
	i := slices.IndexFunc(resources, func(r Resource) bool { return r.GVK == gvk })
	if i < 0 {
		return Resource{}, false, err
	}
	return resources[i], true, nil
}

// resourcesOf returns nil if the request for the group version met a 404, which alone proves nothing.
func (c *Cluster) resourcesOf(ctx context.Context, gv schema.GroupVersion) ([]Resource, error) {
	return shared(ctx, c, &c.resources, gv, func(ctx context.Context) ([]Resource, error) { return c.discover(ctx, gv) })
}

// discover asks about one group version. That is one small request, which no
// other group's size or broken aggregated API can slow down or fail.
func (c *Cluster) discover(ctx context.Context, gv schema.GroupVersion) ([]Resource, error) {
	for _, segment := range apiPath(gv) {
		if segment == "" || segment == "." || segment == ".." || strings.ContainsAny(segment, "/%") {
			return nil, fmt.Errorf("%q cannot be part of an apiVersion", segment)
		}
	}
	var list metav1.APIResourceList
	err := c.readDocument(ctx, c.rest.Get().AbsPath(apiPath(gv)...), &list, func() bool {
		// An aggregated API may leave out the kind, or serve nothing.
		return list.GroupVersion == gv.String() && !kinds.BuiltIn(gv.Group) || list.Kind == "APIResourceList" && len(list.APIResources) > 0
	})
	if FaultOf(err) == NotFound {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	has := func(name string) bool {
		return slices.ContainsFunc(list.APIResources, func(r metav1.APIResource) bool { return r.Name == name })
	}
	resources := []Resource{}
	for _, r := range list.APIResources {
		if !strings.Contains(r.Name, "/") {
			resources = append(resources, Resource{
				GVK: gv.WithKind(r.Kind), Namespaced: r.Namespaced, plural: r.Name, cluster: c,
				HasStatus: has(r.Name + "/status"), HasScale: has(r.Name + "/scale"),
				Standard: r.StorageVersionHash != "" && slices.Contains(r.Verbs, "patch"),
				Listable: slices.Contains(r.Verbs, "list"),
			})
		}
	}
	return resources, nil
}

func apiPath(gv schema.GroupVersion) []string {
	if gv.Group == "" {
		return []string{"api", gv.Version}
	}
	return []string{"apis", gv.Group, gv.Version}
}

type discoveryKey struct{}

// isDiscovery reports whether a request is one of readDocument's.
func isDiscovery(ctx context.Context) bool { return ctx.Value(discoveryKey{}) != nil }

// readDocument reads JSON that describes the cluster. valid says whether what it got is such a document.
func (c *Cluster) readDocument(ctx context.Context, request *rest.Request, into any, valid func() bool) error {
	result := request.Do(context.WithValue(ctx, discoveryKey{}, true))
	if err := result.Error(); err != nil {
		return c.Classify(err)
	}
	if body, _ := result.Raw(); json.Unmarshal(body, into) != nil || !valid() {
		return c.foreign(request.URL().Path, "some other document")
	}
	return nil
}
