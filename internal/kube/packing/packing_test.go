package packing_test

import (
	"strings"
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/kube/packing"
)

func crd(t *testing.T, description string) doc.Object {
	return Parse(t, `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, spec: {versions: [
		{name: v1, schema: {openAPIV3Schema: {description: `+strings.Repeat(description, 9000)+`, maximum: 9007199254740993, default: null}}},
		{name: v2, schema: {openAPIV3Schema: {type: object}}}, {name: v3}]}}`)
}

func TestOnlyLargeSchemasArePackedAndAllComeBack(t *testing.T) {
	whole := crd(t, "a")
	packed := packing.Pack(whole, nil)
	Equal(t, "the input", whole, crd(t, "a"))
	Equal(t, "versions with a stub", []bool{packing.Stubs(packed)[0] != "", packing.Stubs(packed)[1] != ""}, []bool{true, false})
	Equal(t, "it is small", len(JSON(t, packed)) < 1000, true)
	Equal(t, "the stubs in outputs", packing.Stubs(packing.Hide(whole, packed)), packing.Stubs(packed))
	for _, source := range []doc.Object{packed, whole} {
		schemas := packing.Schemas{}
		Must(t, schemas.Add(source))
		Equal(t, "unpacked", schemas.Unpack(packed), whole)
	}

	old := doc.Overlay(packed, doc.Object{packing.Key: "as another build deflates it"})
	Equal(t, "the string of the same schemas", packing.Pack(whole, old)[packing.Key], old[packing.Key])
	Equal(t, "that of other schemas is kept", packing.Pack(crd(t, "b"), old)[packing.Key] == old[packing.Key], false)
	Mentions(t, packing.Schemas{}.Add(old), "damaged")

	doc.Map(packing.Paths(whole)[0].Get(whole))["type"] = doc.Unknown{}
	Equal(t, "stubs for a schema with an unknown", packing.Stubs(packing.Pack(whole, nil)), []string(nil))
}

func TestSchemasOpenInEitherCompression(t *testing.T) {
	whole := crd(t, "a")
	packed, schemas := packing.Pack(whole, nil), packing.Schemas{}
	packed[packing.Key] = packing.Deflate(doc.Object{packing.Stubs(packed)[0]: packing.Paths(whole)[0].Get(whole)})
	Must(t, schemas.Add(packed))
	Equal(t, "unpacked", schemas.Unpack(packed), whole)

	for _, text := range []string{doc.String(packed, packing.Key), doc.String(packing.Pack(whole, nil), packing.Key)} {
		Mentions(t, packing.Inflate(text[:len(text)-8], new(doc.Object)), "damaged")
	}
}

func TestASummaryNamesFields(t *testing.T) {
	schema := func(properties string) any { return Parse(t, "properties: {spec: {properties: {"+properties+"}}}") }
	for want, pair := range map[string][2]string{
		"loses spec.a\n  gains spec.description": {"a: {type: string}", "description: {type: string}"},
		"has other rules for spec.list[].a":      {"list: {items: {properties: {a: {maximum: 1}}}}", "list: {items: {properties: {a: {maximum: 2, minimum: 0}}}}"},
		"has other descriptions":                 {"a: {description: old}", "a: {description: new}"},
	} {
		Equal(t, "summary", packing.Summary(schema(pair[0]), schema(pair[1])), want)
	}
}
