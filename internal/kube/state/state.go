// Package state is the format of a Kubernetes resource's stored outputs: the
// live object, the official provider's three keys beside it, and one of our own.
// docs/architecture.md describes it.
package state

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

// The keys beside the live object's own.
const (
	InputsKey         = "__inputs"
	TenonKey          = "__tenon"
	managerKey        = "__fieldManager"
	initialVersionKey = "__initialApiVersion"
)

// format is the version of what lies under TenonKey.
const format = int64(1)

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
}

// Decode reads a resource's outputs. engineInputs, the engine's own copy of the
// last inputs, counts only for state that another provider wrote.
func Decode(outputs, engineInputs doc.Object) (State, error) {
	outputs = ToCluster(outputs)
	if live, inputs := doc.Map(outputs, "live"), doc.Map(outputs, "inputs"); live != nil && inputs != nil && outputs["kind"] == nil {
		outputs = doc.Overlay(live, doc.Object{InputsKey: inputs}) // the earliest releases' layout
	}
	own := doc.Map(outputs, TenonKey)
	s := State{
		Live:              withoutKeys(outputs),
		InitialAPIVersion: doc.String(outputs, initialVersionKey),
		Holder:            doc.String(own, "holder"),
		Unready:           doc.Bool(own, "unready"),
		FieldsDigest:      doc.String(own, "held"),
		Cluster:           decodeCluster(own),
		Memory: plan.Memory{
			Declared:  withoutKeys(doc.Map(outputs, InputsKey)),
			Manager:   doc.String(outputs, managerKey),
			Inherited: own == nil,
		},
	}
	if s.Memory.Inherited {
		s.Memory.EngineInputs = ToCluster(engineInputs)
		object.FoldStringData(s.Memory.Declared)
		object.FoldStringData(s.Memory.EngineInputs)
		s.Holder = doc.String(s.Live, "metadata", "annotations", plan.HolderAnnotation)
		return s, nil
	}
	if err := checkFormat(own); err != nil {
		return s, err
	}
	for _, raw := range doc.List(own, "taken") {
		taken, err := decodeTaken(raw)
		if err != nil {
			return s, fmt.Errorf("%s.taken in its state is damaged: %w", TenonKey, err)
		}
		s.Memory.Taken = append(s.Memory.Taken, taken)
	}
	return s, nil
}

// UsesManager reports whether a resource, or an item of a List, writes under the name.
func UsesManager(outputs doc.Object, name string) bool {
	return outputs[managerKey] == name || slices.ContainsFunc(doc.List(outputs, "items"), func(item any) bool { return UsesManager(doc.Map(item), name) })
}

func checkFormat(own doc.Object) error {
	if found := doc.Int(own, "format"); found > format {
		return fmt.Errorf("its state is in format %d, which a newer Tenon wrote: upgrade Tenon", found)
	} else if found != format {
		return fmt.Errorf("%s.format in its state is damaged: it should be the whole number %d", TenonKey, format)
	}
	return nil
}

func withoutKeys(obj doc.Object) doc.Object {
	if obj == nil {
		return nil
	}
	obj = doc.Overlay(obj, nil)
	for _, key := range []string{InputsKey, TenonKey, managerKey, initialVersionKey} {
		delete(obj, key)
	}
	return obj
}

// Encode returns the outputs to store. Inherited state stays foreign until we have written its object.
func (s State) Encode() (doc.Object, error) {
	outputs := doc.Overlay(s.Live, nil)
	outputs[InputsKey], outputs[initialVersionKey] = Exact(s.Memory.Declared), s.InitialAPIVersion
	if s.Memory.Declared == nil {
		delete(outputs, InputsKey)
	}
	if s.InitialAPIVersion == "" {
		outputs[initialVersionKey] = s.Live["apiVersion"]
	}
	if s.Memory.Manager != "" {
		outputs[managerKey] = s.Memory.Manager
	}
	if s.Memory.Inherited {
		return toSDK(outputs), nil
	}

	own := s.Cluster.encode(doc.Object{"format": format})
	for key, v := range map[string]any{"holder": s.Holder, "held": s.FieldsDigest, "unready": s.Unready} {
		if v != "" && v != false {
			own[key] = v
		}
	}
	for _, taken := range s.Memory.Taken {
		raw, err := encodeTaken(taken)
		if err != nil {
			return nil, err
		}
		own["taken"] = append(doc.List(own, "taken"), raw)
	}
	outputs[TenonKey] = own
	return toSDK(outputs), nil
}

func encodeTaken(t plan.Taken) (doc.Object, error) {
	path, owners := []any{}, []any{}
	for _, element := range t.Path {
		text, err := fieldpath.SerializePathElement(element)
		if err != nil {
			return nil, err
		}
		path = append(path, text)
	}
	for _, m := range t.Owners {
		owners = append(owners, m.Encode())
	}
	encoded := doc.Object{"path": path, "value": t.Value, "owners": owners}
	if t.Removed {
		encoded["removed"] = true
	}
	return Exact(encoded), nil
}

func decodeTaken(raw any) (plan.Taken, error) {
	t := plan.Taken{Value: doc.At(raw, "value"), Removed: doc.Bool(raw, "removed")}
	for _, text := range doc.List(raw, "path") {
		element, err := fieldpath.DeserializePathElement(doc.String(text))
		if err != nil {
			return t, err
		}
		t.Path = append(t.Path, element)
	}
	if len(t.Path) == 0 {
		return t, fmt.Errorf("an entry has no path")
	}
	for _, owner := range doc.List(raw, "owners") {
		t.Owners = append(t.Owners, field.ReadManager(owner))
	}
	return t, nil
}

// Fingerprint digests what the resource's manager holds in its live object.
// Whoever changes or removes a field takes it from its manager, so while this
// equals FieldsDigest there is no drift, and no schema is needed to see that.
func (s State) Fingerprint() string {
	digest := sha256.New()
	for _, entry := range doc.List(s.Live, "metadata", "managedFields") {
		if field.ReadManager(entry).Name == s.Memory.Manager {
			// Encoding what was decoded from JSON cannot fail.
			_ = json.NewEncoder(digest).Encode(doc.At(entry, "fieldsV1"))
		}
	}
	return fmt.Sprintf("%x", digest.Sum(nil)[:8])
}
