package kubernetes

import (
	"os"
	"path/filepath"
	"testing"

	. "tenon/internal/dev/testbed"
)

func TestOnlyOurOwnCachedSchemaGetsAVersion(t *testing.T) {
	const ours, theirs = `{"name":"ours"}`, `{"name":"else"}`
	folder := t.TempDir()
	files := map[string][2]string{
		"kubernetes-4.34.2.json":                      {ours, `{"version":"4.34.2","name":"ours"}`},
		"kubernetes-4.35.0-alpha.1-0123456789ab.json": {ours, `{"version":"4.35.0-alpha.1","name":"ours"}`},
		"kubernetes-4.30.0.json":                      {theirs, theirs},
		"kubernetes-cert-manager-1.0.0.json":          {ours, ours},
	}
	for name, text := range files {
		Must(t, os.WriteFile(filepath.Join(folder, name), []byte(text[0]), 0o600))
	}
	addVersions(folder, ours)
	addVersions(folder, ours)
	for name, text := range files {
		have, err := os.ReadFile(filepath.Join(folder, name))
		Must(t, err)
		Equal(t, name, string(have), text[1])
	}
}
