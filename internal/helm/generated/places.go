package generated

import (
	"encoding/base64"
	"maps"
	"slices"
	"strings"

	"tenon/internal/doc"
	"tenon/internal/helm/render"
	"tenon/internal/kube/object"
)

// A Place is a field of an object.
type Place struct {
	Object string `json:"object"`
	Field  string `json:"field"`
}

// A text is a string in a rendered object, after some rounds of base64 decoding.
type text struct {
	place   Place
	holder  doc.Object
	at      doc.Path
	rounds  int
	content string
}

// output is what a render has made.
type output struct {
	objects []doc.Object
	texts   []text
	fields  map[Place]bool
}

func outputOf(objects []doc.Object) output {
	out := output{objects: objects, fields: map[Place]bool{}}
	for _, obj := range objects {
		if obj["stringData"] != nil {
			obj = doc.Clone(obj)
			object.FoldStringData(obj) // as the live object has it
		}
		name := object.RefOf(obj).String()
		for _, at := range doc.Where(obj, func(v any) bool { return doc.String(v) != "" }) {
			t := text{place: Place{name, at.String()}, holder: obj, at: at, content: doc.String(at.Get(obj))}
			for out.fields[t.place] = true; len(t.content) >= shortest; t.rounds++ {
				out.texts, t.content = append(out.texts, t), decoded(t.content)
			}
		}
	}
	return out
}

// decoded returns "" for a text that is not base64.
func decoded(content string) string {
	data, err := base64.StdEncoding.DecodeString(content)
	if err != nil {
		return ""
	}
	return string(data)
}

// shortest is the length below which a value could turn up by chance.
const shortest = 5

// containing returns the texts that have a value in them.
func (o output) containing(value string) []text {
	var found []text
	if value = strings.TrimSpace(value); len(value) >= shortest {
		for _, t := range o.texts {
			if strings.Contains(t.content, value) {
				found = append(found, t)
			}
		}
	}
	return found
}

// locate returns the values with their places in this output.
func (o output) locate(values Set) Set {
	located := Set{}
	for id, v := range values {
		v.Places = nil
		for _, t := range slices.Concat(o.containing(v.Text), o.containing(v.Key)) {
			v.Places = append(v.Places, t.place)
		}
		slices.SortFunc(v.Places, func(a, b Place) int { return strings.Compare(a.Object+" "+a.Field, b.Object+" "+b.Field) })
		v.Places = slices.Compact(v.Places)
		located[id] = v
	}
	return located
}

func (v Value) sharesPlaceWith(other Value) bool {
	return slices.ContainsFunc(v.Places, func(p Place) bool { return slices.Contains(other.Places, p) })
}

// IsIn reports whether the object had one of the values in it.
func (s Set) IsIn(obj doc.Object) bool {
	name := object.RefOf(obj).String()
	for _, v := range s {
		if slices.ContainsFunc(v.Places, func(p Place) bool { return p.Object == name }) {
			return true
		}
	}
	return false
}

// Confidential returns the values that may be secrets. A timestamp is not secret, and nor is a value that an object's name shows, unless a Secret has it too.
func (s Set) Confidential(objects []doc.Object) Set {
	confidential, out := merged(s), outputOf(objects)
	maps.DeleteFunc(confidential, func(_ render.CallID, v Value) bool {
		isInName := v.Text != "" && slices.ContainsFunc(objects, func(obj doc.Object) bool { return strings.Contains(object.RefOf(obj).Name, strings.ToLower(v.Text)) })
		return v.Function == "now" || isInName && !out.guards(v)
	})
	return confidential
}

// guards reports whether a value is in a Secret's data, or in the name of a claim.
func (o output) guards(v Value) bool {
	return slices.ContainsFunc(o.containing(v.Text), func(t text) bool { return objectField{t.holder, t.at}.protectsData() })
}
