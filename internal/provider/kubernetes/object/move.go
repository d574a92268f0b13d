package object

import (
	"fmt"

	"tenon/internal/doc"
	"tenon/internal/kube/plan"
	"tenon/internal/provider/kubernetes/resource"
	"tenon/internal/provider/kubernetes/settings"
)

// An unaskedMove is the preview of a component's child whose object a Helm release has. All the release's objects
// meet the same fate, so only the first says so.
type unaskedMove struct {
	error
	// isSure says that no Release of the program could delete the object before the create.
	isFirst, isSure bool
}

func (m unaskedMove) Unwrap() error { return m.error }

// asUnaskedMove returns nil unless a create that has found a live object is one.
func (o *Object) asUnaskedMove(exists error, live doc.Object) error {
	release := plan.ReleaseOf(live)
	if !o.req.Preview || release == "" || plan.HasResource(live) || resource.ComponentOf(o.req.URN) == "" {
		return nil
	}
	err := fmt.Errorf("%w, as an object of the Helm release %s, and a create never takes over an object unasked. "+
		"To take over all of that release's objects that the program declares, run this and then the same command again:\n    %s",
		exists, release, settings.Command(o.run.ProviderURN, "upsertExistingObjects", "true"))
	return unaskedMove{err, o.run.UnaskedMoves.PutFirst(release, o.req) == o.req, !o.run.DeclaresRelease(release)}
}
