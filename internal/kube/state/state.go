// Package state is the format of a Kubernetes resource's stored outputs: the
// live object, the official provider's three keys beside it, and one of our own.
// docs/architecture.md describes it.
package state

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/object"
	"tenon/internal/kube/packing"
	"tenon/internal/kube/plan"
)

// The keys beside the live object's own.
const (
	InputsKey = "__inputs"
	TenonKey  = "__tenon"
	// inheritedKey stands in for TenonKey while the state is still the official provider's, which the absence of that key says.
	inheritedKey      = "__tenonSeen"
	managerKey        = "__fieldManager"
	initialVersionKey = "__initialApiVersion"
)

// format is the version of what lies under TenonKey. packedFormat is the same, beside outputs
// that have stubs of package packing, or that have been through PackOwners or PackInputs.
const format, packedFormat = int64(1), int64(2)

// State is what is stored for one resource.
type State struct {
	Live              doc.Object
	Memory            plan.Memory
	InitialAPIVersion string
	// Holder is the token of a resource that adopted its object.
	Holder string
	// Unready records that the last wait failed.
	Unready bool
	// FieldsDigest is the Fingerprint just after a write that sent every declared field.
	FieldsDigest string
	Cluster      Cluster
	// Lean says that the outputs lacked the bulk of Memory.Declared, which Decode has taken from the engine's inputs.
	Lean bool
}

// Decode reads a resource's outputs. engineInputs, the engine's own copy of the
// last inputs, counts only for lean state, and for state that another provider wrote.
func Decode(outputs, engineInputs doc.Object) (State, error) {
	outputs = ToCluster(outputs)
	if live, inputs := doc.Map(outputs, "live"), doc.Map(outputs, "inputs"); live != nil && inputs != nil && outputs["kind"] == nil {
		outputs = doc.Overlay(live, doc.Object{InputsKey: inputs}) // the earliest releases' layout
	}
	own, declared := doc.Map(outputs, TenonKey), doc.Map(outputs, InputsKey)
	if err := cmp.Or(checkFormat(own), unpackOwners(outputs)); err != nil {
		return State{}, err
	}
	if text := doc.String(outputs, InputsKey); text != "" && packing.Inflate(text, &declared) != nil {
		return State{}, fmt.Errorf("%s in its state is damaged", InputsKey)
	}
	s := State{
		Live:              withoutKeys(outputs),
		InitialAPIVersion: doc.String(outputs, initialVersionKey),
		Holder:            doc.String(own, "holder"),
		Unready:           doc.Bool(own, "unready"),
		FieldsDigest:      doc.String(own, "held"),
		Cluster:           decodeCluster(own),
		Lean:              doc.Bool(own, leanKey),
		Memory: plan.Memory{
			Declared:  withoutKeys(declared),
			Manager:   doc.String(outputs, managerKey),
			Inherited: own == nil || doc.Bool(own, "inherited"),
		},
	}
	s.Memory.Seen = s.Live
	if s.Memory.Inherited {
		s.Memory.EngineInputs = ToCluster(engineInputs)
		object.FoldStringData(s.Memory.Declared)
		object.FoldStringData(s.Memory.EngineInputs)
		s.Holder = doc.String(s.Live, "metadata", "annotations", plan.HolderAnnotation)
		return s, decodeMemory(doc.Map(outputs, inheritedKey), &s.Memory)
	}
	if s.Lean {
		s.Memory.Declared = withBulk(s.Memory.Declared, ToCluster(engineInputs))
	}
	return s, decodeMemory(own, &s.Memory)
}

// UsesManager reports whether a resource, or an item of a List, writes under the name.
func UsesManager(outputs doc.Object, name string) bool {
	return outputs[managerKey] == name || slices.ContainsFunc(doc.List(outputs, "items"), func(item any) bool { return UsesManager(doc.Map(item), name) })
}

func checkFormat(own doc.Object) error {
	switch found := doc.Int(own, "format"); {
	case found > packedFormat:
		return fmt.Errorf("its state is in format %d, which a newer Tenon wrote: upgrade Tenon", found)
	case found < format && own != nil:
		return fmt.Errorf("%s.format in its state is damaged: it should be the whole number %d or %d", TenonKey, format, packedFormat)
	}
	return nil
}

func withoutKeys(obj doc.Object) doc.Object {
	if obj == nil {
		return nil
	}
	obj = doc.Overlay(obj, nil)
	for _, key := range []string{InputsKey, TenonKey, inheritedKey, managerKey, initialVersionKey, packing.Key} {
		delete(obj, key)
	}
	return obj
}

// Encode returns the outputs to store. Inherited state stays foreign until we have written its object.
func (s State) Encode() doc.Object {
	outputs := doc.Overlay(journal.Without(s.Live), nil)
	outputs[InputsKey], outputs[initialVersionKey] = Exact(s.Memory.Declared), s.InitialAPIVersion
	if s.Memory.Declared == nil {
		delete(outputs, InputsKey)
	} else if s.IsPacked() {
		// The official provider stops at a text here. If it went on, it would take the stubs for a
		// change, which replaceOnChanges turns into the delete of the CRD and all its custom resources.
		outputs[InputsKey] = packing.Deflate(s.Memory.Declared)
	}
	if s.InitialAPIVersion == "" {
		outputs[initialVersionKey] = s.Live["apiVersion"]
	}
	if s.Memory.Manager != "" {
		outputs[managerKey] = s.Memory.Manager
	}
	if s.Memory.Inherited {
		if own := encodeMemory(s.Memory, doc.Object{}); len(own) > 0 {
			outputs[inheritedKey] = own
		}
		if s.IsPacked() {
			outputs[TenonKey] = doc.Object{"format": packedFormat, "inherited": true}
		}
		return toSDK(outputs)
	}
	own := s.Cluster.encode(doc.Object{"format": format})
	if s.IsPacked() {
		own["format"] = packedFormat
	}
	for key, v := range map[string]any{"holder": s.Holder, "held": s.FieldsDigest, "unready": s.Unready} {
		if v != "" && v != false {
			own[key] = v
		}
	}
	outputs[TenonKey] = encodeMemory(s.Memory, own)
	return toSDK(outputs)
}

// IsPacked reports whether the state has stubs for schemas.
func (s State) IsPacked() bool { return packing.Stubs(s.Live) != nil }

// Fingerprint digests what the resource's manager holds in its live object.
// Whoever changes or removes a field takes it from its manager, so while this equals
// FieldsDigest, and the memory lists no field as drifted or gained, there is no drift.
// No schema is needed to see that.
func (s State) Fingerprint() string {
	digest := sha256.New()
	for _, entry := range doc.List(s.Live, "metadata", "managedFields") {
		if field.ReadManager(entry).Name == s.Memory.Manager {
			fields := doc.Overlay(doc.Map(entry, "fieldsV1"), nil)
			if doc.At(fields, "f:metadata", "f:labels", "f:"+journal.Label) != nil { // it goes once the state is stored
				fields = doc.Clone(fields)
				doc.Delete(fields, "f:metadata", "f:labels", "f:"+journal.Label)
			}
			_ = json.NewEncoder(digest).Encode(fields) // what was decoded from JSON always encodes
		}
	}
	return fmt.Sprintf("%x", digest.Sum(nil)[:8])
}

// IsSettled reports whether the stored object is known to be as it was declared.
func (s State) IsSettled() bool {
	return s.FieldsDigest == s.Fingerprint() && len(s.Memory.Drifted) == 0 && len(s.Memory.Gained) == 0
}
