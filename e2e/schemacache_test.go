package e2e

import (
	"path/filepath"
	"testing"

	. "tenon/internal/dev/testbed"
)

// The engine keeps the provider's schema for the whole machine, with no version in it. A typed package must not depend on that copy.
func TestATypedPackageIsMadeThoughTheEngineHasCachedTheSchema(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	home := filepath.Join(p.dir, ".home")
	p.env = append(p.env, "PULUMI_HOME="+home)
	p.pulumi("stack", "select", p.Name)
	p.program(`settings: {type: "kubernetes:core/v1:ConfigMap", options: {version: 4.34.2}}`)
	p.pulumi("preview")
	Omits(t, p.run("head", "-c", "100", filepath.Join(home, "schemas", "kubernetes-4.34.2.json")), "4.34.2")

	crds, err := filepath.Abs("../internal/provider/kubernetes/extension/testdata/gateway.yaml")
	Must(t, err)
	for range 2 { // the second time, the engine has cached what the first has asked for
		schema := p.pulumi("package", "get-schema", "./.tenon/bin/pulumi-resource-kubernetes", "--extension", "name=gw crd-manifest="+crds)
		Mentions(t, schema, "/kubernetes/v4.34.2/schema.json#/types/")
		Omits(t, schema, "<nil>")
	}
}
