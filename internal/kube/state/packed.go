package state

import (
	"encoding/json"
	"fmt"

	"tenon/internal/doc"
	"tenon/internal/kube/packing"
)

// ownersKey holds the object's managedFields, as JSON, in Tenon's own part of a state.
const ownersKey = "owners"

// PackOwners moves the managedFields of some encoded outputs into one hidden text. They are most of a small
// object's values, for each of which the engine pays in every save, and they would fill the diff of a refresh.
func PackOwners(outputs doc.Object) {
	own, entries := doc.Map(outputs, TenonKey), doc.List(outputs, "metadata", "managedFields")
	if own == nil || entries == nil || doc.HasUnknown(entries) {
		return
	}
	text, _ := json.Marshal(entries) // what was decoded from JSON always encodes
	own["format"], own[ownersKey] = packedFormat, string(text)
	delete(doc.Map(outputs, "metadata"), "managedFields")
}

// HasPackedOwners reports whether some outputs have been through PackOwners.
func HasPackedOwners(outputs doc.Object) bool { return doc.At(outputs, TenonKey, ownersKey) != nil }

// unpackOwners is the reverse of PackOwners.
func unpackOwners(outputs doc.Object) error {
	if !HasPackedOwners(outputs) {
		return nil
	}
	var entries []any
	if err := json.Unmarshal([]byte(doc.String(outputs, TenonKey, ownersKey)), &entries); err != nil {
		return fmt.Errorf("%s.%s in its state is damaged", TenonKey, ownersKey)
	}
	doc.Set(outputs, entries, "metadata", "managedFields")
	return nil
}

// PackInputs compresses the copy of the inputs in the encoded outputs of a state, which must hold no secret.
// The official provider stops at such a copy.
func (s State) PackInputs(outputs doc.Object) {
	if own := doc.Map(outputs, TenonKey); own != nil && !s.Memory.Inherited && s.Memory.Declared != nil && !doc.HasUnknown(s.Memory.Declared) {
		own["format"], outputs[InputsKey] = packedFormat, packing.Deflate(s.Memory.Declared)
	}
}

// HasPackedInputs reports whether the copy of the inputs in some outputs is compressed.
func HasPackedInputs(outputs doc.Object) bool { return doc.String(outputs, InputsKey) != "" }
