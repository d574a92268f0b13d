package object

import (
	"errors"
	"reflect"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"tenon/internal/doc"
	"tenon/internal/kube/state"
	"tenon/internal/provider/wire"
)

var errNoInputs = errors.New("its state is lean, and the engine did not send its stored inputs: upgrade Pulumi, or restore the resource's inputs in the state")

// leans reports whether to store a state lean. inputs are those that the engine stores beside it if the call succeeds.
func (o *Object) leans(s state.State, inputs wire.Document) bool {
	// A List can fail after this item has succeeded, and the engine then keeps the old inputs.
	isItem := strings.HasSuffix(string(o.req.URN.Type()), "List")
	// An export hides secrets, so what reads one could not tell the declared fields.
	if !o.run.Settings.LeanState || o.run.Settings.ClientSide || o.isPatch() || isItem || len(inputs.Secrets) > 0 {
		return false
	}
	return !o.ignoresFields(s.Memory.Declared) && s.MayBeLean(inputs.Object)
}

func (o *Object) ignoresFields(declared doc.Object) bool {
	options, err := o.options(declared)
	return err != nil || len(options.Ignore) > 0
}

// keepApplied returns a change if lean state would otherwise lose what was applied. With no diff the engine stores the new
// inputs, and an edit of an ignored field would pass for applied. The update writes nothing, and stores the whole copy again.
func (o *Object) keepApplied(declared doc.Object, stored state.State) []wire.DiffEntry {
	if !stored.Lean || reflect.DeepEqual(stored.Memory.Declared["spec"], declared["spec"]) || !o.ignoresFields(declared) {
		return nil
	}
	o.req.Log.Info("an ignored field has been edited, so the state takes back its whole copy of the inputs; the object is not changed")
	return []wire.DiffEntry{{At: doc.Keys("spec"), Kind: pulumirpc.PropertyDiff_UPDATE, FromInputs: true}}
}
