package drift

import (
	"encoding/base64"
	"slices"
	"strings"
	"unicode/utf8"

	"tenon/internal/cli/inspect"
	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/finding"
	"tenon/internal/kube/object"
	"tenon/internal/provider/awsnative"
	single "tenon/internal/provider/kubernetes/object"
	"tenon/internal/provider/wire"
)

// The lengths from which a secret, or one line of a secret, is recognised anywhere in the stack. Shorter
// texts, such as a port's number, turn up by chance; they are masked only in their own resource.
const shortestSecret, shortestLine = 6, 20

// secretsOf collects the secret inputs of all the stack's resources, the stack's secret
// outputs and those of other providers' resources, and the live data of the stack's Secrets.
func secretsOf(stored []inspect.Stored, all []sighting) wire.Redactor {
	var texts []any
	collect := func(obj doc.Object, paths []doc.Path) {
		for _, path := range paths {
			doc.Any(path.Get(obj), func(v any) bool {
				texts = append(texts, distinctive(doc.String(v))...)
				return false
			})
		}
	}
	for _, r := range stored {
		collect(r.Inputs, append(object.SecretPaths(r.Inputs), r.InputSecrets...))
		// A Kubernetes resource's outputs mark much that is no secret, such as all of a list.
		if !strings.Contains(r.Provider, "pulumi:providers:kubernetes::") {
			collect(r.Outputs, slices.DeleteFunc(slices.Clone(r.OutputSecrets), awsnative.IsBookkeeping))
		}
	}
	for _, s := range all {
		for _, obj := range []doc.Object{s.in.Live, s.in.Now, s.before} {
			collect(obj, object.SecretPaths(obj))
		}
	}
	return wire.NewRedactor(wire.Document{Object: doc.Object{"texts": texts}, Secrets: []doc.Path{doc.Keys("texts")}})
}

// distinctive returns the texts by which a secret can be recognised.
func distinctive(secret string) []any {
	plain := secret
	if decoded, err := base64.StdEncoding.DecodeString(secret); err == nil && utf8.Valid(decoded) {
		plain = string(decoded)
	}
	var texts []any
	if trimmed := strings.TrimSpace(plain); len(trimmed) >= shortestSecret {
		texts = append(texts, secret, trimmed)
	}
	for line := range strings.Lines(plain) {
		if line = strings.TrimSpace(line); len(line) >= shortestLine {
			texts = append(texts, line)
		}
	}
	return texts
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
