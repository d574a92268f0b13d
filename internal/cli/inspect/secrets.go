package inspect

import (
	"encoding/base64"
	"slices"
	"strings"
	"unicode/utf8"

	"tenon/internal/doc"
	"tenon/internal/kube/object"
	"tenon/internal/provider/awsnative"
	"tenon/internal/provider/wire"
)

// The lengths from which a secret, or one line of a secret, is recognised anywhere in the stack. Shorter
// texts, such as a port's number, turn up by chance; they are masked only in their own resource.
const shortestSecret, shortestLine = 6, 20

// SecretsOf collects the secret inputs of all the stack's resources, the stack's secret
// outputs and those of other providers' resources, and the data of any Secrets among the objects.
func SecretsOf(stored []Stored, objects ...doc.Object) wire.Redactor {
	var texts []any
	collect := func(obj doc.Object, paths []doc.Path) {
		for _, path := range paths {
			doc.Any(path.Get(obj), func(v any) bool {
				texts = append(texts, distinctive(doc.String(v))...)
				return false
			})
		}
	}
	for _, r := range stored {
		collect(r.Inputs, append(object.SecretPaths(r.Inputs), r.InputSecrets...))
		// A Kubernetes resource's outputs mark much that is no secret, such as all of a list.
		if !strings.Contains(r.Provider, "pulumi:providers:kubernetes::") {
			collect(r.Outputs, slices.DeleteFunc(slices.Clone(r.OutputSecrets), awsnative.IsBookkeeping))
		}
	}
	for _, obj := range objects {
		collect(obj, object.SecretPaths(obj))
	}
	return wire.NewRedactor(wire.Document{Object: doc.Object{"texts": texts}, Secrets: []doc.Path{doc.Keys("texts")}})
}

// distinctive returns the texts by which a secret can be recognised.
func distinctive(secret string) []any {
	plain := secret
	if decoded, err := base64.StdEncoding.DecodeString(secret); err == nil && utf8.Valid(decoded) {
		plain = string(decoded)
	}
	var texts []any
	if trimmed := strings.TrimSpace(plain); len(trimmed) >= shortestSecret {
		texts = append(texts, secret, trimmed)
	}
	for line := range strings.Lines(plain) {
		if line = strings.TrimSpace(line); len(line) >= shortestLine {
			texts = append(texts, line)
		}
	}
	return texts
}
