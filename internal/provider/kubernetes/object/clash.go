package object

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"tenon/internal/doc"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/state"
	"tenon/internal/provider/kubernetes/resource"
)

// waysToAdopt completes the error of a create that found its object there already.
func (o *Object) waysToAdopt(live doc.Object) string {
	if o.run.IsStoredBy(o.req, live) {
		return ", as the object that this one is to replace. Nothing was deleted." +
			"\n  - to have that deleted first, set the resource option deleteBeforeReplace to true. A TypeScript transform that returns its opts sets it to false" +
			"\n  - to have both exist for a moment, give the object another name, or let Pulumi name it" + resource.SameClusterHint
	}
	ref := object.RefOf(live)
	adopt := fmt.Sprintf("\n  - to take it over, add the resource option import: %q, or set the provider's upsertExistingObjects", ref.ID())
	if resource.ComponentOf(o.req.URN) != "" { // a child has no options of its own
		adopt = "\n  - to take it over, set the provider's upsertExistingObjects"
	}
	patch, rename := "\n  - to change only some of its fields, use a "+ref.Kind+"Patch", o.req.RenameHint(ref.Kind, ref.ID())
	authors := plan.Authors(live, o.run.Source(o.req))
	if slices.ContainsFunc(authors, func(a plan.Author) bool { return a.Stack != plan.OtherStack && !a.IsPatch() }) { // for these the engine asks for no diff
		rename += "\n  - if --replace, replaceWith or replacementTrigger is replacing the resource, " + resource.DeleteFirstHint
	}
	switch own := slices.IndexFunc(authors, func(a plan.Author) bool { return a.Stack == plan.ThisStack && !a.IsPatch() }); {
	case own >= 0 && !object.HasManager(live, "helm"):
		if old := schema.FromAPIVersionAndKind(authors[own].APIVersion, ref.Kind); old != o.req.Token.GroupVersionKind {
			rename = fmt.Sprintf("\n  - if the resource has moved to another API version, add the resource option aliases: [{type: %q}]",
				state.Token{GroupVersionKind: old, Extension: o.req.Token.Extension}) + rename
		}
		return ", and this stack made it, or one of the same name. Nothing was deleted." + rename + resource.SameClusterHint + adopt
	case plan.ReleaseOf(live) != "":
		return ", as an object of the Helm release " + plan.ReleaseOf(live) + ", and a create never takes over an object unasked:" + adopt + patch +
			"\nOnce it is taken over, the delete of a Release spares it, but `helm uninstall` does not"
	}
	return ", and a create never takes over an object unasked:" + adopt + patch + rename
}

// earlierManager returns the name under which an earlier run of this resource has written the object, or "".
// A resource that takes the object over goes on under it, or its next change would conflict with it.
func (o *Object) earlierManager(live doc.Object) string {
	for _, a := range o.run.Predecessors(o.req, live) {
		if a.Entry != nil && a.Entry.Resource == o.run.Source(o.req).Origin().Resource && !o.run.Record.Stored.Has(object.UID(live)) {
			return a.Name
		}
	}
	return ""
}
