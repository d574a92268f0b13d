package e2e

import (
	"slices"
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

func TestACustomResourceMovesToANewVersionInPlace(t *testing.T) {
	t.Parallel()
	const v1 = `{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {
		spec: {type: object, properties: {size: {type: integer}, colour: {type: string}}}}}}}`
	const unserved = `{name: v1beta1, served: false, storage: false, schema: {openAPIV3Schema: {type: object, properties: {
		spec: {type: object, properties: {size: {type: integer}}}}}}}`

	for _, stillServed := range []bool{true, false} {
		t.Run(map[bool]string{true: "both are served", false: "v1beta1 is no longer served"}[stillServed], func(t *testing.T) {
			t.Parallel()
			p := fromExample(t, "crd-version-typescript")
			p.pulumi("config", "set", "group", p.Name+".example.com")
			p.pulumi("up")
			old, widget := p.Object("$NS.example.com/v1beta1", "Widget", "widget"), p.Object("$NS.example.com/v1", "Widget", "widget")
			uid := old.UID()
			old.Edit("operator", "metadata: {labels: {seen: through-v1beta1}}")
			p.pulumi("config", "set", "version", "v1")

			if !stillServed {
				// The cluster's administrator takes the CRD over and upgrades it.
				crd := p.Object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "widgets.$NS.example.com")
				crd.Edit("admin", `spec: {versions: [`+unserved+`, `+v1+`]}`)
				Eventually(t, "v1 replaces v1beta1", func() bool { return widget.Exists() && !old.Exists() })
				p.editState(func(export doc.Object) {
					resources := doc.List(export, "deployment", "resources")
					doc.Set(export, slices.DeleteFunc(resources, func(r any) bool { return doc.String(r, "id") == "widgets."+p.Name+".example.com" }),
						"deployment", "resources")
					delete(named(export, "widget"), "dependencies")
				})
				p.write("index.ts", `
					import * as k8s from "@pulumi/kubernetes";
					new k8s.apiextensions.CustomResource("widget", {
					    apiVersion: "$NS.example.com/v1", kind: "Widget", metadata: { name: "widget" }, spec: { size: 3, colour: "green" },
					}, { aliases: [{ type: "kubernetes:$NS.example.com/v1beta1:Widget" }] });`)
				report, _ := p.fails("tenon", "doctor")
				Mentions(t, report, "unserved-version", "move the resource to "+p.Name+".example.com/v1")
				Mentions(t, p.pulumi("refresh"), "no longer served")
				Equal(t, "the refreshed UID", Find(p.stored("widget"), "outputs metadata uid"), uid)
			}

			preview := p.pulumi("preview")
			Mentions(t, preview, "colour", "to update")
			Omits(t, preview, "replace", "delete", "warning")
			p.pulumi("up")
			Equal(t, "UID", widget.UID(), uid)
			Equal(t, "spec", widget.At("spec"), any(Parse(t, "{size: 3, colour: green}")))
			Equal(t, "deletes", slices.Contains(widget.Requests(), "delete"), false)
			p.quiet(widget)
		})
	}
}
