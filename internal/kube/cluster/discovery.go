package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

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

	plural  string
	cluster *Cluster
}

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
	group := metav1.APIGroup{Versions: []metav1.GroupVersionForDiscovery{{Version: "v1"}}}
	if kind.Group != "" {
		group = metav1.APIGroup{}
		if err := c.getJSON(ctx, &group, "apis", kind.Group); err != nil {
			return nil, err
		}
	}
	var served []string
	for _, version := range group.Versions {
		r, found, err := c.lookUp(ctx, kind.WithVersion(version.Version))
		if err != nil {
			return nil, err
		}
		if found {
			served = append(served, r.GVK.GroupVersion().String())
		}
	}
	return served, nil
}

// Forget drops what is known about a group, after its CRDs have changed.
func (c *Cluster) Forget(group string) {
	c.resources.Forget(func(gv schema.GroupVersion) bool { return gv.Group == group })
	if !kinds.BuiltIn(group) {
		c.index.Forget(func(struct{}) bool { return true })
	}
}

func (c *Cluster) lookUp(ctx context.Context, gvk schema.GroupVersionKind) (Resource, bool, error) {
	gv := gvk.GroupVersion()
	resources, err := c.resources.Get(gv, func() ([]Resource, error) { return c.discover(ctx, gv) })
	i := slices.IndexFunc(resources, func(r Resource) bool { return r.GVK == gvk })
	if i < 0 {
		return Resource{}, false, err
	}
	return resources[i], true, nil
}

// discover asks about one group version. That is one small request, which no
// other group's size or broken aggregated API can slow down or fail.
func (c *Cluster) discover(ctx context.Context, gv schema.GroupVersion) ([]Resource, error) {
	var list metav1.APIResourceList
	if err := c.getJSON(ctx, &list, apiPath(gv)...); err != nil {
		return nil, err
	}
	has := func(name string) bool {
		return slices.ContainsFunc(list.APIResources, func(r metav1.APIResource) bool { return r.Name == name })
	}
	var resources []Resource
	for _, r := range list.APIResources {
		if !strings.Contains(r.Name, "/") {
			resources = append(resources, Resource{
				GVK: gv.WithKind(r.Kind), Namespaced: r.Namespaced, plural: r.Name, cluster: c,
				HasStatus: has(r.Name + "/status"), HasScale: has(r.Name + "/scale"),
				Standard: r.StorageVersionHash != "" && slices.Contains(r.Verbs, "patch"),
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

// getJSON reads a discovery document. One that does not exist leaves into as it is.
func (c *Cluster) getJSON(ctx context.Context, into any, segments ...string) error {
	for _, segment := range segments {
		if segment == "" || segment == "." || segment == ".." || strings.ContainsAny(segment, "/%") {
			return fmt.Errorf("%q cannot be part of an apiVersion", segment)
		}
	}
	result := c.rest.Get().AbsPath(segments...).Do(ctx)
	if err := result.Error(); apierrors.IsNotFound(err) {
		return nil
	} else if err != nil {
		return c.Classify(err)
	}
	body, _ := result.Raw()
	if err := json.Unmarshal(body, into); err != nil {
		return fmt.Errorf("%s does not answer /%s as a Kubernetes API server would: %w", c.config.Host, path.Join(segments...), err)
	}
	return nil
}
