package kubernetes_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/kube/packing"
	"tenon/internal/kube/state"
)

// largeCRD is a CRD's program whose schema has the given fields, and is large enough to be packed. The server drops its false.
func largeCRD(fields string) string {
	return crd("v1: note: {type: string, nullable: false, description: " + strings.Repeat("x", 9000) + "}, " + fields)
}

const schemaPath = "spec.versions[0].schema.openAPIV3Schema"

// chartCRD declares a CRD as a Chart's child.
func (r *run) chartCRD() *resource {
	res := r.crd()
	res.urn = strings.Replace(res.urn, "::kubernetes:", "::kubernetes:helm.sh/v4:Chart$kubernetes:", 1)
	return res
}

// wantPacked checks which of the inputs and the outputs are packed, and that the format says so.
func (r *resource) wantPacked(inputs, outputs bool) {
	r.T.Helper()
	Equal(r.T, "the inputs are packed, the outputs are, the format is 2, the official provider is stopped", []bool{
		!strings.Contains(r.inputs.String(), "xxxxxxxxxx"), !strings.Contains(r.outputs.String(), "xxxxxxxxxx"), doc.Int(r.state().Object, "__tenon", "format") == 2,
		doc.String(r.state().Object, "__inputs") != "",
	}, []bool{inputs, outputs, outputs || state.HasPackedOwners(r.state().Object), outputs})
}

func (r *resource) liveFields() []string {
	schema := doc.At(doc.List(r.live.Get(), "spec", "versions")[0], "schema", "openAPIV3Schema")
	return slices.Sorted(maps.Keys(doc.Map(schema, "properties", "spec", "properties")))
}

func TestAPackedCRDLivesLikeAnother(t *testing.T) {
	r, first, second := start(t).chartCRD(), largeCRD(size), largeCRD("colour: {type: string}")
	r.up(first)
	r.wantPacked(true, true)
	r.settled(first)
	r.wantPacked(true, true)

	r.wantDiff(second, "UPDATE spec.versions")
	Mentions(t, r.logged(), "the schema of version v1 loses spec.size", "gains spec.colour")
	r.up(second)
	Equal(t, "fields", r.liveFields(), []string{"colour", "note"})
	Omits(t, r.logged(), "has changed since")
	r.wantPacked(true, true)

	t.Log("drift is stored whole, and undone")
	r.live.Edit("kubectl-edit", crd("v1: other: {type: string}"))
	r.refresh()
	r.refresh()
	Mentions(t, r.diff(second), "UPDATE spec.versions")
	r.up(second)
	Equal(t, "fields", r.liveFields(), []string{"colour", "note"})
	r.wantPacked(true, true)
	r.destroy()
}

func TestPackingGoesOnAndOffWithNoDiff(t *testing.T) {
	r, program := start(t, "leanState: false").chartCRD(), largeCRD(size)
	r.up(program)
	for _, packs := range []bool{true, false} {
		r.run = configure(r.Space, fmt.Sprint("leanState: ", packs))
		r.wantDiff(program)
		r.up(program)
		r.wantPacked(packs, !packs)
		r.settled(program)
		r.wantPacked(packs, packs)
	}
	Equal(t, "writes", r.live.Writes(), 1)

	t.Log("the official provider's state shrinks too")
	r.inherit(program, r.manager())
	r.run, r.id = configure(r.Space), doc.String(r.identity, "metadata", "name")
	r.wantDiff(program)
	r.up(program)
	r.settled(program)
	r.wantPacked(true, true)
}

func TestAStubIsRefusedByTheServer(t *testing.T) {
	r := start(t).chartCRD()
	r.up(largeCRD(size))
	stubbed := r.inputs.AsMap()
	Mentions(t, r.live.TryApply(r.manager(), JSON(t, doc.Object{"spec": stubbed["spec"]})), "openAPIV3Schema")
}

func TestIgnoreChangesOverAndInsideAPackedSchema(t *testing.T) {
	for _, path := range []string{"spec.versions", schemaPath, schemaPath + ".properties", schemaPath + ".properties.spec.properties"} {
		t.Run(path, func(t *testing.T) {
			r, edited := start(t).chartCRD(), "metadata: {labels: {a: b}}\n"+largeCRD("colour: {type: string}")
			r.up(largeCRD(size))
			r.ignoreChanges = []string{path}
			r.up(edited)
			r.settled(edited)
			Equal(t, "fields and label", []any{r.liveFields(), r.live.At("metadata labels a")}, []any{[]string{"note", "size"}, "b"})
			r.ignoreChanges = nil
			r.up(edited)
			Equal(t, "fields", r.liveFields(), []string{"colour", "note"})
		})
	}
}

func TestAStubThatHasLostItsSchemaFindsItInTheOutputs(t *testing.T) {
	r, program := start(t, "leanState: false").chartCRD(), largeCRD(size)
	r.up(program)
	r.run, r.ignoreChanges = configure(r.Space), []string{"spec.versions"}
	r.up(program)
	delete(r.inputs.Fields, packing.Key) // as the official provider leaves it under ignoreChanges
	r.settled(program)
	r.up("metadata: {labels: {a: b}}\n" + program)
	Equal(t, "fields and label", []any{r.liveFields(), r.live.At("metadata labels a")}, []any{[]string{"note", "size"}, "b"})
	r.ignoreChanges = nil
	r.up(program)
	r.settled(program)
	r.wantPacked(true, true)
}

func TestSomeCRDsStayWhole(t *testing.T) {
	own := start(t).crd()
	own.up(largeCRD(size))
	own.wantPacked(false, false)
	own.destroy()

	secret := own.chartCRD()
	secret.up(largeCRD("size: {type: integer, description: {SECRET: hidden}}"))
	secret.wantPacked(false, false)
}

func TestManagedFieldsAreOneHiddenTextUnlessTheStateIsWhole(t *testing.T) {
	settings := start(t).resource("v1", "ConfigMap", "settings")
	isShown := func() bool { return doc.At(settings.state().Object, "metadata", "managedFields") != nil }
	settings.up("data: {a: b}")
	Equal(t, "shown by default", isShown(), false)
	stored, err := state.Decode(settings.state().Object, nil)
	Must(t, err)
	Equal(t, "as the state is read", doc.At(stored.Live, "metadata", "managedFields"), settings.live.At("metadata managedFields"))

	settings.run = configure(settings.Space, "leanState: false")
	settings.settled("data: {a: b}")
	settings.refresh()
	Equal(t, "shown, and the format", []any{isShown(), doc.Int(settings.state().Object, state.TenonKey, "format")}, []any{true, int64(1)})
}
