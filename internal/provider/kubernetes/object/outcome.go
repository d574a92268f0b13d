package object

import (
	"context"
	"slices"

	"tenon/internal/doc"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/state"
	"tenon/internal/provider/kubernetes/resource"
)

// observe puts a later copy of the object into the state, with a note of where it has left the server's answer to our last write.
// That needs the kind's schema only if a declared value has changed.
func (o *Object) observe(ctx context.Context, s *state.State, live doc.Object) error {
	if !s.Memory.AgreesWith(live) {
		kind, err := o.run.KindOf(ctx, live)
		if err != nil {
			return err
		}
		if s.Memory, err = s.Memory.Observe(kind, o.scope(), live); err != nil {
			return err
		}
	}
	s.Live, s.Memory.Seen = live, live
	return nil
}

// OutcomeOf encodes a state, with its secrets marked. secrets adds positions in the live object that other resources made secret.
func (o *Object) OutcomeOf(s state.State, secrets ...doc.Path) resource.Outcome {
	if isNameless(o.req.News.Object) { // a name in __inputs would look, to the official provider, like one to remove
		s.Memory.Declared = doc.Clone(s.Memory.Declared)
		doc.Delete(s.Memory.Declared, "metadata", "name")
	}
	secrets = append(secrets, journal.SecretPaths(s.Live)...)
	if slices.ContainsFunc(s.Memory.Taken, func(t plan.Taken) bool { return t.Secret }) {
		secrets = append(secrets, state.Copies()...)
	}
	outputs := o.protect(s.Encode(), secrets)
	o.packCopies(s, outputs)
	return resource.Outcome{ID: object.RefOf(s.Live).ID(), Outputs: outputs}
}
