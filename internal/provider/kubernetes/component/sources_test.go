package component

import (
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
	"tenon/internal/provider/wire"
)

func reader(name, reference string) string {
	return "{apiVersion: apps/v1, kind: Deployment, metadata: {name: " + name + "}, spec: {template: {spec: {volumes: [{configMap: {" + reference + "}}]}}}}"
}

const source = "{apiVersion: v1, kind: ConfigMap, metadata: {name: app}}"

func TestAWorkloadFollowsItsSourceUnlessThatCouldNeverEnd(t *testing.T) {
	for name, c := range map[string]struct {
		reference   string
		sourceNeeds []int
		want        []int
	}{
		"a later one":                 {"name: app", nil, []int{1}},
		"a later, optional one":       {"name: app, optional: true", nil, nil},
		"one that needs the workload": {"name: app", []int{0}, nil},
	} {
		web, app := Parse(t, reader("web", c.reference)), Parse(t, source)
		children := []wire.Child{{Inputs: wire.Document{Object: web}}, {Inputs: wire.Document{Object: app}, Needs: c.sourceNeeds}}
		followSources(children, []object.Ref{object.RefOf(web), object.RefOf(app)})
		Equal(t, name, children[0].Follows, c.want)
	}
}

func TestAnSDKGetsTheReadersLast(t *testing.T) {
	var documents []manifest.Document
	for _, text := range []string{reader("web", "name: app"), reader("other", "name: elsewhere"), source} {
		documents = append(documents, manifest.Document{Object: Parse(t, text)})
	}
	objects, err := forSDK(t.Context(), nil, documents, "")
	Must(t, err)
	var names []any
	for _, obj := range objects {
		names = append(names, Find(obj, "metadata name"))
	}
	Equal(t, "the order", names, []any{"other", "app", "web"})
}
