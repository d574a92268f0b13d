package simulation

import (
	"fmt"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"tenon/internal/dev/engine"
	"tenon/internal/doc"
)

// How Pulumi marks a secret.
const (
	signatureKey    = "4dabf18193072939515e22adb298388d"
	secretSignature = "1b47061264138c4ac30d75fd1eb44270"
)

const providerType = "pulumi:providers:kubernetes"

// originOf returns the declaration that a stored resource came from.
func originOf(e *engine.State) *resource { return e.Origin.(*resource) }

func uidOf(e *engine.State) string { return doc.String(plain(e.Outputs), "metadata", "uid") }

func addressOf(e *engine.State) address {
	return address{originOf(e).kind, doc.String(plain(e.Outputs), "metadata", "name")}
}

// A stack is what a Pulumi backend keeps.
type stack struct {
	name string
	// providerID is empty until the first update, and again after a destroy.
	providerID string
	settings   doc.Object
	entries    []*engine.State
}

func (s *stack) urn(token, name string) string {
	return fmt.Sprintf("urn:pulumi:%s::simulation::%s::%s", s.name, token, name)
}

func (s *stack) urnOf(r *resource) string { return s.urn(r.token(), r.name) }

func (s *stack) providerURN() string { return s.urn(providerType, "cluster") }

// holders returns the entries of whole resources that stand for an object.
func (s *stack) holders(uid string) []*engine.State {
	return slices.DeleteFunc(slices.Clone(s.entries), func(e *engine.State) bool { return originOf(e).patch || e.PendingReplacement || uidOf(e) != uid })
}

func (s *stack) entriesOf(r *resource) []*engine.State {
	return slices.DeleteFunc(slices.Clone(s.entries), func(e *engine.State) bool { return originOf(e) != r })
}

// export returns what `pulumi stack export --show-secrets` would print.
func (s *stack) export() []byte {
	seal := func(bag *structpb.Struct) any {
		return mapSecrets(bag.AsMap(), func(value any) any { return doc.Object{signatureKey: secretSignature, "plaintext": encode(value)} })
	}
	resources := []doc.Object{
		{"urn": s.urn("pulumi:pulumi:Stack", "simulation-"+s.name), "type": "pulumi:pulumi:Stack"},
	}
	if s.providerID != "" {
		resources = append(resources, doc.Object{
			"urn": s.providerURN(), "type": providerType, "custom": true, "id": s.providerID, "inputs": s.settings, "outputs": s.settings,
		})
	}
	for _, e := range s.entries {
		resources = append(resources, doc.Object{
			"urn": e.URN, "type": originOf(e).token(), "custom": true, "id": e.ID, "provider": s.providerURN() + "::" + s.providerID,
			"inputs": seal(e.Inputs), "outputs": seal(e.Outputs),
			"delete": e.Replaced, "pendingReplacement": e.PendingReplacement, "retainOnDelete": originOf(e).retain,
		})
	}
	return []byte(encode(doc.Object{"version": 3, "deployment": doc.Object{"resources": resources}}))
}

// plain returns a property bag without its secret marks.
func plain(bag *structpb.Struct) doc.Object {
	return doc.Map(mapSecrets(bag.AsMap(), func(value any) any { return value }))
}

// unencrypted returns the text of a property bag that a state file has in clear.
func unencrypted(bag *structpb.Struct) string {
	return encode(mapSecrets(bag.AsMap(), func(any) any { return nil }))
}

// mapSecrets replaces each secret in place, from the inside out.
func mapSecrets(v any, replace func(value any) any) any {
	switch v := v.(type) {
	case []any:
		for i, item := range v {
			v[i] = mapSecrets(item, replace)
		}
	case doc.Object:
		if v[signatureKey] == secretSignature {
			return replace(mapSecrets(v["value"], replace))
		}
		for key, child := range v {
			v[key] = mapSecrets(child, replace)
		}
	}
	return v
}
