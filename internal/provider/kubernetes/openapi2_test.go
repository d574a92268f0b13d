package kubernetes_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"
	smd "sigs.k8s.io/structured-merge-diff/v6/schema"

	. "tenon/internal/dev/testbed"
	"tenon/internal/kube/cluster"
)

// withoutV3 makes the sandbox look like a cluster from before Kubernetes 1.24.
var withoutV3 = onlyFor(pathHas("/openapi/v3"), plain404)

func TestOpenAPIV2GivesKeyedListsTheirMeaning(t *testing.T) {
	run, proxy := behindProxy(t)
	proxy.Inject(withoutV3)
	web := run.resource("apps/v1", "Deployment", "web")
	program := deployment("", "", "ports: [{containerPort: 80}], resources: {limits: {cpu: 1000m, memory: 1024}}, livenessProbe: {tcpSocket: {port: 8}}")
	web.up(program)
	web.live.Apply("injector", "spec: {template: {spec: {containers: [{name: sidecar, image: s}, {name: web, ports: [{containerPort: 81}]}]}}}")
	web.settled(program)
	web.wantDiff(strings.Replace(program, "1000m", "'1'", 1))
	web.up(strings.Replace(program, "80", "82", 1))
	Equal(t, "the injected image", web.live.At("spec template spec containers sidecar image"), "s")
	Equal(t, "ports", len(web.live.At(container+"ports").([]any)), 2)

	release := run.release()
	chart := run.Chart("app", Files{"templates/map.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: app}, data: {key: '{{ .Values.key }}'}}"})
	release.up("{chart: " + chart + ", values: {key: a}}")
	release.up("{chart: " + chart + ", values: {key: b}}")
	Equal(t, "a release's value", release.live.At("data key"), "b")

	t.Log("a custom kind's key has a default that only its CRD gives")
	run.crd().up(crd(`v1: size: {type: integer}, routes: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [name, scheme], items: {type: object,
		required: [name], properties: {name: {type: string}, scheme: {type: string, default: https}, weight: {type: integer}}}}`))
	widget := run.resource("$NS.example.com/v1", "Widget", "w")
	program = "spec: {routes: [{name: ours, weight: 1}]}"
	widget.up(program)
	widget.live.Apply("operator", "spec: {routes: [{name: theirs}]}")
	widget.settled(program)
	widget.live.Apply("operator", "spec: {routes: [{name: ours, weight: 2}]}")
	Mentions(t, widget.tryUp("spec: {routes: [{name: ours, weight: 3}]}"), "another manager owns a field", `scheme=https`)

	t.Log("an account that may not read CRDs goes by the published schema")
	Eventually(t, "the schema is published", func() bool { return strings.Contains(run.Kubectl("get", "--raw=/openapi/v2"), run.Name+".example.com") })
	run.Account("get", "create", "patch", "list", "watch")
	limited := configure(run.Space, "kubeconfig: "+proxy.Kubeconfig(func(user *api.AuthInfo) { user.Impersonate = "get-create-patch-list-watch" }))
	other := limited.resource("$NS.example.com/v1", "Widget", "other")
	program = "spec: {routes: [{name: ours, scheme: http}]}"
	other.up(program)
	other.live.Apply("operator", "spec: {routes: [{name: theirs}]}")
	other.settled(program)
}

func TestBothVersionsOfOpenAPIDivideTheBuiltInKindsAlike(t *testing.T) {
	t.Parallel()
	space := Use(t)
	proxy := space.Proxy()
	proxy.Inject(withoutV3)
	// divisions describes each list and map of the built-in kinds by what decides who can own its parts.
	divisions := func(kubeconfig string) map[string]string {
		found := map[string]string{}
		for _, types := range builtInSchemas(t, kubeconfig) {
			for _, named := range types.Types {
				for _, f := range cmp.Or(named.Map, &smd.Map{}).Fields {
					found[named.Name+"."+f.Name] = divisionOf(types, f.Type)
				}
			}
		}
		return found
	}
	Equal(t, "divisions", divisions(proxy.Kubeconfig(nil)), divisions(space.Kubeconfig(nil)))
}

// builtInSchemas returns the schemas that Tenon has for the built-in kinds of a cluster.
func builtInSchemas(t *testing.T, kubeconfig string) map[schema.GroupVersionKind]*smd.Schema {
	config, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	Must(t, err)
	c, err := cluster.New(config)
	Must(t, err)
	defer c.Close()
	schemas := map[schema.GroupVersionKind]*smd.Schema{}
	for _, gvk := range builtInKinds(t) {
		served, err := c.Resource(t.Context(), gvk)
		Must(t, err)
		shape, err := served.Shape(t.Context())
		Must(t, err)
		schemas[gvk] = shape.Parseable().Schema
	}
	return schemas
}

func divisionOf(types *smd.Schema, ref smd.TypeRef) (text string) {
	atom, _ := types.Resolve(ref)
	if atom.Scalar != nil {
		return ""
	} else if atom.Map != nil {
		text = fmt.Sprint("map ", atom.Map.ElementRelationship)
	}
	if atom.List == nil {
		return text
	}
	text += fmt.Sprint("list ", atom.List.ElementRelationship)
	item, _ := types.Resolve(atom.List.ElementType)
	for _, key := range atom.Keys {
		declared, _ := item.FindField(key)
		if text += " " + key; declared.Default != nil && declared.Default != "" && fmt.Sprint(declared.Default) != "0" { // a required key has its zero
			text += fmt.Sprint("=", declared.Default)
		}
	}
	return text
}
