package plan_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"k8s.io/apimachinery/pkg/util/json"

	"tenon/internal/aws/plan"
	"tenon/internal/aws/schema"
	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

func thing(t *testing.T) *schema.Type {
	data, err := json.Marshal(Parse(t, `{
		definitions: {Text: {type: string}, Rule: {type: object, properties: {Port: {type: integer}, Note: {type: string}, Id: {type: string}, Secret: {type: string}}}},
		properties: {
			Name: {type: string}, Size: {type: integer}, Password: {type: string}, Any: {type: string},
			Rules: {type: array, insertionOrder: false, items: {$ref: "#/definitions/Rule"}},
			Steps: {type: array, minItems: 1, items: {type: string}},
			Net: {type: object, properties: {Zone: {type: string}, Mode: {type: string}, Token: {type: string}, Address: {type: string}}}},
		createOnlyProperties: [/properties/Name, /properties/Net/Zone],
		readOnlyProperties: [/properties/Net/Address, "/properties/Rules/*/Id"],
		writeOnlyProperties: [/properties/Password, /properties/Net/Token, "/properties/Rules/*/Secret"],
		propertyTransform: {/properties/Name: '$join(["arn:.+:", Name]) $OR Name', /properties/Any: '"^[a-z]+$"'}}`))
	Must(t, err)
	parsed, err := schema.Parse(data)
	Must(t, err)
	return parsed
}

func TestPlans(t *testing.T) {
	for name, c := range map[string]struct{ before, now, live, diff, patch string }{
		"an unordered list that the service reorders": {
			"Rules: [{Port: 1}, {Port: 1, Note: a}]", "Rules: [{Port: 1}, {Port: 1, Note: a}]", "Rules: [{Port: 1, Note: a, Id: x}, {Port: 1, Id: z}]", "", "",
		},
		"one that the program reorders": {
			"Rules: [{Port: 1}, {Port: 1, Note: a}]", "Rules: [{Port: 1, Note: a}, {Port: 1}]", "Rules: [{Port: 1, Note: a, Id: x}, {Port: 1, Id: z}]",
			"[Rules]", "replace /Rules [map[Id:x Note:a Port:1] map[Id:z Port:1]];",
		},
		"an ordered one": {"Steps: [a, b]", "Steps: [b, a]", "Steps: [a, b]", "[Steps]", "replace /Steps [b a];"},
		"an item keeps its read-only child": {
			"Rules: [{Port: 1}, {Port: 2}]", "Rules: [{Port: 1}, {Port: 3}]", "Rules: [{Port: 2, Id: two}, {Port: 1, Id: one}]",
			"[Rules]", "replace /Rules [map[Id:one Port:1] map[Id:two Port:3]];",
		},
		"a part of an item is dropped": {
			"Rules: [{Port: 1, Note: a}]", "Rules: [{Port: 1}]", "Rules: [{Port: 1, Note: a}]", "[Rules]", "replace /Rules [map[Port:1]];",
		},
		"a write-only child's parent is not read back": {
			"Size: 1, Net: {Token: t}", "Size: 2, Net: {Token: t}", "Size: 1", "[Size]", "add /Net map[Token:t];replace /Size 2;",
		},
		"an invented empty list would fail validation": {"Size: 1", "Size: 2", "Size: 1, Steps: []", "[Size]", "replace /Size 2;remove /Steps <nil>;"},
		"a transform's pattern":                        {"Name: 'arn:aws:a'", "Name: a", "Name: 'arn:aws:a'", "", ""},
		"which must fit whole":                         {"Name: ab", "Name: a", "Name: 'arn:aws:ab'", "[Name]!", ""},
		"a pattern that fits anything hides no edit":   {"Any: a", "Any: b", "Any: a", "[Any]", "replace /Any b;"},
		"a dropped create-only value":                  {"Net: {Zone: a, Mode: m}", "", "Net: {Zone: a, Mode: m}", "[Net Mode][Net Zone]!", "remove /Net/Mode <nil>;"},
		"a nested create-only value":                   {"Net: {Zone: a}", "Net: {Zone: b}", "Net: {Zone: a}", "[Net Zone]!", ""},
	} {
		parse := func(text string) doc.Object { return Parse(t, "{"+text+"}") }
		in := plan.Input{Type: thing(t), Before: parse(c.before), Baseline: parse(c.before), Now: parse(c.now), Stored: parse(c.live)}
		var diff, patch string
		for _, change := range plan.Compare(in).Changes {
			if diff += fmt.Sprint(change.Path); change.Replaces {
				diff += "!"
			}
		}
		for _, operation := range plan.Patch(in, in.Stored, plan.Evidence{}).Operations {
			patch += fmt.Sprint(operation.Op, " ", operation.Path, " ", operation.Value, ";")
		}
		Equal(t, name, []string{diff, patch}, []string{c.diff, c.patch})
	}
}

// Whatever was declared before and whatever is live, the patch applies, brings
// the edits and the write-only values, and leaves everything else as it is live.
func TestAPatchFitsAnyLiveModel(t *testing.T) {
	kind, random := thing(t), rand.New(rand.NewPCG(1, 2))
	paths := [][]string{{"Size"}, {"Password"}, {"Net", "Mode"}, {"Net", "Token"}}
	model := func() doc.Object {
		m := doc.Object{}
		for _, path := range paths {
			if n := random.IntN(3); n > 0 {
				doc.Set(m, fmt.Sprint("v", n), path...)
			}
		}
		return m
	}
	for range 500 {
		in := plan.Input{Type: kind, Before: model(), Now: model()}
		in.Baseline, in.Stored = in.Before, plan.Readable(kind, in.Before)
		current := plan.Readable(kind, model())
		doc.Set(in.Stored, "chosen", "Net", "Address")
		doc.Set(current, "chosen", "Net", "Address")
		operations, err := json.Marshal(append([]plan.Operation{}, plan.Patch(in, current, plan.Evidence{}).Operations...))
		Must(t, err)
		patch, err := jsonpatch.DecodePatch(operations)
		Must(t, err)
		live, err := json.Marshal(current)
		Must(t, err)
		patched, err := patch.Apply(live)
		Must(t, err)
		after := Parse(t, string(patched))
		for _, path := range append(paths, []string{"Net", "Address"}) {
			want := doc.At(in.Now, path...)
			if want == doc.At(in.Before, path...) && !kind.WriteOnly.Cover(path) {
				want = doc.At(current, path...)
			}
			Equal(t, fmt.Sprint(path, " after ", string(operations), " on ", string(live)), doc.At(after, path...), want)
		}
	}
}
