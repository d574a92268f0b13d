// Package table holds the CloudFormation schemas that Tenon ships. The generator in
// internal/dev/awstable makes the archive.
package table

import (
	"archive/zip"
	"bytes"
	_ "embed"
	"errors"
	"io/fs"
	"sync"
)

// archive has an entry for each type, by its name. Each is compressed alone, so
// that loading one costs no more than that one.
//
//go:embed types.zip
var archive []byte

var open = sync.OnceValue(func() *zip.Reader {
	reader, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		panic(err) // it is part of the program
	}
	return reader
})

// Names lists every type, sorted.
func Names() []string {
	names := make([]string, len(open().File))
	for i, file := range open().File {
		names[i] = file.Name
	}
	return names
}

// Schema returns a type's schema as JSON. It is empty if the table has none.
func Schema(name string) ([]byte, error) {
	data, err := fs.ReadFile(open(), name)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrInvalid) {
		return nil, nil
	}
	return data, err
}
