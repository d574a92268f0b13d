package chartinput

import (
	"encoding/json"
	"strings"

	"tenon/internal/doc"
	"tenon/internal/provider/wire"
)

// Redactor returns a function that masks texts that were found in a chart's objects. The API server may
// quote an object as JSON inside a quoted string, and a post-renderer may print a long value line by line.
func Redactor(secrets []string) func(message string) string {
	const shortestLine = 6 // a line such as "}" says nothing, and is in many messages
	var spellings []any
	for _, secret := range secrets {
		inJSON, _ := json.Marshal(secret)
		spellings = append(spellings, secret, string(inJSON[1:len(inJSON)-1]))
		for line := range strings.Lines(secret) {
			if line = strings.TrimSpace(line); len(line) >= shortestLine && line != secret {
				spellings = append(spellings, line)
			}
		}
	}
	return wire.NewRedactor(wire.Document{Object: doc.Object{"all": spellings}, Secrets: []doc.Path{nil}}).Redact
}

// SecretValues returns the secret paths within a document's values, leaving out those that lead to nothing.
func SecretValues(d wire.Document) []doc.Path {
	var paths []doc.Path
	values := d.Sub(doc.Keys("values"))
	for _, path := range values.Secrets {
		if path.Get(values.Object) != nil {
			paths = append(paths, path)
		}
	}
	return paths
}
