// Command schemagen writes the files that Tenon derives from Kubernetes' Go API
// types. Its argument is the root of the checkout; go generate runs it.
package main

import (
	"fmt"
	"os"
	"path/filepath"
)

func generate() (map[string][]byte, error) {
	api, err := loadAPI()
	if err != nil {
		return nil, err
	}
	schema, err := packageSchema(api)
	return map[string][]byte{
		"internal/provider/kubernetes/schema.json": schema,
		"internal/kube/field/plainfields.txt":      plainFields(api),
	}, err
}

func run(root string) error {
	files, err := generate()
	if err != nil {
		return err
	}
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(root, name), data, 0o644); err != nil {
			return err
		}
	}
	return nil
}

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: schemagen CHECKOUT")
		os.Exit(2)
	}
	if err := run(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "schemagen:", err)
		os.Exit(1)
	}
}
