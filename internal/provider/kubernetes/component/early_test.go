package component

import (
	"slices"
	"strings"
	"testing"

	"tenon/internal/doc"
	"tenon/internal/provider/wire"
)

func TestMarkEarly(t *testing.T) {
	child := func(name, apiVersion, kind string, size int, needs ...int) wire.Child {
		obj := doc.Object{"apiVersion": apiVersion, "kind": kind, "spec": strings.Repeat("x", size)}
		return wire.Child{Name: name, Inputs: wire.Document{Object: obj}, Needs: needs}
	}
	for size, want := range map[int][]string{largeCRD / 2: nil, largeCRD: {"small CRD", "of the small CRD", "free"}} {
		children := []wire.Child{
			child("after a late one", "v1", "Secret", 0, 4),
			child("large CRD", "apiextensions.k8s.io/v1", "CustomResourceDefinition", size),
			child("small CRD", "apiextensions.k8s.io/v1", "CustomResourceDefinition", 0),
			child("of the small CRD", "example.com/v1", "Small", 0, 2),
			child("of the large CRD", "example.com/v1", "Large", 0, 1),
			child("operator", "apps/v1", "Deployment", 0),
			child("free", "v1", "ConfigMap", largeCRD),
			{Name: "hooks", Helper: true},
			child("after the hooks", "v1", "ConfigMap", 0, 7),
		}
		markEarly(children)
		var early []string
		for _, c := range children {
			if c.Early {
				early = append(early, c.Name)
			}
		}
		if !slices.Equal(early, want) {
			t.Errorf("with a CRD of %d bytes, %q are early, want %q", size, early, want)
		}
	}
}
