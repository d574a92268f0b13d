package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"tenon/internal/doc"
	"tenon/internal/sandbox/parts"
)

// readArchive reads AWS's CloudformationSchema.zip, or the same files in a .tar.gz.
func readArchive(name string) (schemas, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	found := schemas{}
	err = parts.EachIn(file, func(entry string, content io.Reader) error {
		text, err := io.ReadAll(content)
		if err != nil || !isSchemaFile(entry) {
			return err
		}
		return found.add(entry, text)
	})
	if err == nil && len(found) == 0 {
		err = errors.New("it holds no resource schema")
	}
	return found, err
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
