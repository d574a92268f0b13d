// Command awstable writes the table of CloudFormation schemas. update.sh runs it.
package main

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tenon/internal/doc"
)

func main() {
	if len(os.Args) != 4 {
		fmt.Fprintln(os.Stderr, "usage: awstable CFN-LINT-SCHEMAS SERVICE-SPEC.json.gz OUT.zip")
		os.Exit(2)
	}
	if err := run(os.Args[1], os.Args[2], os.Args[3]); err != nil {
		fmt.Fprintln(os.Stderr, "awstable:", err)
		os.Exit(1)
	}
}

func run(lint, spec, out string) error {
	// The published SDK has these two, which neither source lists.
	types := map[string][]byte{"AWS::DataSync::StorageSystem": nil, "AWS::DynamoDB::Backup": nil}
	if err := addNames(types, spec); err != nil {
		return err
	}
	if err := addSchemas(types, lint); err != nil {
		return err
	}
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for _, name := range slices.Sorted(maps.Keys(types)) {
		entry, err := writer.Create(name)
		if err == nil {
			_, err = entry.Write(types[name])
		}
		if err != nil {
			return err
		}
	}
	if err := writer.Close(); err != nil {
		return err
	}
	return os.WriteFile(out, archive.Bytes(), 0o644)
}

func addNames(types map[string][]byte, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	unpacked, err := gzip.NewReader(file)
	if err != nil {
		return err
	}
	var db doc.Object
	if err := json.NewDecoder(unpacked).Decode(&db); err != nil {
		return err
	}
	for _, entity := range doc.List(db, "schema", "resource", "entities") {
		types[doc.String(entity, "cloudFormationType")] = nil
	}
	return nil
}

var listedType = regexp.MustCompile(`"((?:AWS|Alexa)::\w+::\w+)": "(\w+)"`)

// addSchemas takes each type from us-east-1, or else from the first region that has it.
func addSchemas(types map[string][]byte, dir string) error {
	regions, err := filepath.Glob(filepath.Join(dir, "providers", "*.py"))
	if err != nil {
		return err
	}
	for _, region := range append([]string{filepath.Join(dir, "providers", "us_east_1.py")}, regions...) {
		index, err := os.ReadFile(region)
		if err != nil {
			return err
		}
		for _, match := range listedType.FindAllStringSubmatch(string(index), -1) {
			if types[match[1]] != nil {
				continue
			}
			var schema doc.Object
			data, err := os.ReadFile(filepath.Join(dir, "resources", match[2]+".json"))
			if err == nil {
				err = json.Unmarshal(data, &schema)
			}
			if err == nil && schema["primaryIdentifier"] != nil {
				trim(schema, schema)
				types[match[1]], err = json.Marshal(schema)
			}
			if err != nil {
				return fmt.Errorf("%s: %w", match[1], err)
			}
		}
	}
	return nil
}

// kept lists the keywords that the provider or the stand-in reads. It leaves out the linter's own.
var kept = strings.Fields(`typeName primaryIdentifier readOnlyProperties writeOnlyProperties createOnlyProperties
	conditionalCreateOnlyProperties propertyTransform replacementStrategy tagging definitions
	$ref type properties additionalProperties patternProperties required items oneOf anyOf allOf enum const default
	pattern minLength maxLength minimum maximum multipleOf minItems maxItems uniqueItems insertionOrder`)

func trim(node, root doc.Object) {
	for key, v := range node {
		switch {
		case !slices.Contains(kept, key):
			delete(node, key)
		case key == "$ref" && doc.At(root, strings.Split(doc.String(v), "/")[1:]...) == nil:
			delete(node, key) // a dangling reference means free-form JSON
		case key == "properties" || key == "patternProperties" || key == "definitions":
			for _, child := range doc.Map(v) {
				trim(doc.Map(child), root)
			}
		case key == "items" || key == "additionalProperties":
			trim(doc.Map(v), root)
		case strings.HasSuffix(key, "Of"):
			for _, branch := range doc.List(v) {
				trim(doc.Map(branch), root)
			}
		}
	}
}
