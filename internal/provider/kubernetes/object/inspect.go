package object

import (
	"context"
	"slices"

	"tenon/internal/doc"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/state"
	"tenon/internal/provider/wire"
)

// Inspect returns what `pulumi up --refresh` would make its plan from, if the program is still the one that was last
// applied. It only reads. The input's Live is nil if the object is gone. before is the object as the state has it.
func (o *Object) Inspect(ctx context.Context) (in plan.Input, before doc.Object, err error) {
	stored, err := o.Stored()
	if err != nil {
		return in, nil, err
	}
	if stored, _, err = o.unpack(stored, nil, o.respelled(ctx, stored)); err != nil {
		return in, nil, err
	}
	before, in.Scope = stored.Live, o.scope()
	if in.Live, err = o.reread(ctx, &stored, false); err != nil {
		return in, before, err
	}
	if in.Now, in.Last = stored.Memory.Declared, stored.Memory; len(stored.Memory.EngineInputs) > 0 {
		in.Now = stored.Memory.EngineInputs
	}
	in.Manager = managerOf(in.Now, stored)
	in.Secrets, in.StoredSecrets = o.storedSecrets(stored.Memory.Declared)
	if in.Options, err = o.options(in.Now); err == nil && in.Live != nil {
		in.Kind, err = o.run.KindOf(ctx, in.Live)
	}
	return in, before, err
}

// storedSecrets returns the positions of the secret inputs, and those of the other secrets in the stored object.
// The outputs mark all of a list that has one secret in it. Where the inputs say which value that is, the rest of the list is no secret.
func (o *Object) storedSecrets(applied doc.Object) (inputs, others []doc.Path) {
	engines := state.ToCluster(o.req.OldInputs.Object)
	inputs = inputSecrets(o.req.OldInputs)
	for _, path := range slices.Concat(o.req.Outputs.Secrets, o.req.Outputs.Sub(doc.Keys(state.InputsKey)).Secrets) {
		// After a failed update, or with ignoreChanges, the engine's inputs are not the ones that were applied.
		isExact := len(doc.Compare(path.Get(applied), path.Get(engines))) == 0
		if !isExact || !slices.ContainsFunc(inputs, func(input doc.Path) bool { return slices.Equal(input.UpToList(), path) }) {
			others = append(others, path)
		}
	}
	return inputs, append(others, object.SecretPaths(o.req.Outputs.Object)...)
}

// SecretKeys returns the positions of the maps and lists in some inputs whose keys must not be shown.
func SecretKeys(inputs wire.Document) []doc.Path {
	return slices.DeleteFunc(slices.Clone(inputs.Secrets), func(path doc.Path) bool { return len(path) == 0 || !mayHideKeys(inputs, path) })
}
