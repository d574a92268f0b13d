// Package samples has a valid object of each built-in kind, and the edits to try on one: a change of each field
// that the server's schema has. It serves the searches for what the table in package kinds lacks.
package samples

import (
	_ "embed"

	"tenon/internal/doc"
	"tenon/internal/kube/manifest"
)

//go:embed samples.yaml
var samples []byte

// All returns the samples.
func All() ([]doc.Object, error) {
	documents, err := manifest.Decode("samples.yaml", samples)
	return manifest.Objects(documents), err
}
