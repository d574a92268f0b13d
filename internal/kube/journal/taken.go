package journal

import (
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
)

// Taken is a value that a Patch overwrote, and whose it was.
type Taken struct {
	Path fieldpath.Path
	// Value is nil for a zero that the server does not store, yet records an owner for.
	Value any
	// Owners is empty for a value that had none, such as a default.
	Owners []field.Manager
	// Removed is set if the Patch put no value in its place. Excluded is set as well if it
	// was removed because it cannot stand beside one of the Patch's own fields.
	Removed, Excluded bool
	// Secret keeps the value out of the journal. Only Pulumi's state has it, encrypted.
	Secret bool
	// Lost is set if the value is not known: the journal could not hold it, and the run died before the state did.
	Lost bool
}

// Encode returns the record as the state and the journal store it.
func (t Taken) Encode() doc.Object {
	owners := []any{}
	for _, m := range t.Owners {
		owners = append(owners, m.Encode())
	}
	raw := doc.Object{"path": field.EncodePath(t.Path), "value": t.Value, "owners": owners}
	for key, set := range map[string]bool{"removed": t.Removed, "excluded": t.Excluded, "lost": t.Lost, "secret": t.Secret} {
		if set {
			raw[key] = true
		}
	}
	return raw
}

// DecodeTaken is the reverse of Encode.
func DecodeTaken(raw any) (Taken, error) {
	t := Taken{
		Value: doc.At(raw, "value"), Removed: doc.Bool(raw, "removed"), Excluded: doc.Bool(raw, "excluded"),
		Lost: doc.Bool(raw, "lost"), Secret: doc.Bool(raw, "secret"),
	}
	for _, owner := range doc.List(raw, "owners") {
		t.Owners = append(t.Owners, field.ReadManager(owner))
	}
	var err error
	t.Path, err = field.DecodePath(doc.List(raw, "path"))
	return t, err
}

// Find returns the record for a field, or nil.
func Find(records []Taken, path fieldpath.Path) *Taken {
	if i := slices.IndexFunc(records, func(t Taken) bool { return t.Path.Equals(path) }); i >= 0 {
		return &records[i]
	}
	return nil
}
