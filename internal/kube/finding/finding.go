// Package finding says that a field's live value is not the declared one, whose it is, and what becomes of it.
// Plans make findings, and the provider's messages and `tenon drift` all word them here. It does no I/O.
package finding

import (
	"cmp"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
)

// A Field is a field whose live value is not the declared one.
type Field struct {
	Path fieldpath.Path
	// At is the field's position in the declared object.
	At doc.Path
	// Ours is the declared value and Theirs the live one. Either is nil if it is absent.
	Ours, Theirs any
	// Owners lists those who have set the live value.
	Owners []field.Manager
	Fate   Fate

	// Secret is set if the values must not be shown. OursIsPublic then exempts the declared one.
	Secret, OursIsPublic bool
	// Shown, if set, stands for Path in messages.
	Shown string
	// Hidden is "a key" or "an item" if Shown stops short of that, because its name is secret.
	Hidden string

	// Order is set if only the order of a list's items differs. The values are then the items' keys.
	Order bool
	// Forgotten is set if the declared value is not known any more, so that Ours is nil.
	Forgotten bool
	// Beside, if set, names the declared field that this one cannot stand beside.
	Beside string
	// Note, if set, says why the field has its fate. Cause adds the server's own words.
	Note, Cause string
	// InRelease is set if a Helm release's manifest declares the field, and not the program.
	InRelease bool
}

// A Fate is what the next update does about a field.
type Fate string

// The four fates. Their names are part of the output of `tenon drift`.
const (
	// Restored means that the declared value is written again, or an undeclared one removed.
	Restored Fate = "restore"
	// Yielded means that the field is left to a controller which is meant to write it.
	Yielded Fate = "yield"
	// Conflicting means that the update fails.
	Conflicting Fate = "conflict"
	// Left means that the update does nothing about it.
	Left Fate = "leave"
)

// As returns the field with a fate.
func (f Field) As(fate Fate) Field {
	f.Fate = fate
	return f
}

// Name spells the field for a message.
func (f Field) Name() string { return cmp.Or(f.Shown, field.Spell(f.Path)) }

// Overlaps reports whether one of two fields is the other, or lies inside it.
func (f Field) Overlaps(other Field) bool {
	n := min(len(f.Path), len(other.Path))
	return f.Path[:n].Equals(other.Path[:n])
}
