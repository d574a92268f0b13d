package inspect

import (
	"errors"
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"k8s.io/apimachinery/pkg/util/json"

	"tenon/internal/doc"
)

// A Stored is one resource in a stack's state. A secret that the export did not decrypt is unknown.
type Stored struct {
	URN urn.URN
	ID  string
	// Parent is the resource's parent, or "".
	Parent urn.URN
	// Provider is its provider's URN and ID, joined by "::".
	Provider        string
	Inputs, Outputs doc.Object
	IgnoreChanges   []string
	// InputSecrets and OutputSecrets are the positions of the secret values.
	InputSecrets, OutputSecrets []doc.Path
	// Managed is unset for a resource that is only read, or is about to be deleted.
	Managed bool
	// Creating is set if the engine died while it was being created.
	Creating bool
	// Kept is set if a destroy leaves it, because it is protected or retained on delete.
	Kept bool
	// Retained is set if its delete leaves it where it is.
	Retained bool
	// DeletedWith is the resource whose delete makes the engine skip this one's, or "".
	DeletedWith urn.URN
}

// ReadExport reads what pulumi stack export prints, however a shell has saved it.
func ReadExport(data []byte) ([]Stored, error) {
	var export doc.Object
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || json.Unmarshal(data, &export) != nil || doc.Map(export, "deployment") == nil {
		return nil, errors.New("it is not the JSON that `pulumi stack export` prints") // the parser's words could quote a secret
	}
	var resources []Stored
	add := func(raw any, creating bool) {
		name, parseErr := urn.Parse(doc.String(raw, "urn"))
		if parseErr != nil {
			err = fmt.Errorf("a resource's URN is damaged: %w", parseErr)
		}
		var inputs, outputs secrets
		in, out := inputs.reveal(doc.At(raw, "inputs"), nil), outputs.reveal(doc.At(raw, "outputs"), nil)
		r := Stored{
			URN: name, Parent: urn.URN(doc.String(raw, "parent")), ID: doc.String(raw, "id"), Provider: doc.String(raw, "provider"), Creating: creating,
			Inputs: doc.Map(in), InputSecrets: inputs, Outputs: doc.Map(out), OutputSecrets: outputs,
			Managed:  doc.Bool(raw, "custom") && !doc.Bool(raw, "external") && !doc.Bool(raw, "delete"),
			Kept:     doc.Bool(raw, "protect") || doc.Bool(raw, "retainOnDelete"),
			Retained: doc.Bool(raw, "retainOnDelete"), DeletedWith: urn.URN(doc.String(raw, "deletedWith")),
		}
		for _, path := range doc.List(raw, "ignoreChanges") {
			r.IgnoreChanges = append(r.IgnoreChanges, doc.String(path))
		}
		resources = append(resources, r)
	}
	for _, raw := range doc.List(export, "deployment", "resources") {
		add(raw, false)
	}
	for _, operation := range doc.List(export, "deployment", "pending_operations") {
		if doc.String(operation, "type") == "creating" {
			add(doc.At(operation, "resource"), true)
		}
	}
	return resources, err
}

// secrets lists the positions of the secret values in a document.
type secrets []doc.Path

// reveal replaces each secret with its value, in place, and notes its position.
func (s *secrets) reveal(v any, at doc.Path) any {
	switch v := v.(type) {
	case []any:
		for i, item := range v {
			v[i] = s.reveal(item, at.Index(i))
		}
	case doc.Object:
		if v[sig.Key] == sig.Secret {
			*s = append(*s, at)
			var plain any
			if json.Unmarshal([]byte(doc.String(v, "plaintext")), &plain) != nil {
				return doc.Unknown{}
			}
			return s.reveal(plain, at)
		}
		for key, child := range v {
			v[key] = s.reveal(child, at.Key(key))
		}
	}
	return v
}
