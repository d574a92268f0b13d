//go:build slow

package awsnative_test

import (
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/util/json"

	"tenon/internal/aws/schema"
	"tenon/internal/aws/table"
	"tenon/internal/dev/engine"
	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/provider/wire"
)

// TestAKilledUpdateOfAnyTypeIsUndone takes every fifth type. The update changes one property and adds another.
func TestAKilledUpdateOfAnyTypeIsUndone(t *testing.T) {
	t.Parallel()
	for some := range slices.Chunk(table.Names(), 5) {
		name := some[0]
		t.Run(name, func(t *testing.T) {
			s := newStack(t)
			data, _ := table.Schema(name)
			var raw doc.Object
			Must(t, json.Unmarshal(data, &raw))
			typ, err := schema.Parse(data)
			Must(t, err)
			before, err := s.sample(name, raw)
			Must(t, err)
			killed, outcome := s.vary(name, raw, before)
			if outcome != "updated" || typ.Lacks("update") || noPatchIsValid(name) || len(typ.Facts.Spellings) > 0 {
				return // it has no update to kill, or any update removes one of two spellings
			}
			for _, property := range slices.Backward(inputsOf(raw)) {
				pointer, poorer := "/properties/"+property, doc.Overlay(before, nil)
				delete(poorer, property)
				isFixed := sampler{schema: raw}.touchesCreateOnly(pointer) || typ.Identifier.Cover(schema.Pointer{property}) || property == typ.NameRule().Property
				if before[property] != nil && !isFixed && s.Validate(name, poorer) == nil {
					before = poorer
					break
				}
			}
			goal := func(model doc.Object) engine.Goal {
				return engine.Goal{URN: s.resource(name).URN, Inputs: wire.Document{Object: doc.Map(typ.Shape().ToSDK(model))}.Encode()}
			}
			s.up(goal(before))
			id := s.only().ID
			want := s.Model(name, id)
			Mentions(t, s.at("UpdateResource", killAfter).tryUp(goal(killed)), "killed")
			s.Finish()
			s.up(goal(before))
			for _, property := range inputsOf(raw) {
				if !typ.ReadOnly.Inside(schema.Pointer{property}, want[property]) { // the stand-in makes those parts up anew
					Equal(t, property, meaning(s.Model(name, id)[property], false), meaning(want[property], false))
				}
			}
		})
	}
}
