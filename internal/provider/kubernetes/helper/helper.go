// Package helper has the children of a helm.sh/v4:Chart that stand for no object: those that run its hooks, and
// those that keep its generated values. docs/helm.md describes them.
//
// A helper's inputs and outputs have the shape of an object of a kind that no cluster serves. So a transform
// that expects metadata finds some, and a provider that does not know the type finds nothing to delete.
package helper

import (
	"crypto/rand"
	"errors"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"

	"tenon/internal/doc"
	"tenon/internal/kube/packing"
	"tenon/internal/kube/state"
)

// The helpers' types.
const (
	HooksType     = "kubernetes:helm.sh/v4:Hooks"
	GeneratedType = "kubernetes:helm.sh/v4:GeneratedValues"
)

// shell returns the keys that make a helper's inputs or outputs look like an object.
func shell(helperType string) doc.Object {
	kind := helperType[strings.LastIndex(helperType, ":")+1:]
	return doc.Object{"apiVersion": "helm.sh/v4", "kind": kind, "metadata": doc.Object{"name": strings.ToLower(kind)}}
}

// newOutputs returns the keys that every helper's outputs have. Without the inputs among them, the official provider takes a refresh for an import.
func newOutputs(helperType string) doc.Object {
	return doc.Overlay(shell(helperType), doc.Object{state.InputsKey: shell(helperType)})
}

// A helper's name is its Chart's, a colon and its role. A role has no colon.
func split(helper urn.URN) (chart urn.URN, role string) {
	text := strings.Replace(string(helper), "$"+string(helper.Type())+"::", "::", 1)
	i := strings.LastIndex(text, ":") // a URN always has one
	return urn.URN(text[:i]), text[i+1:]
}

func unpack(text string, target any) error {
	if packing.Inflate(text, target) != nil {
		return errors.New("its state is damaged: have any transform pass this resource by, or remove it with `pulumi state delete`")
	}
	return nil
}

func newID() string { return strings.ToLower(rand.Text()[:8]) }
