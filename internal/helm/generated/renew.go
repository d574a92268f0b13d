package generated

import (
	"cmp"
	"maps"
	"slices"

	"tenon/internal/doc"
	"tenon/internal/helm/render"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
)

// Charts also call the generating functions just to have something change: the name of a Job that must run again, or an
// annotation that restarts pods. This file tells those values from the ones that something relies on, and renews them.

// An objectField is a field of a rendered object.
type objectField struct {
	obj doc.Object
	at  doc.Path
}

// affectedFields renders the chart with stand-ins for some values, and returns the fields of objects that then differ.
// It returns none if the chart refuses the stand-ins, or makes other objects of them.
func (k Keeper) affectedFields(used Set, objects []doc.Object, changed ...Value) []objectField {
	recorder := NewRecorder(used)
	others, err := k.Render(k.source(func(call render.Call) (render.Result, error) {
		if !slices.ContainsFunc(changed, func(v Value) bool { return v.CallID == call.CallID }) {
			return recorder.Answer(call)
		} else if used[call.CallID].Result == call.StandIn {
			return call.Generate()
		}
		return call.StandIn, nil
	}))
	if err != nil || len(others) != len(objects) {
		return nil
	}
	var fields []objectField
	for i, obj := range objects {
		for _, d := range doc.Compare(obj, others[i]) {
			fields = append(fields, objectField{obj, d.At})
		}
	}
	return fields
}

func (s objectField) isName() bool { return slices.Equal(s.at, doc.Keys("metadata", "name")) }

// isMetadata reports whether the field is a label or an annotation, of the object or of its pods.
func (s objectField) isMetadata() bool {
	n := len(s.at)
	return n >= 3 && s.at[n-3].Key == "metadata" && (s.at[n-2].Key == "labels" || s.at[n-2].Key == "annotations")
}

// namesJobOrHook reports whether the field is the name of something that is made anew each time that it runs.
func (s objectField) namesJobOrHook() bool {
	kind := object.RefOf(s.obj).GroupKind
	return s.isName() && (kind == kinds.Job || kind == kinds.Pod || object.Annotation(s.obj, object.HookAnnotation) != "")
}

// protectsData reports whether another value here would lose something: it is a Secret's data, or the name of a claim.
func (s objectField) protectsData() bool {
	if object.RefOf(s.obj).GroupKind == kinds.Secret {
		return s.at[0].Key == "data" || s.at[0].Key == "stringData"
	}
	return s.isName() && kinds.Of(object.RefOf(s.obj).GroupKind).HoldsData
}

// isMeantToChange reports whether a value that reaches these fields is there only to be different each time.
func isMeantToChange(fields []objectField) bool {
	isOnlyMetadata := len(fields) > 0 && !slices.ContainsFunc(fields, func(s objectField) bool { return !s.isMetadata() })
	return isOnlyMetadata || slices.ContainsFunc(fields, objectField.namesJobOrHook) && !slices.ContainsFunc(fields, objectField.protectsData)
}

// renew generates anew those of the kept values that are meant to change with each version of the chart or its values.
func (k Keeper) renew(kept, fresh Set) (_, _ Set, err error) {
	used, out, err := k.render(kept)
	if err != nil {
		return nil, nil, err
	}
	lasting := maps.Clone(used)
	maps.DeleteFunc(lasting, func(id render.CallID, v Value) bool {
		switch {
		case fresh.has(id) || slices.Contains(render.CertificateFunctions, v.Function):
			return false
		case v.Function == "now":
			return true
		}
		return !out.guards(v) && isMeantToChange(k.affectedFields(used, out.objects, v))
	})
	if len(lasting) == len(used) {
		return kept, fresh, nil
	}
	renewed, _, err := k.render(lasting)
	kept, fresh = merged(kept, renewed), merged(fresh)
	for id, v := range renewed {
		if v.Result != used[id].Result {
			fresh[id] = v
		}
	}
	return kept, fresh, err
}

func (s Set) has(id render.CallID) bool {
	_, has := s[id]
	return has
}

func merged(sets ...Set) Set {
	all := Set{}
	for _, s := range sets {
		maps.Copy(all, s)
	}
	return all
}

// A Hold is the text that a live field had when the chart's values were first kept, and that the chart cannot make again.
type Hold struct {
	Place
	Text string `json:"text"`
}

// hold notes on each fresh value what the live objects have where it goes. Such a value could not be
// recovered, as a hash cannot, and a stack that only starts to keep its values must change no object.
func (k Keeper) hold(kept, fresh Set) error {
	used, out, err := k.render(kept)
	if err != nil {
		return err
	}
	var findErr error
	exists := func(s objectField) bool {
		live, err := k.Find(s.obj)
		findErr = cmp.Or(findErr, err)
		return live != nil
	}
	if !slices.ContainsFunc(k.affectedFields(used, out.objects, fresh.Values()...), exists) { // as in a first install
		return findErr
	}
	for _, v := range fresh.Values() {
		var holds []Hold
		for _, s := range k.affectedFields(used, out.objects, v) {
			live, err := k.Find(s.obj)
			if err != nil {
				return err
			}
			text := liveText(live, s.at)
			// A value's fields must agree with each other, and so must a chain of certificates, so all are held or none.
			isHook := object.Annotation(s.obj, object.HookAnnotation) != ""
			if text == "" && !isHook || !s.isMetadata() && slices.Contains(render.CertificateFunctions, v.Function) {
				holds = nil
				break
			} else if text != "" {
				holds = append(holds, Hold{Place{object.RefOf(s.obj).String(), s.at.String()}, text})
			}
		}
		if holds != nil {
			v.Holds = holds
			kept[v.CallID] = v
			delete(fresh, v.CallID)
		}
	}
	return nil
}

// liveText returns a live object's string in the form in which a template would write it.
func liveText(live doc.Object, at doc.Path) string {
	if len(at) == 2 && at[0].Key == "stringData" {
		return cmp.Or(doc.String(at.Get(live)), decoded(doc.String(live, "data", at[1].Key)))
	}
	return doc.String(at.Get(live))
}

// Hold gives the fields of a render the texts that the set holds for them. It edits the objects.
func (s Set) Hold(objects []doc.Object) {
	held := map[Place]string{}
	for _, v := range s {
		for _, h := range v.Holds {
			held[h.Place] = h.Text
		}
	}
	if len(held) == 0 {
		return
	}
	for _, obj := range objects {
		for _, at := range doc.Where(obj, func(v any) bool { return doc.String(v) != "" }) {
			if text, isHeld := held[Place{object.RefOf(obj).String(), at.String()}]; isHeld {
				at.Replace(obj, text)
			}
		}
	}
}
