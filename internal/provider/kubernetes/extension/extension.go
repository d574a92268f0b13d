// Package extension makes typed CRD packages, which Pulumi calls extensions. Each is a schema of custom resources
// that the ordinary provider serves. An SDK carries its package as a parameter: an OpenAPI v2 document.
package extension

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"tenon/internal/provider/kubernetes/api"
	"tenon/internal/provider/schema"
	"tenon/internal/version"
)

// A Package is one typed CRD package.
type Package struct {
	Name, Version string
	// Parameter is read only when the schema is asked for.
	Parameter []byte
	// described is set for a package that has just been generated. Unlike the parameter, which
	// the engine stores with the stack's state after every step, it has the CRDs' descriptions.
	described api.Types
}

// Generate makes a package from the arguments of `pulumi package add kubernetes --extension`.
func Generate(ctx context.Context, words []string) (Package, error) {
	args, err := parseArguments(words)
	if err != nil {
		return Package{}, err
	}
	crds, err := load(ctx, args)
	if err != nil {
		return Package{}, err
	}
	roots, err := rootsOfCRDs(crds)
	if err != nil {
		return Package{}, err
	}
	pkg := Package{Name: args.name, Version: args.version, described: typesOf(roots, nil)}
	pkg.Parameter, err = encodeParameter(pkg, args.baseVersion)
	return pkg, err
}

// Schema returns the package's Pulumi schema.
func (p Package) Schema() (string, error) {
	if string(p.Parameter) == schema.BaseParameter {
		return baseSchema(p.Version)
	}
	types, baseVersion, err := decodeParameter(p.Parameter)
	if err != nil {
		return "", fmt.Errorf("the SDK of the typed CRD package %q cannot be read, so run `pulumi install` to generate it again: %w", p.Name, err)
	}
	if p.described != nil {
		types = p.described
	}
	base := schema.Release{Name: "kubernetes", Version: cmp.Or(baseVersion, version.KubernetesSDK)}
	return api.ExtensionSchema(p.Name, schema.Extension{Version: p.Version, Base: base, Parameter: p.Parameter}, types)
}

// baseSchema returns the provider's own schema, under the version that a typed CRD package has asked for.
func baseSchema(version string) (string, error) {
	text, err := api.Schema()
	return fmt.Sprintf(`{"version":%q,%s`, version, strings.TrimPrefix(text, "{")), err
}

// A Set holds a provider's packages. It is safe for concurrent use.
type Set struct {
	mu       sync.Mutex
	packages []Package
}

// Add records a package.
func (s *Set) Add(p Package) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.packages = append(s.packages, p)
}

// Find returns the latest package that was added with a name and, unless that is "", a version.
func (s *Set) Find(name, version string) (Package, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range slices.Backward(s.packages) {
		if p.Name == name && (version == "" || p.Version == version) {
			return p, true
		}
	}
	return Package{}, false
}
