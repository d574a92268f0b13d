package object

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/state"
	"tenon/internal/provider/kubernetes/resource"
	"tenon/internal/provider/wire"
)

// waysToAdopt completes the error of a create that found its object there already.
func (o *Object) waysToAdopt(ctx context.Context, live doc.Object) string {
	ref := object.RefOf(live)
	adopt := fmt.Sprintf("\n  - to take it over, add the resource option import: %q, or set the provider's upsertExistingObjects", ref.ID())
	if resource.ComponentOf(o.req.URN) != "" { // a child has no options of its own
		adopt = "\n  - to take it over, set the provider's upsertExistingObjects"
	}
	var old wire.Stored
	alias, holder := `{name: "<its old name>"}`, o.run.FindStored(ctx, o.req, func(r wire.Stored) bool {
		old = r
		token, err := state.ParseToken(string(r.URN.Type()))
		return err == nil && token.Kind == ref.Kind && object.UID(r.Outputs) == object.UID(live)
	})
	switch {
	case holder == o.req.URN:
		return ", and this very resource has it. Nothing was deleted." + resource.SameClusterHint + adopt
	case holder != "":
		rename := cmp.Or(resource.RenamedComponentHint(old, o.req.URN, ref.ID()), resource.RenameHint(resource.AliasFor(holder, o.req.URN)))
		return fmt.Sprintf(", and resource %q of this stack has it. Nothing was deleted.", holder.Name()) + rename + adopt
	case plan.ReleaseOf(live) != "":
		return ", as an object of the Helm release " + plan.ReleaseOf(live) + ", and a create never takes over an object unasked:" + adopt +
			"\n  - to change only some of its fields, use a " + ref.Kind + "Patch" +
			"\nOnce it is taken over, the delete of a Release spares it, but `helm uninstall` does not"
	case !slices.ContainsFunc(object.Managers(live), func(m field.Manager) bool { return plan.IsNameOf(m.Name, o.req.Stack(), ref) }):
		return ", and a create never takes over an object unasked:" + adopt +
			"\n  - to change only some of its fields, use a " + ref.Kind + "Patch" +
			"\n  - if the resource was renamed in the program, add its old name to the aliases option"
	}
	for _, m := range object.Managers(live) {
		if old := object.GVK(doc.Object{"apiVersion": m.APIVersion, "kind": ref.Kind}); plan.IsNameOf(m.Name, o.req.Stack(), ref) && old != o.req.Token.GroupVersionKind {
			alias = fmt.Sprintf("{type: %q}", state.Token{GroupVersionKind: old, Extension: o.req.Token.Extension})
		}
	}
	return ", and this stack made it. Nothing was deleted." + resource.RenameHint(alias) + resource.SameClusterHint +
		"\n  - if an interrupted run left it, `tenon doctor` confirms that" + adopt
}

// abandonedManager returns the name under which an interrupted run of this stack wrote the object, or "".
// A resource that takes the object over goes on under it, or its next change would conflict with it.
func (o *Object) abandonedManager(ctx context.Context, live doc.Object) string {
	for _, m := range object.Managers(live) {
		name := m.Name
		if !plan.IsNameOf(name, o.req.Stack(), object.RefOf(live)) {
			continue
		}
		stored := o.run.StackState(ctx, o.req)
		if stored != nil && !slices.ContainsFunc(stored, func(r wire.Stored) bool { return state.UsesManager(r.Outputs, name) }) {
			return name
		}
	}
	return ""
}
