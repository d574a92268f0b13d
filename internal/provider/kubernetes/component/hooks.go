package component

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"tenon/internal/doc"
	"tenon/internal/helm/render"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
	"tenon/internal/provider/kubernetes/resource"
	"tenon/internal/provider/kubernetes/run"
	"tenon/internal/provider/wire"
)

// withoutUnknownHooks drops the hooks that name an unknown event, as Helm does. The first release made children of
// them, and to drop such a child would delete it. So a hook goes only if the stack's state shows that it is not there.
func withoutUnknownHooks(ctx context.Context, r *run.Run, log *wire.Log, hooks []manifest.Document) []manifest.Document {
	return slices.DeleteFunc(hooks, func(d manifest.Document) bool {
		if !render.HasUnknownEvent(d.Object) {
			return false
		}
		reason := "the stack has it already"
		if stored, isKnown := stackState(ctx, r); !isKnown {
			reason = "the stack's state could not be read to see whether the stack has it"
		} else if !slices.ContainsFunc(stored, func(s wire.Stored) bool { return mayBeChildFor(s, d.Object) }) {
			return true
		}
		log.Warn(fmt.Sprintf("Helm would drop %s, since it does not know the hook %q. It is kept, because %s. A transformation can omit it, which deletes it",
			object.RefOf(d.Object), object.Annotation(d.Object, render.HookAnnotation), reason))
		return false
	})
}

// unknownID is the ID that the engine gives a provider that a preview has yet to create.
const unknownID = "04da6b54-80e4-46f7-96ec-b56ff0331ba9"

// stackState returns the resources of the provider's stack. They are known to be this stack's if the provider is
// among them. A provider that a preview has yet to create cannot be, but a preview deletes nothing.
func stackState(ctx context.Context, r *run.Run) (stored []wire.Stored, isKnown bool) {
	if r.ProviderURN == "" {
		return nil, false
	}
	stored = r.StackState(ctx, &resource.Request{URN: r.ProviderURN})
	isPreviewed := r.ProviderID == "" || r.ProviderID == unknownID
	return stored, isPreviewed || slices.ContainsFunc(stored, func(s wire.Stored) bool { return s.ID == r.ProviderID })
}

// mayBeChildFor reports whether a helm.v3.Chart may have made the resource from the hook.
// The match is loose, because a transformation can change the name or remove the annotation.
func mayBeChildFor(s wire.Stored, hook doc.Object) bool {
	ref := object.RefOf(hook)
	if !strings.Contains(string(s.URN.QualifiedType()), "kubernetes:helm.sh/v") || string(s.URN.Type().Name()) != ref.Kind {
		return false
	}
	return strings.Contains(s.URN.Name(), ref.Name) || object.Annotation(s.Inputs, render.HookAnnotation) == object.Annotation(hook, render.HookAnnotation)
}
