// Command awstable writes the table of CloudFormation schemas that the aws-native
// provider ships. update.sh fetches its other sources and runs it.
package main

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/natefinch/atomic"

	"tenon/internal/doc"
)

func main() {
	if len(os.Args) != 5 {
		fmt.Fprintln(os.Stderr, "usage: awstable AWS-SCHEMAS.{zip,tar.gz} CFN-LINT-SCHEMAS SERVICE-SPEC.json.gz OUT.zip")
		os.Exit(2)
	}
	if err := run(os.Args[1], os.Args[2], os.Args[3], os.Args[4]); err != nil {
		fmt.Fprintln(os.Stderr, "awstable:", err)
		os.Exit(1)
	}
}

// schemas holds CloudFormation schemas by their type's name.
type schemas map[string]doc.Object

func run(archive, lintDir, specFile, out string) error {
	published, err := readArchive(archive)
	if err != nil {
		return fmt.Errorf("%s: %w", archive, err)
	}
	linted, err := readLinter(lintDir)
	if err != nil {
		return fmt.Errorf("%s: %w", lintDir, err)
	}
	spec, err := readSpec(specFile)
	if err != nil {
		return fmt.Errorf("%s: %w", specFile, err)
	}
	types, err := combine(published, linted, spec)
	if err != nil {
		return err
	}
	return write(types, out)
}

func write(types schemas, out string) error {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for _, name := range slices.Sorted(maps.Keys(types)) {
		entry, err := writer.Create(name)
		if err == nil {
			err = json.NewEncoder(entry).Encode(types[name])
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	if err := writer.Close(); err != nil {
		return err
	}
	return atomic.WriteFile(out, &archive)
}
