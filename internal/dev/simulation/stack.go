package simulation

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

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

// pulumiScript stands in for `pulumi stack export` and `pulumi stack history`. It prints the files that a stack publishes.
const pulumiScript = `#!/bin/sh
for argument; do
	case $argument in --stack=*) exec cat "${0%/*}/${argument#--stack=}.$2" ;; esac
done
exit 1
`

// originOf returns the declaration that a stored resource came from.
func originOf(e *engine.State) *resource { return e.Origin.(*resource) }

func uidOf(e *engine.State) string { return doc.String(plain(e.Outputs), "metadata", "uid") }

func addressOf(e *engine.State) address {
	return address{originOf(e).kind, doc.String(plain(e.Outputs), "metadata", "name")}
}

// A stack is what a Pulumi backend keeps.
type stack struct {
	name       string
	providerID string
	settings   doc.Object
	entries    []*engine.State
	// updates is the stack's history, newest first.
	updates []doc.Object

	// dir holds pulumiScript. published and publishedUpdates tell what its files have.
	dir              string
	published        []*engine.State
	publishedUpdates int
}

func newStack(name, dir string, settings doc.Object) *stack {
	return &stack{name: name, providerID: rand.Text(), settings: settings, dir: dir, updates: []doc.Object{}, publishedUpdates: -1}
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

// record adds a run that has ended by itself to the history.
func (s *stack) record(kind string, started time.Time, failed bool, changes map[string]int) {
	const layout = "2006-01-02T15:04:05.000Z"
	result := "succeeded"
	if failed {
		result = "failed"
	}
	s.updates = slices.Insert(s.updates, 0, doc.Object{
		"version": len(s.updates) + 1, "kind": kind, "result": result, "resourceChanges": changes,
		"startTime": started.UTC().Format(layout), "endTime": time.Now().UTC().Format(layout),
	})
}

// publish brings the files that pulumiScript prints up to date.
func (s *stack) publish() error {
	if s.publishedUpdates == len(s.updates) && slices.Equal(s.published, s.entries) {
		return nil
	}
	s.published, s.publishedUpdates = slices.Clone(s.entries), len(s.updates)
	if err := os.WriteFile(filepath.Join(s.dir, s.name+".history"), []byte(encode(s.updates)), 0o600); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(s.dir, s.name+".export"), s.export(false), 0o600)
}

// export returns what `pulumi stack export` would print.
func (s *stack) export(showSecrets bool) []byte {
	seal := func(bag *structpb.Struct) any {
		return mapSecrets(bag.AsMap(), func(value any) any {
			if showSecrets {
				return doc.Object{signatureKey: secretSignature, "plaintext": encode(value)}
			}
			return doc.Object{signatureKey: secretSignature, "ciphertext": "v1:sealed"}
		})
	}
	resources := []doc.Object{
		{"urn": s.urn("pulumi:pulumi:Stack", "simulation-"+s.name), "type": "pulumi:pulumi:Stack"},
		{"urn": s.providerURN(), "type": providerType, "custom": true, "id": s.providerID, "inputs": s.settings, "outputs": s.settings},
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
