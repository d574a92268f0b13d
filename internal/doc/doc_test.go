package doc_test

import (
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

func TestPathsAreSpelledAsPulumiReadsThem(t *testing.T) {
	for want, path := range map[string]doc.Path{
		`spec.ports[0].name`: doc.Keys("spec", "ports").Index(0).Key("name"),
		`labels["a.b/c"]`:    doc.Keys("labels", "a.b/c"),
		`data["say \"hi\""]`: doc.Keys("data", `say "hi"`),
		`[""].a`:             doc.Keys("", "a"),
	} {
		Equal(t, "path", path.String(), want)
	}
}

func TestAnUnknownHidesWhatLiesInside(t *testing.T) {
	obj := doc.Object{"metadata": doc.Unknown{}}
	doc.Set(obj, "x", "metadata", "name")
	Equal(t, "name", doc.At(obj, "metadata", "name"), any(doc.Unknown{}))
	Equal(t, "has an unknown", doc.HasUnknown([]any{obj}), true)
}

func TestDeleteTakesOnlyTheMapsThatItEmpties(t *testing.T) {
	obj := Parse(t, "{a: {b: {c: 1}}, d: {e: 1, f: 1}, g: {}}")
	doc.Delete(obj, "a", "b", "c")
	doc.Delete(obj, "d", "e")
	doc.Delete(obj, "g", "absent")
	Equal(t, "object", obj, Parse(t, "{d: {f: 1}, g: {}}"))
}

func TestCloneAndOverlayLeaveTheirArgumentsAlone(t *testing.T) {
	const text = "{a: {b: 1}, list: [{c: 1}]}"
	obj := Parse(t, text)
	doc.Map(doc.List(doc.Clone(obj), "list")[0])["c"] = 2
	Equal(t, "overlay", doc.Overlay(obj, Parse(t, "{a: {z: 2}, list: []}")), Parse(t, "{a: {b: 1, z: 2}, list: []}"))
	Equal(t, "original", obj, Parse(t, text))
}
