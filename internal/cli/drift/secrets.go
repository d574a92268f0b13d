package drift

import (
	"slices"

	"tenon/internal/cli/inspect"
	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/finding"
	single "tenon/internal/provider/kubernetes/object"
	"tenon/internal/provider/wire"
)

// secretsOf collects the stack's secrets, with the live data of its Secrets.
func secretsOf(stored []inspect.Stored, all []sighting) wire.Redactor {
	var objects []doc.Object
	for _, s := range all {
		objects = append(objects, s.in.Live, s.in.Now, s.before)
	}
	return inspect.SecretsOf(stored, objects...)
}

// shownPart cuts a position short at a map or a list that is secret as a whole, since its keys are too.
func shownPart(m inspect.Member, at doc.Path) doc.Path {
	for _, secret := range single.SecretKeys(m.OldInputs) {
		if at.HasPrefix(secret) {
			at = secret
		}
	}
	return at
}

// spell returns a field's path, less the keys that are secret.
func (s sighting) spell(d finding.Field, secrets wire.Redactor) string {
	path := d.Path[:len(shownPart(s.member, d.At))]
	declared := s.in.Kind.Shape.Tree(s.in.Now)
	for i := range path {
		n := declared.Find(path[:i+1])
		isSecret := func(n *field.Node) bool {
			return slices.ContainsFunc(s.in.Secrets, func(secret doc.Path) bool { return slices.Equal(secret, n.At) })
		}
		switch {
		case i > 0 && n == nil && secrets.Finds(field.Spell(path[i:i+1])),
			n != nil && n.IsItem() && (isSecret(n) || slices.ContainsFunc(n.Children(), func(key *field.Node) bool { return key.IsKey() && isSecret(key) })):
			return field.Spell(path[:i])
		}
	}
	return field.Spell(path)
}
