package cluster

import (
	"context"
	"encoding/json"
	"fmt"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
)

// shapeFromV2 is Shape for a server with no OpenAPI v3, as before Kubernetes 1.24.
func (r Resource) shapeFromV2(ctx context.Context) (field.Shape, error) {
	c := r.cluster
	models, err := shared(ctx, c, &c.models, "v2", c.loadV2)
	if err != nil {
		return field.Shape{}, err
	}
	declared, err := r.schemaInCRD(ctx)
	if err == nil && declared != nil {
		models, err = models.WithCRD(r.GVK, declared)
	}
	if err != nil {
		return field.Shape{}, fmt.Errorf("reading the CRD of %s: %w", r.GVK.Kind, err)
	}
	shape, _, err := models.Shape(r.GVK)
	return shape, err
}

// loadV2 downloads the one document that describes every kind. It has no hash under which to cache it.
func (c *Cluster) loadV2(ctx context.Context) (field.Models, error) {
	var document struct {
		Definitions map[string]json.RawMessage `json:"definitions"`
	}
	request := c.rest.Get().AbsPath("openapi", "v2").SetHeader("Accept", "application/json")
	if err := c.readDocument(ctx, request, &document, func() bool { return len(document.Definitions) > 0 }); FaultOf(err) == NotFound {
		return field.Models{}, c.foreign(c.pathPrefix+"/openapi/v3 or /openapi/v2", "HTTP 404")
	} else if err != nil {
		return field.Models{}, err
	}
	return field.ModelsFromV2(document.Definitions)
}

// schemaInCRD returns nil if the kind has no CRD, or the account may not read it. Version 2 has no defaults, so
// the program must then give every key of a custom resource's list items, even one that has a default.
func (r Resource) schemaInCRD(ctx context.Context) (doc.Object, error) {
	if kinds.BuiltIn(r.GVK.Group) {
		return nil, nil
	}
	_, crd, err := r.cluster.Find(ctx, kinds.CRD.WithVersion("v1"), object.Ref{Name: r.plural + "." + r.GVK.Group})
	if FaultOf(err).Forbidden() {
		return nil, nil
	}
	for _, version := range doc.List(crd, "spec", "versions") {
		if doc.String(version, "name") == r.GVK.Version {
			return doc.Map(version, "schema", "openAPIV3Schema"), nil
		}
	}
	return nil, err
}
