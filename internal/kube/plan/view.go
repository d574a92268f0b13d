package plan

import (
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/kube/field"
	"tenon/internal/kube/finding"
	"tenon/internal/kube/journal"
)

// A View is an object as Make sees it before it decides anything. The plan of a Helm
// upgrade and the search for drift start from one, so that they follow the same rules.
type View struct {
	// Now is what is declared, with last time's values where changes are ignored.
	Now, Live *field.Node
	Owners    field.Owners
	// Written holds the fields whose live value comes from our own write.
	Written *fieldpath.Set

	p *planner
}

// ViewOf fails only if the live object's managedFields cannot be read.
func ViewOf(in Input) (View, error) {
	p, err := newPlanner(in)
	if err != nil {
		return View{}, err
	}
	p.applyIgnoreChanges()
	return View{Now: p.now, Live: p.live, Owners: p.found, Written: p.writtenByUs, p: p}, nil
}

// OwnersOf returns the owners of a live field. For a Secret's data those include whoever applied it as stringData.
func (v View) OwnersOf(n *field.Node) []field.Manager { return v.p.ownersOf(n.Path) }

// IsUs reports whether m is the resource's own manager.
func (v View) IsUs(m field.Manager) bool { return v.p.isUs(m) }

// Declares reports whether the program has the field, now or last time.
func (v View) Declares(path fieldpath.Path) bool { return v.p.declared(path) }

// Ignores reports whether ignoreChanges covers a live field.
func (v View) Ignores(n *field.Node) bool {
	return covered(v.p.Options.Ignore, n) || field.Within(v.p.ignored, n.Path)
}

// Declared describes a declared field whose live value differs.
func (v View) Declared(n *field.Node) finding.Field { return v.p.contested(n) }

// Undeclared describes a live field that the program does not declare.
func (v View) Undeclared(n *field.Node) finding.Field { return v.p.contestedLive(n) }

// WasEverSecret reports whether a field is secret, or another resource has written it as a secret, whoever has changed it since.
func (v View) WasEverSecret(f finding.Field) bool {
	return v.p.mayBeSecret(f) || f.At.Overlaps(v.p.StoredSecrets...) || slices.ContainsFunc(v.p.entries, func(e journal.Entry) bool {
		return e.Manager != v.p.Manager && f.At.Overlaps(e.SecretPaths()...)
	})
}

// IsOwnersSecret reports whether a live value is secret by its kind, or by the journal of one of its owners.
func (v View) IsOwnersSecret(n *field.Node) bool { return v.p.isOwnersSecret(n) }

// Yields reports whether a field that others have set differently is left to them.
func (v View) Yields(declared, live *field.Node, isUnchanged bool, others []field.Manager) bool {
	return !isControlAnnotation(declared) && v.p.yields(declared, live, isUnchanged, others)
}

// IsLeftToControllers reports whether controllers alone own a live field, and the kind's table expects them to.
func (v View) IsLeftToControllers(n *field.Node) bool { return v.p.isLeftToControllers(n) }

// IsOnlyAddedTo reports whether the others are controllers that only add to a field, and will do so again after a write.
func (v View) IsOnlyAddedTo(n *field.Node, others []field.Manager) bool {
	return v.p.isOnlyAddedTo(n, others)
}

// IsReplicas reports whether the field is the one that the scale subresource sets.
func (v View) IsReplicas(path fieldpath.Path) bool { return v.p.isReplicas(path) }

// Gives reports whether the user's own rules leave a field to m.
func (r YieldRules) Gives(m field.Manager, n *field.Node) bool { return !r.Off && r.covers(m, n) }
