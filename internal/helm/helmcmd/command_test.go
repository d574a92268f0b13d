package helmcmd

import (
	"context"
	"fmt"
	"os"
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
)

// TestMain has the test's binary answer Kustomize, as the provider's does.
func TestMain(m *testing.M) {
	if !IsCommand(os.Args[1:]) {
		os.Exit(m.Run())
	} else if err := Command(context.Background(), os.Args[1:], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func TestAKustomizationsNamespaceAppliesToItsCharts(t *testing.T) {
	folder := Space{T: t}.Folder(Files{
		"kustomization.yaml":          "{namespace: shop, resources: [base]}",
		"base/kustomization.yaml":     "helmCharts: [{name: web, releaseName: web}]",
		"base/charts/web/Chart.yaml":  "{apiVersion: v2, name: web, version: 1.0.0}",
		"base/charts/web/values.yaml": "{}",
		"base/charts/web/templates/all.yaml": `
			{apiVersion: v1, kind: ServiceAccount, metadata: {name: bare}}
			---
			{apiVersion: v1, kind: ConfigMap, metadata: {name: placed, namespace: {{ .Release.Namespace }}, annotations: {a: b}}, data: {version: "1.10"}}
			---
			{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: wide}}`,
	})
	var moved []string
	documents, err := manifest.Kustomization{Target: folder, HelmCommand: os.Args[0], OnMove: func(obj doc.Object, renderedIn string) error {
		moved = append(moved, object.RefOf(obj).Name+" from "+renderedIn)
		return nil
	}}.Build()
	Must(t, err)
	var objects []any
	for _, d := range documents {
		objects = append(objects, d.Object)
	}
	Equal(t, "objects", objects, ParseAll(t, Dedent(`
		{apiVersion: v1, kind: ServiceAccount, metadata: {name: bare, namespace: shop}}
		---
		{apiVersion: v1, kind: ConfigMap, metadata: {name: placed, namespace: shop, annotations: {a: b}}, data: {version: "1.10"}}
		---
		{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: wide}}`)))
	Equal(t, "moved", moved, []string{"bare from "})
}
