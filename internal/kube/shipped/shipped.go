// Package shipped has the OpenAPI schemas of the built-in kinds, as recent versions of Kubernetes publish them. A server sends
// megabytes for these, uncompressed, to every run with an empty cache. Each document is filed under the hash that its server
// gives it, so it is used only for a server that has the very same one.
package shipped

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"

	"tenon/internal/kube/field"
)

// archives has one file for each version of Kubernetes. The command in internal/dev/shipschemas writes them.
//
//go:embed *.zip
var archives embed.FS

// Key names a document, given its path below /openapi/v3 and its hash.
func Key(path, hash string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(path+hash))) }

// Find returns the schemas of the document with a Key, without their descriptions, if it is one of those shipped.
func Find(key string) (models field.Models, found bool) {
	names, _ := fs.Glob(archives, "*.zip") // the pattern is valid
	for _, name := range names {
		if data, err := read(name, key); err == nil {
			err = json.Unmarshal(data, &models)
			return models, err == nil
		}
	}
	return models, false
}

func read(archive, key string) ([]byte, error) {
	data, err := archives.ReadFile(archive)
	if err != nil {
		return nil, err
	}
	files, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	return fs.ReadFile(files, key)
}
