// Package fieldtest gives tests that have no cluster the schemas of built-in kinds.
package fieldtest

import (
	"encoding/json"
	"sync"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/openapi/openapitest"

	"tenon/internal/kube/field"
)

var apps = sync.OnceValues(func() (field.Shape, error) {
	paths, err := openapitest.NewEmbeddedFileClient().Paths()
	if err != nil {
		return field.Shape{}, err
	}
	data, err := paths["apis/apps/v1"].Schema("application/json")
	if err != nil {
		return field.Shape{}, err
	}
	var models field.Models
	if err := json.Unmarshal(data, &models); err != nil {
		return field.Shape{}, err
	}
	shape, _, err := models.Shape(schema.GroupVersionKind{Group: "apps", Version: "v1", Kind: "Deployment"})
	return shape, err
})

// Deployment returns that kind's shape, from the OpenAPI document that client-go ships for tests.
func Deployment(t testing.TB) field.Shape {
	t.Helper()
	shape, err := apps()
	if err != nil {
		t.Fatal(err)
	}
	return shape
}
