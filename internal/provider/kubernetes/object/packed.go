package object

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/object"
	"tenon/internal/kube/packing"
	"tenon/internal/kube/state"
	"tenon/internal/provider/kubernetes/resource"
	"tenon/internal/provider/wire"
)

// This file writes lean state. It packs a CRD's large schemas on their way into the state, and unpacks them before a plan is made,
// so that no plan knows.

var errNoInputs = errors.New("its outputs rely on its stored inputs, which the engine did not send or which have been edited: " +
	"upgrade Pulumi, or run `pulumi refresh` with the setting leanState false")

// packInputs packs the checked inputs of a component's CRD. The program itself never sees those.
func (o *Object) packInputs(inputs wire.Document) wire.Document {
	s, old := o.run.Settings, o.req.OldInputs.Object
	wanted := s.LeanState && !o.run.Record.KeptWhole.Has(keyOf(inputs.Object))
	if s.Trial {
		wanted = packing.Stubs(old) != nil
	}
	if wanted && resource.ComponentOf(o.req.URN) != "" && !o.isPatch() && !o.isItem() && s.RenderTo == "" && !inputs.HasSecret(doc.Keys("spec")) {
		inputs.Object = packing.Pack(inputs.Object, old)
	}
	return inputs
}

// withSchemas replaces the stubs that ignoreChanges has copied from the old inputs into the new ones.
// If the official provider has dropped their string, the stubs stay, and the outputs have the schemas.
func (o *Object) withSchemas(news doc.Object) (doc.Object, error) {
	if packing.Stubs(news) == nil {
		return news, nil
	}
	schemas := packing.Schemas{}
	err := schemas.Add(o.req.OldInputs.Object)
	if news = schemas.Unpack(news); err == nil && packing.Stubs(news) != nil && !slices.Equal(packing.Stubs(news), packing.Stubs(o.req.OldInputs.Object)) {
		err = errors.New("its schema is a stub that Tenon made for another resource: declare the schema itself")
	}
	return news, err
}

// unpack gives a state, and the object that the program declares, their schemas back. The server may have stored a schema
// in other words than we sent. If the live object, which may be nil, no longer has those, ours stand in for them.
func (o *Object) unpack(stored state.State, declared, live doc.Object) (state.State, doc.Object, error) {
	if !stored.IsPacked() && packing.Stubs(declared) == nil && packing.Stubs(o.req.OldInputs.Object) == nil {
		return stored, declared, nil
	}
	schemas, old, news := packing.Schemas{}, o.req.OldInputs.Object, o.req.News.Object
	err := errors.Join(schemas.Add(state.ToCluster(old)), schemas.Add(live))
	if old[packing.Key] == nil {
		err = errors.Join(err, schemas.Add(stored.Memory.Declared))
	}
	if news[packing.Key] != nil && news[packing.Key] != old[packing.Key] {
		err = errors.Join(err, schemas.Add(news))
	}
	m := &stored.Memory
	m.Declared, m.EngineInputs, declared = schemas.Unpack(m.Declared), schemas.Unpack(m.EngineInputs), schemas.Unpack(declared)
	for i, stub := range packing.Stubs(stored.Live) {
		if stub != "" && schemas[stub] == nil {
			schemas[stub] = packing.Paths(stored.Live)[i].Get(m.Declared)
		}
	}
	stored.Live = schemas.Unpack(stored.Live)
	if m.Seen = stored.Live; err == nil && (stored.IsPacked() || packing.Stubs(m.Declared) != nil) {
		err = errNoInputs
	}
	return stored, declared, err
}

// respelled reads the live object if the state has a stub for a schema that only the server knows in full. Otherwise it returns nil.
func (o *Object) respelled(ctx context.Context, stored state.State) doc.Object {
	if o.run.Cluster == nil || !stored.IsPacked() || slices.Equal(packing.Stubs(stored.Live), packing.Stubs(stored.Memory.Declared)) {
		return nil
	}
	_, live, _ := o.run.Cluster.Find(ctx, object.GVK(stored.Live), object.RefOf(stored.Live)) // the write reads it again, and reports a failure
	return live
}

// packOutputs puts stubs into a state, if the inputs that the engine stores beside it have the very same schemas packed.
// It leaves it whole after drift or a failure, and if anything in it may be secret. before is the state as it was stored.
func (o *Object) packOutputs(s state.State, inputs doc.Object, before state.State) state.State {
	stubs := packing.Stubs(inputs)
	hasSecrets := len(o.req.News.Secrets)+len(o.req.OldInputs.Secrets)+len(o.req.Outputs.Secrets) > 0
	if stubs == nil || inputs[packing.Key] == nil || hasSecrets || s.Unready || o.run.Settings.Trial && !before.IsPacked() {
		return s
	}
	declared, live := packing.Hide(s.Memory.Declared, inputs), packing.Hide(s.Live, inputs)
	// Whoever changes a schema takes the list of versions from our manager.
	isOurs := len(s.Memory.Drifted) == 0 && slices.ContainsFunc(doc.List(s.Live, "metadata", "managedFields"), func(entry any) bool {
		return field.ReadManager(entry).Name == s.Memory.Manager && doc.At(entry, "fieldsV1", "f:spec", "f:versions") != nil
	})
	isAsWritten := isOurs || slices.Equal(packing.Stubs(live), stubs)
	if isAsWritten && slices.Equal(packing.Stubs(declared), stubs) && len(packing.Stubs(live)) == len(stubs) {
		s.Live, s.Memory.Declared = live, declared
	}
	return s
}

// packCopies compacts the parts of a state's outputs that repeat others: the owners, and the copy of the inputs. That copy stops
// the official provider, so it is packed only beside a packed CRD, which does so anyway.
func (o *Object) packCopies(s state.State, outputs wire.Document) {
	owners, inputs := state.HasPackedOwners(o.req.Outputs.Object), state.HasPackedInputs(o.req.Outputs.Object)
	if settings := o.run.Settings; !settings.Trial {
		isBeside := o.run.Record.BesidePacked.Has(keyOf(o.req.News.Object)) && resource.ComponentOf(o.req.URN) != "" && settings.RenderTo == ""
		owners, inputs = settings.LeanState, settings.LeanState && (inputs || isBeside)
	}
	if owners && !outputs.HasSecret(doc.Keys("metadata", "managedFields")) {
		state.PackOwners(outputs.Object)
	}
	if inputs && len(outputs.Secrets) == 0 && packing.Paths(s.Live) == nil { // packOutputs decides for a CRD
		s.PackInputs(outputs.Object)
	}
}

// keepApplied returns a change if the outputs would otherwise lose what was applied. They rely on the stored inputs, and with
// no diff the engine stores the new ones, such as an edit of an ignored field. The update writes nothing, and stores outputs that fit.
func (o *Object) keepApplied(declared doc.Object, stored state.State) []wire.DiffEntry {
	applied, now := stored.Memory.Declared, declared
	switch {
	case stored.IsPacked():
		applied, now = doc.Object{"spec": packing.Stubs(applied)}, doc.Object{"spec": packing.Stubs(packing.Hide(now, applied))}
	case !stored.Lean || len(o.req.IgnoreChanges) == 0:
		return nil
	}
	if reflect.DeepEqual(applied["spec"], now["spec"]) {
		return nil
	}
	o.req.Log.Info("the state takes a new copy of the inputs; the object is not changed")
	return []wire.DiffEntry{{At: doc.Keys("spec"), Kind: pulumirpc.PropertyDiff_UPDATE, FromInputs: true}}
}

// atStubs shows a change inside a packed schema as a change of its stub, and says what it is. stored and declared are unpacked.
func (o *Object) atStubs(entries []wire.DiffEntry, stored state.State, declared doc.Object) []wire.DiffEntry {
	for _, at := range packing.Paths(declared) {
		if !packing.IsStub(at.Get(o.req.News.Object)) && !packing.IsStub(at.Get(o.req.OldInputs.Object)) {
			continue
		}
		isChanged := false
		for i, e := range entries {
			if e.At.HasPrefix(at) {
				entries[i].At, entries[i].Kind = at, pulumirpc.PropertyDiff_UPDATE
			}
			if at.HasPrefix(entries[i].At) { // against the outputs, the engine would print a whole schema after drift
				isChanged, entries[i].FromInputs = true, true
			}
		}
		version := at[:3].Key("name").Get(declared)
		for j, old := range packing.Paths(stored.Live) {
			if isChanged && doc.At(doc.List(stored.Live, "spec", "versions")[j], "name") == version && !reflect.DeepEqual(old.Get(stored.Live), at.Get(declared)) {
				o.req.Log.Info(fmt.Sprintf("the schema of version %v %s", version, packing.Summary(old.Get(stored.Live), at.Get(declared))))
			}
		}
	}
	return entries
}
