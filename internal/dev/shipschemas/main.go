// Command shipschemas adds the schemas of the sandbox's version of Kubernetes to package shipped.
// For another version, set TENON_KUBERNETES_DIR to the folder of that version's control plane.
package main

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"os"
	"slices"
	"strings"

	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"

	"tenon/internal/dev/rig"
	"tenon/internal/doc"
	"tenon/internal/kube/shipped"
)

func main() {
	if err := rig.WithSandbox(context.Background(), run); err != nil {
		fmt.Fprintln(os.Stderr, "shipschemas:", err)
		os.Exit(1)
	}
}

func run(config *rest.Config) error {
	client, err := discovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		return err
	}
	version, err := client.ServerVersion()
	if err != nil {
		return err
	}
	archive, err := collect(client)
	if err != nil {
		return err
	}
	return os.WriteFile(rig.Path("internal/kube/shipped/"+version.Major+"."+version.Minor+".zip"), archive, 0o644)
}

// collect returns an archive with the document of each group version. A new sandbox has only built-in ones.
func collect(client *discovery.DiscoveryClient) ([]byte, error) {
	documents, err := client.OpenAPIV3().Paths()
	if err != nil {
		return nil, err
	}
	var archive bytes.Buffer
	files := zip.NewWriter(&archive)
	for _, path := range slices.Sorted(maps.Keys(documents)) {
		if isVersion := path == "api/v1" || strings.HasPrefix(path, "apis/") && strings.Count(path, "/") == 2; !isVersion {
			continue
		}
		address, err := url.Parse(documents[path].ServerRelativeURL())
		if err != nil {
			return nil, err
		}
		data, err := documents[path].Schema("application/json")
		if err != nil {
			return nil, err
		}
		var document doc.Object
		if err := json.Unmarshal(data, &document); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		schemas := doc.Map(document, "components", "schemas")
		for _, schema := range schemas {
			dropDescriptions(doc.Map(schema))
		}
		file, err := files.Create(shipped.Key(path, address.Query().Get("hash")))
		if err == nil {
			err = json.NewEncoder(file).Encode(doc.Object{"components": doc.Object{"schemas": schemas}})
		}
		if err != nil {
			return nil, err
		}
	}
	err = files.Close()
	return archive.Bytes(), err
}

// dropDescriptions covers a type and its fields. Built-in types refer to each other by name, so they have no deeper ones.
func dropDescriptions(schema doc.Object) {
	delete(schema, "description")
	for _, property := range doc.Map(schema, "properties") {
		delete(doc.Map(property), "description")
	}
}
