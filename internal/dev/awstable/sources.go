package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"tenon/internal/doc"
)

// readArchive reads AWS's CloudformationSchema.zip, or the same files in a .tar.gz.
func readArchive(file string) (schemas, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	found, read := schemas{}, readZip
	if !strings.HasSuffix(file, ".zip") {
		read = readTarball
	}
	if err := read(data, found); err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, errors.New("it holds no resource schema")
	}
	return found, nil
}

func readZip(data []byte, into schemas) error {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return err
	}
	for _, entry := range archive.File {
		if !isSchemaFile(entry.Name) {
			continue
		}
		text, err := fs.ReadFile(archive, entry.Name)
		if err == nil {
			err = into.add(entry.Name, text)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func readTarball(data []byte, into schemas) error {
	unpacked, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return err
	}
	for archive := tar.NewReader(unpacked); ; {
		entry, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		text, err := io.ReadAll(archive)
		if err == nil && isSchemaFile(entry.Name) {
			err = into.add(entry.Name, text)
		}
		if err != nil {
			return err
		}
	}
}

// isSchemaFile passes over the hidden files that macOS adds to an archive.
func isSchemaFile(name string) bool {
	return strings.HasSuffix(name, ".json") && !strings.HasPrefix(path.Base(name), ".")
}

// add keeps the first schema that it is given for a type.
func (s schemas) add(file string, text []byte) error {
	var schema doc.Object
	if err := json.Unmarshal(text, &schema); err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	if name := doc.String(schema, "typeName"); s[name] == nil && schema["primaryIdentifier"] != nil {
		s[name] = schema
	}
	return nil
}

var listedType = regexp.MustCompile(`"((?:AWS|Alexa)::\w+::\w+)": "(\w+)"`)

// readLinter reads cfn-lint's schemas. It takes each from us-east-1, or else from the first region that has it.
func readLinter(dir string) (schemas, error) {
	regions, err := filepath.Glob(filepath.Join(dir, "providers", "*.py"))
	if err != nil {
		return nil, err
	}
	found := schemas{}
	for _, region := range append([]string{filepath.Join(dir, "providers", "us_east_1.py")}, regions...) {
		index, err := os.ReadFile(region)
		if err != nil {
			return nil, err
		}
		for _, match := range listedType.FindAllStringSubmatch(string(index), -1) {
			if found[match[1]] != nil {
				continue
			}
			text, err := os.ReadFile(filepath.Join(dir, "resources", match[2]+".json"))
			if err == nil {
				err = found.add(match[1], text)
			}
			if err != nil {
				return nil, err
			}
		}
	}
	return found, nil
}
