package change

import (
	"reflect"
	"slices"

	"tenon/internal/doc"
)

// A Redactor recognises the text of secrets.
type Redactor interface {
	// Redact replaces each secret in a text.
	Redact(text string) string
	// Finds reports whether a value repeats a secret.
	Finds(v any) bool
}

// Masked returns the plan without anything that repeats a secret, and with Unknown in place of each doc.Unknown.
// It cannot recognise what was derived from a secret, so whoever makes a plan must mask those values by their position.
func (p Plan) Masked(secrets Redactor) Plan {
	p.Object, p.Via = secrets.Redact(p.Object), secrets.Redact(p.Via)
	p.Fields, p.Notes = slices.Clone(p.Fields), slices.Clone(p.Notes)
	for i := range p.Fields {
		f := &p.Fields[i]
		f.Path, f.SetBy = secrets.Redact(f.Path), secrets.Redact(f.SetBy)
		differed := !reflect.DeepEqual(f.Old, f.New)
		if f.Old, f.New = mask(f.Old, secrets), mask(f.New, secrets); differed && reflect.DeepEqual(f.Old, f.New) {
			f.Old, f.New = Secret, Secret
		}
	}
	for i := range p.Notes {
		n := &p.Notes[i]
		n.Text, n.Items = secrets.Redact(n.Text), slices.Clone(n.Items)
		for j, item := range n.Items {
			n.Items[j] = secrets.Redact(item)
		}
	}
	return p
}

func mask(v any, secrets Redactor) any {
	switch v := v.(type) {
	case doc.Unknown:
		return Unknown
	case []any:
		masked := make([]any, len(v))
		for i, item := range v {
			masked[i] = mask(item, secrets)
		}
		return masked
	case doc.Object:
		masked := make(doc.Object, len(v))
		for key, child := range v {
			if secrets.Finds(key) {
				return Secret
			}
			masked[key] = mask(child, secrets)
		}
		return masked
	}
	if secrets.Finds(v) {
		return Secret
	}
	return v
}
