// Package fieldtest serves tests that have no cluster. It has the schemas of some built-in kinds, a
// model of the API server for one object, and resources that carry their plans out on that model.
package fieldtest

import (
	"encoding/json"
	"fmt"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/client-go/openapi/openapitest"
	"k8s.io/kube-openapi/pkg/spec3"
	"sigs.k8s.io/yaml"

	"tenon/internal/dev/testbed"
	"tenon/internal/kube/field"
	"tenon/internal/kube/plan"
	"tenon/internal/memo"
)

// A Kind is one OpenAPI schema, as Tenon reads it and as the API server's own code does.
type Kind struct {
	plan.Kind
	GVK       schema.GroupVersionKind
	converter managedfields.TypeConverter
}

// A document is the OpenAPI document of one group version.
type document struct {
	models    field.Models
	converter managedfields.TypeConverter
}

func parseDocument(data []byte) (d document, err error) {
	var only struct {
		Components spec3.Components `json:"components"`
	}
	if err := json.Unmarshal(data, &only); err != nil {
		return d, err
	}
	if d.converter, err = managedfields.NewTypeConverter(only.Components.Schemas, false); err != nil {
		return d, err
	}
	return d, json.Unmarshal(data, &d.models)
}

func (d document) kind(gvk schema.GroupVersionKind) (Kind, error) {
	shape, found, err := d.models.Shape(gvk)
	if err == nil && !found {
		err = fmt.Errorf("there is no schema for %s", gvk)
	}
	return Kind{Kind: plan.Kind{Shape: shape}, GVK: gvk, converter: d.converter}, err
}

var (
	documents memo.Memo[schema.GroupVersion, document]
	builtIn   memo.Memo[schema.GroupVersionKind, Kind]
)

// BuiltIn returns a kind of v1, apps/v1 or batch/v1, from the OpenAPI documents that client-go ships for tests.
func BuiltIn(t testing.TB, apiVersion, name string) Kind {
	t.Helper()
	gvk := schema.FromAPIVersionAndKind(apiVersion, name)
	kind, err := builtIn.Get(gvk, func() (Kind, error) {
		d, err := documents.Get(gvk.GroupVersion(), func() (document, error) { return embedded(gvk.GroupVersion()) })
		if err != nil {
			return Kind{}, err
		}
		return d.kind(gvk)
	})
	testbed.Must(t, err)
	kind.HasScale = name == "Deployment" || name == "StatefulSet" || name == "ReplicaSet"
	kind.HasStatus = name != "ConfigMap" && name != "Secret"
	return kind
}

func embedded(gv schema.GroupVersion) (document, error) {
	paths, err := openapitest.NewEmbeddedFileClient().Paths()
	if err != nil {
		return document{}, err
	}
	path := "apis/" + gv.String()
	if gv.Group == "" {
		path = "api/v1"
	}
	if paths[path] == nil {
		return document{}, fmt.Errorf("client-go has no document for %s", gv)
	}
	data, err := paths[path].Schema("application/json")
	if err != nil {
		return document{}, err
	}
	return parseDocument(data)
}

// Custom returns any other kind. properties is the YAML of the OpenAPI schemas of its top-level fields.
// The kind is also served in the other versions given, with the same schema.
func Custom(t testing.TB, apiVersion, name, properties string, otherVersions ...string) Kind {
	t.Helper()
	gvk := schema.FromAPIVersionAndKind(apiVersion, name)
	served := ""
	for _, version := range append(otherVersions, gvk.Version) {
		served += fmt.Sprintf("{group: %q, version: %s, kind: %s}, ", gvk.Group, version, name)
	}
	data, err := yaml.YAMLToJSON([]byte(testbed.Dedent(`components: {schemas: {Custom: {type: object, x-kubernetes-group-version-kind: [` + served + `],
		properties: {apiVersion: {type: string}, kind: {type: string}, metadata: {type: object, x-kubernetes-preserve-unknown-fields: true}, ` + properties + `}}}}`)))
	testbed.Must(t, err)
	d, err := parseDocument(data)
	testbed.Must(t, err)
	kind, err := d.kind(gvk)
	testbed.Must(t, err)
	return kind
}

// Deployment returns that kind's shape.
func Deployment(t testing.TB) field.Shape {
	t.Helper()
	return BuiltIn(t, "apps/v1", "Deployment").Shape
}
