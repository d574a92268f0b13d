package kubernetes_test

import (
	"strings"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

// movedTo gives the resource a type of another package, as an alias does.
func (r *resource) movedTo(pkg string) *resource {
	r.urn = strings.Replace(r.urn, "::kubernetes:", "::"+pkg+":", 1)
	return r
}

func (r *run) addPackage(args ...string) (doc.Object, error) {
	for i := range args {
		args[i] = r.Expand(args[i])
	}
	added, err := r.provider.Parameterize(r.T.Context(), &pulumirpc.ParameterizeRequest{
		Parameters: &pulumirpc.ParameterizeRequest_Args{Args: &pulumirpc.ParameterizeRequest_ParametersArgs{Args: args}},
	})
	if err != nil {
		return nil, err
	}
	schema, err := r.provider.GetSchema(r.T.Context(), &pulumirpc.GetSchemaRequest{SubpackageName: added.GetName(), SubpackageVersion: added.GetVersion()})
	Must(r.T, err)
	return Parse(r.T, schema.GetSchema()), nil
}

func TestTypedPackages(t *testing.T) {
	run := start(t)
	run.crd().up(crd("v1beta1: "+size+", "+parts, "v1: "+size+", "+parts))
	for _, name := range []string{"widgets", "others"} {
		answer, err := run.provider.Parameterize(t.Context(), &pulumirpc.ParameterizeRequest{Parameters: &pulumirpc.ParameterizeRequest_Value{
			Value: &pulumirpc.ParameterizeRequest_ParametersValue{Name: name, Version: "1.2.3", Value: []byte("of a later format")},
		}})
		Must(t, err)
		Equal(t, "the answer", answer.GetName()+" "+answer.GetVersion(), name+" 1.2.3")
	}

	t.Log("a CustomResource and its Patch carry over, with no diff and no write")
	const program, extra = "spec: {size: 1, parts: [{name: a}]}", "spec: {parts: [{name: b}]}"
	widget, patch := run.resource(v1, "Widget", "w"), run.resource(v1, "WidgetPatch", "w")
	widget.up(program)
	patch.up(extra)
	writes := widget.live.Writes()
	widget.movedTo("widgets").settled(program)
	patch.movedTo("others").settled(extra)
	Equal(t, "writes", widget.live.Writes(), writes)

	t.Log("each goes on owning its own fields")
	widget.up("spec: {size: 2, parts: [{name: a}]}")
	Mentions(t, patch.tryPreview("spec: {size: 3}"), "spec.size", widget.manager())
	patch.destroy()
	Equal(t, "spec", widget.live.At("spec"), any(Parse(t, "{size: 2, parts: [{name: a}]}")))

	t.Log("an import, and the hint for a change of version")
	imported := run.resource(v1, "Widget", "w").movedTo("widgets")
	imported.id = run.Name + "/w"
	imported.refresh()
	Equal(t, "imported", doc.Int(imported.state().Object, "spec", "size"), int64(2))
	Mentions(t, run.resource(beta, "Widget", "w").movedTo("widgets").tryUp(program), run.Expand(`{type: "widgets:$NS.example.com/v1:Widget"}`))
	widget.run = configure(run.Space) // this run would spare the object for the create that failed
	widget.destroy()

	t.Log("a List, of a typed package and of crd2pulumi")
	for _, pkg := range []string{"widgets", "kubernetes"} {
		list := run.resource(v1, "WidgetList", "").movedTo(pkg)
		delete(list.identity, "metadata")
		const items = "items: [{metadata: {name: a}, spec: {size: 1}}, {metadata: {name: b}}]"
		list.up(items)
		list.settled(items)
		a, b := run.Object(run.Expand(v1), "Widget", "a"), run.Object(run.Expand(v1), "Widget", "b")
		list.up("items: [{metadata: {name: a}, spec: {size: 2}}]")
		Equal(t, "the first item's size, and the second", []any{a.At("spec size"), b.Exists()}, []any{int64(2), false})
		list.destroy()
		Equal(t, "the first item exists", a.Exists(), false)
	}

	t.Log("a package is generated from the cluster's CRDs")
	for _, selector := range []string{"$NS.example.com", "widgets.$NS.example.com"} {
		schema, err := run.addPackage("name=live", "from-cluster="+selector)
		Must(t, err)
		Equal(t, "resources", len(doc.Map(schema, "resources")), 6)
		Mentions(t, doc.At(schema, "types", run.Expand("live:$NS.example.com/v1beta1:WidgetSpec")), "size", "WidgetSpecParts")
	}
	_, err := run.addPackage("from-cluster=$NS.example.org")
	Mentions(t, err, "has no CRD that matches", run.Expand("$NS.example.org"))
	_, err = run.addPackage("from-cluster=all", "context=absent")
	Mentions(t, err, "absent")
	_, err = run.provider.GetSchema(t.Context(), &pulumirpc.GetSchemaRequest{SubpackageName: "absent"})
	Mentions(t, err, `"absent"`)
}

func TestMappingsAreOnlyForTerraform(t *testing.T) {
	run := start(t)
	for key, want := range map[string][]string{"terraform": {"kubernetes", "helm"}, "other": nil} {
		listed, err := run.provider.GetMappings(t.Context(), &pulumirpc.GetMappingsRequest{Key: key})
		Must(t, err)
		Equal(t, "providers", listed.GetProviders(), want)
	}
	for asked, want := range map[string]string{"terraform ": "kubernetes", "terraform helm": "helm", "terraform aws": "", "other helm": ""} {
		key, provider, _ := strings.Cut(asked, " ")
		mapping, err := run.provider.GetMapping(t.Context(), &pulumirpc.GetMappingRequest{Key: key, Provider: provider})
		Must(t, err)
		Equal(t, asked, []any{mapping.GetProvider(), len(mapping.GetData()) > 0}, []any{want, want != ""})
	}
}
