// Command schemagen writes the files that Tenon derives from Kubernetes' Go API types. Its argument is the root of the
// checkout; go generate runs it.
//
// The SDKs keep every type and field that Kubernetes has removed, so the model of the API only grows: today's types are
// laid over those of the committed file. With -rebuild, old releases are downloaded and read in place of that file.
package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"

	"tenon/internal/provider/kubernetes/api"
)

const (
	modelFile       = "internal/provider/kubernetes/api/builtin.json.gz"
	plainFieldsFile = "internal/kube/field/plainfields.txt"
)

func run(root string, past func() (api.Types, error)) error {
	types, err := past()
	if err != nil {
		return err
	}
	current, err := readCurrent()
	if err != nil {
		return err
	}
	var model bytes.Buffer
	zip, _ := gzip.NewWriterLevel(&model, gzip.BestCompression) // the level is valid
	if err := errors.Join(json.NewEncoder(zip).Encode(overlay(types, current.types)), zip.Close()); err != nil {
		return err
	}
	return errors.Join(
		os.WriteFile(filepath.Join(root, modelFile), model.Bytes(), 0o644),
		os.WriteFile(filepath.Join(root, plainFieldsFile), current.plainFields(), 0o644))
}

func main() {
	rebuild := flag.Bool("rebuild", false, "read old releases of Kubernetes, and not the committed model")
	if flag.Parse(); flag.NArg() != 1 {
		fmt.Fprintln(os.Stderr, "usage: schemagen [-rebuild] CHECKOUT")
		os.Exit(2)
	}
	past := api.BuiltIn
	if *rebuild {
		past = readOldReleases
	}
	if err := run(flag.Arg(0), past); err != nil {
		fmt.Fprintln(os.Stderr, "schemagen:", err)
		os.Exit(1)
	}
}
