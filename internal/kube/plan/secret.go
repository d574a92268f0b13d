package plan

import (
	"slices"

	"tenon/internal/kube/field"
	"tenon/internal/kube/finding"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/object"
)

// contested describes a declared field whose live value differs.
func (p *planner) contested(leaf *field.Node) finding.Field {
	return finding.Field{
		Path: leaf.Path, At: leaf.At, Ours: leaf.Value, Theirs: p.live.Find(leaf.Path).ValueOrNil(), Owners: p.others(leaf.Path),
		Secret: leaf.At.Overlaps(p.Secrets...) || p.isOwnersSecret(leaf),
	}
}

// contestedLive describes a live field that the program does not declare. Its position in
// a list says nothing about the program's, so a list with any secret in it counts as secret.
func (p *planner) contestedLive(n *field.Node) finding.Field {
	return finding.Field{
		Path: n.Path, At: n.At, Theirs: n.Value, Owners: slices.DeleteFunc(p.found.Of(n.Path), p.isUs),
		Secret: n.At.UpToList().Overlaps(slices.Concat(p.Secrets, p.StoredSecrets)...) || p.isOwnersSecret(n),
	}
}

// isOwnersSecret reports whether a field's live value is secret by its kind, or by the journal of one of its owners.
func (p *planner) isOwnersSecret(n *field.Node) bool {
	return n.At.Overlaps(object.SecretPaths(p.Live)...) || slices.ContainsFunc(p.found.Of(n.Path), func(m field.Manager) bool {
		return slices.ContainsFunc(p.entries, func(e journal.Entry) bool {
			// A Release writes its entry under one of Helm's names, and a field may be under another.
			isOwners := e.Manager == m.Name || IsHelms(m) && IsHelms(field.Manager{Name: e.Manager})
			return isOwners && n.At.Overlaps(e.SecretPaths()...)
		})
	})
}

// mayBeSecret reports whether a value must stay out of the journal. A Pulumi resource
// with no journal of its own does not say which of its values are secret.
func (p *planner) mayBeSecret(c finding.Field) bool {
	return c.Secret || slices.ContainsFunc(c.Owners, func(m field.Manager) bool {
		return IsPulumis(m) && journal.Of(p.entries, m.Name) == nil
	})
}
