package extension

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"

	"tenon/internal/doc"
	"tenon/internal/kube/manifest"
	"tenon/internal/provider/kubernetes/api"
)

// A root is one version of a custom kind.
type root struct {
	name   api.Name
	kind   api.Kind
	schema doc.Object
}

// rootsOfCRDs returns the served versions of CRDs. A CRD may come twice, as long as its types are the same.
func rootsOfCRDs(crds []manifest.Document) ([]root, error) {
	if len(crds) == 0 {
		return nil, errors.New("the files hold no CustomResourceDefinition")
	}
	var roots []root
	sources := map[api.Name]string{}
	for _, crd := range crds {
		versions, err := rootsOfCRD(crd.Object)
		if err != nil {
			return nil, fmt.Errorf("%s: CRD %s: %w", crd.Source, doc.String(crd.Object, "metadata", "name"), err)
		}
		for _, r := range versions {
			if i := slices.IndexFunc(roots, func(other root) bool { return other.name == r.name }); i < 0 {
				roots, sources[r.name] = append(roots, r), crd.Source
			} else if !reflect.DeepEqual(typesOf(roots[i:i+1], nil), typesOf([]root{r}, nil)) {
				return nil, fmt.Errorf("%s and %s define %s differently: leave one of them out", sources[r.name], crd.Source, r.name)
			}
		}
	}
	if len(roots) == 0 {
		return nil, errors.New("none of the CRDs has a version with served: true")
	}
	return roots, nil
}

func rootsOfCRD(crd doc.Object) ([]root, error) {
	spec := doc.Map(crd, "spec")
	group, kind, versions := doc.String(spec, "group"), doc.String(spec, "names", "kind"), doc.List(spec, "versions")
	if only := doc.String(spec, "version"); versions == nil && only != "" { // as apiextensions.k8s.io/v1beta1 allowed
		versions = []any{doc.Object{"name": only, "served": true}}
	}
	switch {
	case !regexp.MustCompile(`^[a-z][-a-z0-9]*(\.[-a-z0-9]+)+$`).MatchString(group):
		return nil, fmt.Errorf("spec.group is %q, but a typed package needs a domain name that starts with a letter", group)
	case !regexp.MustCompile(`^[A-Za-z][A-Za-z0-9]*$`).MatchString(kind):
		return nil, fmt.Errorf("spec.names.kind is %q, but a typed package needs letters and digits", kind)
	case len(versions) == 0:
		return nil, errors.New("spec.versions lists no version")
	}
	var roots []root
	facts := api.Kind{ClusterScoped: doc.String(spec, "scope") == "Cluster"}
	for i, version := range versions {
		name, schema := doc.String(version, "name"), doc.Map(version, "schema", "openAPIV3Schema")
		served, isFlag := doc.At(version, "served").(bool)
		if schema == nil {
			schema = doc.Map(spec, "validation", "openAPIV3Schema")
		}
		switch {
		case !regexp.MustCompile(`^[a-z][-a-z0-9]*$`).MatchString(name):
			return nil, fmt.Errorf("spec.versions[%d].name is %q, which is no version such as v1", i, name)
		case !isFlag:
			return nil, fmt.Errorf("spec.versions[%d].served is neither true nor false", i)
		case served:
			roots = append(roots, root{name: api.NameOf(group, name, kind), schema: schema})
		default:
			facts.Unserved = append(facts.Unserved, name)
		}
	}
	for i := range roots {
		roots[i].kind = facts
	}
	return roots, nil
}
