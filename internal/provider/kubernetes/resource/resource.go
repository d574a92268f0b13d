// Package resource is what the sorts of resource have in common: the engine's request
// about one of them, and the answers that each must give.
package resource

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"tenon/internal/doc"
	"tenon/internal/kube/object"
	"tenon/internal/provider/wire"
)

// A Resource answers one Request.
type Resource interface {
	// Check completes the inputs, and lists those that cannot be used.
	Check(context.Context, Naming) (wire.Document, []BadInput, error)
	Diff(context.Context) (Difference, error)
	Create(context.Context) (Outcome, error)
	Update(context.Context) (Outcome, error)
	// Read serves a refresh, an import or a get.
	Read(ctx context.Context, id string) (Outcome, error)
	Delete(context.Context) error
	// Title is how an error names the resource. It is "" if the engine's own name for it must do.
	Title() string
}

// Naming is what the engine offers for an object that has no name.
type Naming struct {
	Seed    []byte
	Options *pulumirpc.CheckRequest_AutonamingOptions
}

// A BadInput is an input that cannot be used.
type BadInput struct {
	At     doc.Path
	Reason string
}

// Bad returns the BadInput at a path.
func Bad(at doc.Path, reason string) BadInput { return BadInput{at, reason} }

// A Difference is the answer to Diff.
type Difference struct {
	Entries []wire.DiffEntry
	// DeleteFirst says that a replacement, whoever asks for it, needs the old object's name.
	DeleteFirst bool
}

// Replaces reports whether some change needs a new object.
func (d Difference) Replaces() bool {
	return slices.ContainsFunc(d.Entries, func(e wire.DiffEntry) bool { return e.Replaces })
}

// EntryFor shows a difference between old and new inputs.
func EntryFor(change doc.Difference) wire.DiffEntry {
	entry := wire.DiffEntry{At: change.At, Kind: pulumirpc.PropertyDiff_UPDATE, FromInputs: true}
	if change.Added {
		entry.Kind = pulumirpc.PropertyDiff_ADD
	} else if change.Removed {
		entry.Kind = pulumirpc.PropertyDiff_DELETE
	}
	return entry
}

// An Outcome is a resource's new state. Outputs beside an error mean that the
// failure was partial. No outputs after a read mean that the resource is gone.
type Outcome struct {
	ID              string
	Outputs, Inputs wire.Document
}

// ParseID reads the ID that the user gave to import or to get.
func ParseID(id string) (object.Ref, error) {
	ref := object.Ref{Namespace: "default", Name: id}
	if namespace, name, found := strings.Cut(id, "/"); found {
		ref.Namespace, ref.Name = cmp.Or(namespace, ref.Namespace), name
	}
	if ref.Name == "" || strings.Contains(ref.Name, "/") {
		return ref, fmt.Errorf("ID %q is neither namespace/name nor a name", id)
	}
	return ref, nil
}
