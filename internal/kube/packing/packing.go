// Package packing keeps the large schemas of a CRD out of the state's tree. The engine pays for each byte and each node of the
// state at every step, and a chart's CRDs are most of both. So a stub with a digest stands for each such schema, and the
// inputs have the schemas themselves in one compressed string. The package does no I/O.
package packing

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"tenon/internal/doc"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
)

// Key is the input that holds the string. The engine's display hides it.
const Key = "__packedSchemas"

// A stub is a string where an API server wants an object, so no provider can apply one. A valid stub would prune every custom resource.
const stubPrefix = "packed by Tenon, sha256:"

// largeSchema is the size, in bytes of JSON, from which a schema is packed.
const largeSchema = 8 << 10

// Schemas gives the schema that each stub stands for.
type Schemas map[string]any

// Paths returns the positions of a CRD's schemas, one for each version. It returns none for another kind.
func Paths(crd doc.Object) (paths []doc.Path) {
	if object.RefOf(crd).GroupKind == kinds.CRD {
		for i := range doc.List(crd, "spec", "versions") {
			paths = append(paths, doc.Keys("spec", "versions").Index(i).Key("schema").Key("openAPIV3Schema"))
		}
	}
	return paths
}

// IsStub reports whether a value stands for a schema.
func IsStub(v any) bool { return strings.HasPrefix(doc.String(v), stubPrefix) }

// Stubs returns, for each version of a CRD, its stub or "". It returns nil if the CRD has no stub.
func Stubs(crd doc.Object) []string {
	var stubs []string
	for _, at := range Paths(crd) {
		if stubs = append(stubs, ""); IsStub(at.Get(crd)) {
			stubs[len(stubs)-1] = doc.String(at.Get(crd))
		}
	}
	if cmp.Or(stubs...) == "" {
		return nil
	}
	return stubs
}

// encode returns a schema's stub, and its JSON. A stub is its own.
func encode(schema any) (stub string, text json.RawMessage) {
	if IsStub(schema) {
		return doc.String(schema), nil
	}
	text, _ = json.Marshal(schema) // documents always encode, with their keys in order
	return fmt.Sprintf("%s%.12x", stubPrefix, sha256.Sum256(text)), text
}

// edited returns a copy of a CRD, without the Key, in which each version's schema is what edit makes of it. The rest is shared.
func edited(crd doc.Object, edit func(version int, schema any) any) doc.Object {
	paths := Paths(crd)
	if len(paths) == 0 {
		return crd
	}
	versions := slices.Clone(doc.List(crd, "spec", "versions"))
	for i, at := range paths {
		if schema := at.Get(crd); schema != nil && !doc.IsUnknown(schema) {
			wrapper := maps.Clone(doc.Map(versions[i], "schema"))
			wrapper["openAPIV3Schema"] = edit(i, schema)
			version := maps.Clone(doc.Map(versions[i]))
			version["schema"], versions[i] = wrapper, version
		}
	}
	crd = doc.Overlay(crd, doc.Object{"spec": doc.Object{"versions": versions}})
	delete(crd, Key)
	return crd
}

// Pack returns a CRD's inputs with the large schemas packed. It keeps the string of the old inputs if the schemas are the same.
func Pack(inputs, old doc.Object) doc.Object {
	large := map[string]json.RawMessage{}
	packed := edited(inputs, func(_ int, schema any) any {
		stub, text := encode(schema)
		if len(text) < largeSchema || doc.HasUnknown(schema) {
			return schema
		}
		large[stub] = text
		return stub
	})
	switch {
	case len(large) == 0:
		return inputs
	case slices.Equal(Stubs(packed), Stubs(old)) && doc.String(old, Key) != "":
		packed[Key] = old[Key]
	default:
		packed[Key] = compress(large)
	}
	return packed
}

// HasLargeSchema reports whether an object is a CRD that Pack would change.
func HasLargeSchema(obj doc.Object) bool {
	return slices.ContainsFunc(Paths(obj), func(at doc.Path) bool {
		_, text := encode(at.Get(obj))
		return len(text) >= largeSchema
	})
}

// Hide returns a CRD with a stub for each schema that the inputs have packed.
func Hide(crd, inputs doc.Object) doc.Object {
	stubs := Stubs(inputs)
	return edited(crd, func(i int, schema any) any {
		if i >= len(stubs) || stubs[i] == "" {
			return schema
		}
		stub, _ := encode(schema)
		return stub
	})
}

// Add records the schemas that a CRD has, whole or in its string.
func (s Schemas) Add(crd doc.Object) error {
	for _, at := range Paths(crd) {
		if schema := at.Get(crd); doc.Map(schema) != nil {
			stub, _ := encode(schema)
			s[stub] = schema
		}
	}
	var packed doc.Object
	if text := doc.String(crd, Key); text != "" && Inflate(text, &packed) != nil {
		return errors.New(Key + " in its stored inputs is damaged")
	}
	maps.Copy(s, packed)
	return nil
}

// Unpack returns a CRD with each stub that s knows replaced by its schema.
func (s Schemas) Unpack(crd doc.Object) doc.Object {
	return edited(crd, func(_ int, schema any) any {
		if known := s[doc.String(schema)]; known != nil {
			return known
		}
		return schema
	})
}
