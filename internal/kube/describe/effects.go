package describe

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"tenon/internal/change"
	"tenon/internal/doc"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/resize"
	"tenon/internal/kube/restart"
)

// RunsPods reports whether the object is a workload that has pods, and makes new ones when its template changes.
func RunsPods(obj doc.Object) bool {
	return restart.Rolls(obj) && doc.At(obj, "spec", "replicas") != int64(0)
}

// NewData is the note for a workload whose pods restart for a ConfigMap or a Secret.
var NewData = change.Note{Topic: change.Restart, Text: "a ConfigMap or Secret that it reads has new data"}

// Effects says what an update does to a workload's pods and claims. after may lack the object's identity.
func Effects(before, after doc.Object) (notes []change.Note) {
	spec := doc.Map(after, "spec")
	isHeld := func(spec doc.Object) bool {
		return doc.Bool(spec, "paused") || doc.String(spec, "updateStrategy", "type") == "OnDelete"
	}
	if RunsPods(before) && spec["replicas"] != int64(0) && !reflect.DeepEqual(doc.At(before, "spec", "template"), spec["template"]) {
		if isHeld(spec) {
			notes = append(notes, change.Note{Topic: change.Info, Text: "its pods keep their old template, since it is paused or updates only on delete"})
		} else if trigger := doc.String(after, restart.TriggerKeys...); trigger != "" && trigger != doc.String(before, restart.TriggerKeys...) {
			notes = append(notes, NewData)
		} else {
			notes = append(notes, change.Note{Topic: change.Restart, Text: "the pod template changes"})
		}
	}
	if resize.Differs(before, after) {
		notes = append(notes, change.Note{Topic: change.Warning, Text: "it is made again around its running pods, and its claims grow in place if they are smaller than the new size"})
	}
	replicas, isKnown := spec["replicas"].(int64)
	if fewer := doc.Int(before, "spec", "replicas") - replicas; isKnown && fewer > 0 && doc.String(spec, "persistentVolumeClaimRetentionPolicy", "whenScaled") == "Delete" {
		notes = append(notes, change.Note{Topic: change.DataLoss, Text: fmt.Sprintf("it shrinks by %d, and the claims of those pods are deleted", fewer)})
	}
	return notes
}

// Cascade says what goes with a Namespace or a CRD, or that the guard refuses its delete.
func Cascade(ref object.Ref, found plan.Cascade, guard plan.Guard) []change.Note {
	if found.Empty() {
		return nil
	}
	lost := found.Objects()
	rank := func(ref object.Ref) int {
		return slices.Index([]bool{ref.GroupKind == kinds.Claim, kinds.Of(ref.GroupKind).HoldsData, true}, true)
	}
	slices.SortStableFunc(lost, func(a, b object.Ref) int { return cmp.Compare(rank(a), rank(b)) })
	note := change.Note{Topic: change.DataLoss, Text: "these objects are deleted with it"}
	for _, ref := range lost {
		note.Items = append(note.Items, ref.String())
	}
	for _, gap := range found.Unlisted {
		note.Items = append(note.Items, "whatever could not be listed: "+gap)
	}
	if !found.IsRefusedBy(guard) {
		return []change.Note{note}
	}
	note.Text = "once the delete guard lets it go, " + note.Text
	return []change.Note{note, {Topic: change.Refusal, Text: found.Refusal(ref, guard)}}
}

// Volume says what the delete of a claim, or of a volume, does to the storage. volume is nil if there is none, or it could not be read.
func Volume(volume doc.Object) change.Note {
	if volume == nil {
		return change.Note{Topic: change.DataLoss, Text: "its volume, if it has one, may be deleted with it"}
	}
	name := fmt.Sprintf("the volume %s (%v)", object.RefOf(volume).Name, doc.At(volume, "spec", "capacity", "storage"))
	if doc.String(volume, "spec", "persistentVolumeReclaimPolicy") == "Retain" {
		return change.Note{Topic: change.Warning, Text: name + " keeps its data, but no new claim gets it by itself"}
	}
	return change.Note{Topic: change.DataLoss, Text: name + " is deleted"}
}

// Unwind follows a value that a Patch gives back down through the Patches under it that are deleted too, and returns
// what the lowest of them took. That has no value if the field was absent. It reports whether there was any such Patch.
func Unwind(taken plan.Taken, leaving []plan.Memory) (original plan.Taken, isUnwound bool) {
	for range leaving {
		i := slices.IndexFunc(leaving, func(m plan.Memory) bool { return len(taken.Owners) == 1 && taken.Owners[0].Name == m.Manager })
		if i < 0 {
			break
		}
		lower := journal.Find(leaving[i].Taken, taken.Path)
		if taken, isUnwound = (plan.Taken{Path: taken.Path}), true; lower != nil {
			taken = *lower
		}
	}
	return taken, isUnwound
}
