package crdcheck_test

import (
	"fmt"
	"strings"
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/kube/crdcheck"
)

// version returns an entry of spec.versions. spec is the rest of the schema of an object's spec.
func version(name, flags, spec string) string {
	return fmt.Sprintf("{name: %s, served: %t, storage: %t, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, %s}}}}}",
		name, strings.Contains(flags, "served"), strings.Contains(flags, "storage"), spec)
}

func crd(t *testing.T, more string, versions ...string) doc.Object {
	return Parse(t, "spec: {versions: ["+strings.Join(versions, ", ")+"], "+more+"}")
}

// harms returns a line for each harm that the upgrade does to an object with the spec.
func harms(t *testing.T, u crdcheck.Upgrade, spec string) (lines []string) {
	for _, check := range u.Checks {
		h := check.Harm(t.Context(), Parse(t, "{apiVersion: example.com/v1, kind: Widget, metadata: {name: w, labels: {a: b}}, spec: {"+spec+"}}"))
		for _, path := range h.Lost {
			lines = append(lines, "loses "+path)
		}
		lines = append(lines, h.Invalid...)
	}
	return lines
}

func TestWhatANewSchemaDoesToAnObject(t *testing.T) {
	const text, open = "{type: string}", "x-kubernetes-preserve-unknown-fields: true"
	has := func(fields string) string { return "properties: {" + fields + "}" }
	a := func(schema string) string { return has("a: " + schema) }
	list := func(fields, more string) string {
		return a("{type: array, " + more + "items: {type: object, required: [name], " + has("name: "+text+", "+fields) + "}}")
	}
	rule := func(rule string) string { return ", x-kubernetes-validations: [" + rule + "]" }
	for name, c := range map[string]struct{ old, now, spec, dropped, harm string }{
		"a dropped field":              {has("a: " + text + ", b: " + text), a(text), "a: x, b: hidden", "v1 spec.b", "loses spec.b"},
		"one that is not set":          {has("a: " + text + ", b: " + text), a(text), "a: x", "v1 spec.b", ""},
		"one that has its default":     {a("{type: object, default: {}, " + has("b: {type: integer, default: 1}") + "}"), "", "a: {b: 1}", "v1 spec.a", ""},
		"one that has another value":   {a("{type: integer, default: 1}"), "", "a: 2", "v1 spec.a", "loses spec.a"},
		"one that is false":            {a("{type: boolean}"), "", "a: false", "v1 spec.a", "loses spec.a"},
		"one in a list":                {list("b: "+text, ""), list("", ""), "a: [{name: m}, {name: o, b: x}]", "v1 spec.a[*].b", "loses spec.a[1].b"},
		"one that is kept as unknown":  {a(text), open, "a: x", "", ""},
		"unknown fields are pruned":    {open, a(text), "a: x, b: x", "v1 spec.*", "loses spec.b"},
		"an unknown field gets a type": {open, open + ", " + a("{type: integer}"), "a: hidden", "", "spec.a: must be of type integer"},
		"a map becomes a struct":       {"additionalProperties: " + text, a(text), "b: x", "v1 spec.*", "loses spec.b"},
		"a new required field":         {"", "required: [a], " + a(text), "", "", "spec.a: required value"},
		"one with a default":           {"", "required: [a], " + a("{type: string, default: x}"), "", "", ""},
		"a smaller enum":               {a(text), a("{type: string, enum: [x]}"), "a: hidden", "", `spec.a: supported values: "x"`},
		"a format":                     {a(text), a("{type: string, format: date}"), "a: hidden", "", "spec.a: must be of type date"},
		"a lower limit":                {a("{type: integer}"), a("{type: integer, maximum: 5}"), "a: 7", "", "spec.a: should be less than or equal to 5"},
		"it was invalid before":        {a("{type: integer, maximum: 6}"), a("{type: integer, maximum: 5}"), "a: 7", "", ""},
		"a list gets keys": {
			list("", ""), list("", "x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [name], "), "a: [{name: hidden}, {name: hidden}]", "", "spec.a[1]: duplicate value",
		},
		"a new rule": {
			a(text), a(text) + rule(`{rule: "self.a.size() < 3", message: too long, messageExpression: self.a}`), "a: hidden", "", "spec: too long",
		},
		"a rule that fails on the value": {a(text), a(text) + rule(`{rule: "int(self.a) > 0"}`), "a: hidden", "", "spec: cannot be evaluated: int(self.a) > 0"},
		"a rule that it broke before":    {a(text) + rule(`{rule: "self.a == 'x'"}`), "maxProperties: 9, " + a(text) + rule(`{rule: "self.a == 'x'"}`), "a: z", "", ""},
		"a rule about changes":           {a(text), a(text) + rule(`{rule: "self.a != oldSelf.a"}, {rule: "oldSelf.hasValue()", optionalOldSelf: true}`), "a: x", "", ""},
		"a rule that we cannot compile":  {a(text), a(text) + rule(`{rule: "self.a.isFromTheFuture()"}`), "a: x", "", ""},
	} {
		u := crdcheck.Compare(crd(t, "", version("v1", "served storage", c.old)), crd(t, "", version("v1", "served storage", c.now)))
		if have, want := [2]string{strings.Join(u.Dropped, "; "), strings.Join(harms(t, u, c.spec), "; ")}, [2]string{c.dropped, c.harm}; have != want {
			t.Errorf("%s: have %q, want %q", name, have, want)
		}
	}
}

func TestASchemaThatOnlyGrowsNeedsNoObjects(t *testing.T) {
	u := crdcheck.Compare(
		crd(t, "", version("v1", "served storage", "properties: {a: {type: string, description: old}}")),
		crd(t, "", version("v1", "served storage", "properties: {a: {type: string}, b: {type: object, required: [c]}}"), version("v2", "served", "")))
	Equal(t, "versions, fields and checks", len(u.Unserved)+len(u.Dropped)+len(u.Checks), 0)
}

func TestVersions(t *testing.T) {
	const a, b, strict = "properties: {a: {type: string}}", "properties: {b: {type: string}}", "properties: {a: {type: string, enum: [z]}}"
	old := crd(t, "", version("v1", "served storage", a))
	for name, c := range map[string]struct {
		old, now       doc.Object
		unserved, harm string
	}{
		"storage moves to another schema": {old, crd(t, "", version("v1", "served", a), version("v2", "served storage", b)), "", "loses spec.a"},
		"a webhook converts":              {old, crd(t, "conversion: {strategy: Webhook}", version("v1", "served", a), version("v2", "served storage", b)), "", ""},
		"the old version still accepts":   {old, crd(t, "", version("v1", "served", a), version("v2", "served storage", strict)), "", ""},
		"only the strict one is served":   {old, crd(t, "", version("v1", "", a), version("v2", "served storage", strict)), "v1", `spec.a: supported values: "z"`},
		"pruning is turned on":            {crd(t, "preserveUnknownFields: true", version("v1", "served storage", b)), crd(t, "", version("v1", "served storage", b)), "", "loses spec.a"},
		"pruning stays off":               {crd(t, "preserveUnknownFields: true", version("v1", "served storage", a)), crd(t, "preserveUnknownFields: true", version("v1", "served storage", b)), "", ""},
	} {
		u := crdcheck.Compare(c.old, c.now)
		Equal(t, name, []string{strings.Join(u.Unserved, "; "), strings.Join(harms(t, u, "a: x"), "; ")}, []string{c.unserved, c.harm})
	}
}
