package extension_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/provider/kubernetes/extension"
)

const (
	gateway = "crd-manifest=testdata/gateway.yaml"
	v1      = "gw:gateway.example.com/v1:"
)

func generate(t *testing.T, args ...string) extension.Package {
	t.Helper()
	pkg, err := extension.Generate(t.Context(), args)
	Must(t, err)
	return pkg
}

func schemaOf(t *testing.T, pkg extension.Package) doc.Object {
	t.Helper()
	text, err := pkg.Schema()
	Must(t, err)
	return Parse(t, text)
}

// withoutDescriptions removes the descriptions from a schema, in place.
func withoutDescriptions(schema any) any {
	delete(doc.Map(schema), "description")
	for _, child := range doc.Map(schema) {
		withoutDescriptions(child)
	}
	return schema
}

// manifest writes CRDs, and returns the argument that names their file. Each is "group Kind schema".
func manifest(t *testing.T, crds ...string) string {
	var text string
	for _, crd := range crds {
		parts := strings.SplitN(crd, " ", 3)
		text += "---\n{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: c}, spec: {group: " + parts[0] +
			", names: {kind: " + parts[1] + "}, versions: [{name: v1, served: true, schema: {openAPIV3Schema: " + parts[2] + "}}]}}\n"
	}
	return file(t, text)
}

func file(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "my crds.yaml")
	Must(t, os.WriteFile(path, []byte(text), 0o644))
	return "crd-manifest=" + path
}

func TestTheSchemaOfCRDs(t *testing.T) {
	schema := schemaOf(t, generate(t, "name=gw", "version=v1.2.1", gateway))
	Equal(t, "the package", []any{schema["name"], schema["version"], schema["provider"], doc.At(schema, "extensionParameterization", "baseProvider")},
		[]any{"gw", "1.2.1", nil, Parse(t, "{name: kubernetes, version: 4.34.2}")})
	resources := doc.Map(schema, "resources")
	Equal(t, "resources", strings.ReplaceAll(strings.Join(slices.Sorted(maps.Keys(resources)), " "), "gw:gateway.example.com/", ""),
		"v1:Gateway v1:GatewayClass v1:GatewayClassList v1:GatewayClassPatch v1:GatewayList v1:GatewayPatch v1beta1:Gateway v1beta1:GatewayList v1beta1:GatewayPatch")
	Equal(t, "a description", doc.At(schema, "types", v1+"GatewaySpec", "properties", "gatewayClassName", "description"), any("The class that serves it."))

	Equal(t, "the spec", withoutDescriptions(doc.Map(schema, "types", v1+"GatewaySpec", "properties")), any(Parse(t, strings.ReplaceAll(`{
		gatewayClassName: {type: string}, mode: {type: string}, idle-timeout: {type: integer}, weight: {type: number},
		surge: {oneOf: [{type: integer}, {type: string}]},
		options: {type: object, additionalProperties: {type: string}},
		vendor: {type: object, additionalProperties: {$ref: "pulumi.json#/Any"}},
		tuning: {type: object, additionalProperties: {$ref: "pulumi.json#/Any"}},
		listeners: {type: array, items: {$ref: "@Listeners"}},
		zones: {type: object, additionalProperties: {$ref: "@Zones"}},
		patch: {$ref: "@Patch2"}, args: {type: array, items: {$ref: "@Args2"}}, output: {$ref: "@Output2"},
		tls: {$ref: "@Tls"}, tlsConfig: {$ref: "@TlsConfig"}}`, "@", "#/types/"+v1+"GatewaySpec"))))
	Mentions(t, doc.At(schema, "types", v1+"GatewaySpecTls", "properties", "config"), "GatewaySpecTlsConfig2")
	Equal(t, "required fields", []any{
		doc.At(resources, v1+"Gateway", "requiredInputs"), doc.At(schema, "types", v1+"GatewaySpec", "required"),
		doc.At(resources, v1+"GatewayPatch", "requiredInputs"), doc.At(schema, "types", v1+"GatewaySpecPatch", "required"),
	}, []any{[]any{"spec"}, []any{"gatewayClassName"}, nil, nil})
	Equal(t, "a Patch's metadata", doc.String(resources, v1+"GatewayPatch", "inputProperties", "metadata", "$ref"),
		"/kubernetes/v4.34.2/schema.json#/types/kubernetes:meta%2Fv1:ObjectMetaPatch")
	Mentions(t, doc.At(resources, v1+"GatewayPatch", "aliases"), "kubernetes:gateway.example.com/v1:GatewayPatch",
		"gw:gateway.example.com/v1beta1:GatewayPatch", "kubernetes:gateway.example.com/v1alpha1:GatewayPatch")

	Mentions(t, doc.At(resources, v1+"Gateway", "listInputs"), "namespace", "labelSelector")
	Omits(t, doc.At(resources, v1+"GatewayClass", "listInputs"), "namespace")
	Equal(t, "the inputs of a kind with no schema", slices.Sorted(maps.Keys(doc.Map(resources, v1+"GatewayClass", "inputProperties"))),
		[]string{"apiVersion", "kind", "metadata", "spec"})
}

func TestAParameterGivesTheSameTypesAgain(t *testing.T) {
	made := generate(t, "name=gw", "base-version=4.35.1", gateway)
	Omits(t, string(made.Parameter), "description")
	kept := schemaOf(t, extension.Package{Name: made.Name, Version: made.Version, Parameter: made.Parameter})
	Equal(t, "the schema", withoutDescriptions(kept), withoutDescriptions(schemaOf(t, made)))
	Equal(t, "the base", doc.String(kept, "extensionParameterization", "baseProvider", "version"), "4.35.1")
	Equal(t, "the parameter of the same CRDs given twice", generate(t, "name=gw", "base-version=4.35.1", gateway, gateway).Parameter, made.Parameter)
}

// The document is as an API server publishes a CRD, with nested objects hoisted, which is what the official provider's SDKs carry.
func TestAParameterOfTheOfficialProvider(t *testing.T) {
	parameter := JSON(t, Parse(t, `{swagger: "2.0", definitions: {
		com.example.v1.Widget: {type: object, x-kubernetes-group-version-kind: [{group: example.com, version: v1, kind: Widget}], properties: {
			apiVersion: {type: string}, metadata: {$ref: "#/definitions/io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta"},
			spec: {$ref: "#/definitions/com.example.v1.WidgetSpec"}}},
		com.example.v1.WidgetSpec: {type: object, properties: {
			args: {type: array, items: {$ref: "#/definitions/com.example.v1.WidgetSpecArgs"}}, next: {$ref: "#/definitions/com.example.v1.WidgetSpec"},
			lost: {$ref: "#/definitions/nowhere"}, loop: {$ref: "#/definitions/loop"}}},
		com.example.v1.WidgetSpecArgs: {type: object, properties: {value: {type: string}}},
		loop: {type: array, items: {$ref: "#/definitions/loop"}},
		com.example.v1.WidgetList: {type: object, x-kubernetes-group-version-kind: [{group: example.com, version: v1, kind: WidgetList}],
			properties: {items: {type: array, items: {$ref: "#/definitions/com.example.v1.Widget"}}}},
		io.k8s.api.autoscaling.v1.Scale: {type: object, x-kubernetes-group-version-kind: [{group: autoscaling, version: v1, kind: Scale}]},
		io.k8s.apimachinery.pkg.apis.meta.v1.DeleteOptions: {x-kubernetes-group-version-kind: [{group: a.k8s.io, version: v1, kind: DeleteOptions}]}}}`))
	schema := schemaOf(t, extension.Package{Name: "w", Version: "1.0.0", Parameter: []byte(parameter)})
	Equal(t, "types", strings.ReplaceAll(strings.Join(slices.Sorted(maps.Keys(doc.Map(schema, "types"))), " "), "w:example.com/v1:", ""),
		"Widget WidgetList WidgetPatch WidgetSpec WidgetSpecArgs WidgetSpecArgsPatch WidgetSpecPatch")

	for _, damaged := range []string{"", "[]", "{}"} {
		_, err := extension.Package{Name: "w", Parameter: []byte(damaged)}.Schema()
		Mentions(t, err, `"w"`, "pulumi install")
	}
}

func TestKindsAndGroupsWithClashingNames(t *testing.T) {
	schema := schemaOf(t, generate(t, manifest(t,
		"net.one.io Access {type: object, properties: {list: {type: object, properties: {a: {type: string}}}}}",
		"net.one.io AccessList {type: object, properties: {cidrs: {type: string}}}",
		"net.one.io AccessPatch {type: object, properties: {op: {type: string}}}",
		"net.two.io Access {}", "cert-manager.io Issuer {}", "types.fed.io Policy {}")))
	Equal(t, "name and version", []any{schema["name"], schema["version"]}, []any{"crds", "1.0.0"})
	resources := doc.Map(schema, "resources")
	Mentions(t, doc.At(resources, "crds:net.one.io/v1:AccessList", "inputProperties"), "cidrs")
	Mentions(t, doc.At(resources, "crds:net.one.io/v1:AccessPatch", "inputProperties"), "op")
	Mentions(t, doc.At(resources, "crds:net.one.io/v1:Access", "inputProperties"), "AccessList2")
	Omits(t, doc.At(resources, "crds:net.one.io/v1:Access", "aliases"), "net.two.io")
	Equal(t, "folders", doc.Map(schema, "language", "nodejs", "moduleToPackage"),
		Parse(t, "{net.one.io/v1: net_one/v1, net.two.io/v1: net_two/v1, cert-manager.io/v1: cert_manager/v1, types.fed.io/v1: types_fed/v1}"))
}

func TestACRDOfTheOldAPI(t *testing.T) {
	pkg := generate(t, file(t, `{apiVersion: v1, kind: List, items: [{apiVersion: apiextensions.k8s.io/v1beta1, kind: CustomResourceDefinition,
  spec: {group: a.io, version: v2, names: {kind: A}, validation: {openAPIV3Schema: {properties: {spec: {properties: {size: {type: integer}}}}}}}}]}`))
	Mentions(t, doc.At(schemaOf(t, pkg), "types", "crds:a.io/v2:ASpec"), "size")
	Equal(t, "the default name", generate(t, gateway).Name, "gateway")
}

func TestBadArguments(t *testing.T) {
	for want, args := range map[string][]string{
		"needs the argument crd-manifest or from-cluster": nil,
		`"crds.yaml" is not of the form key=value`:        {"crds.yaml"},
		`no argument "manifest"`:                          {"manifest=crds.yaml"},
		"crd-manifest has no value":                       {"crd-manifest="},
		"name is given twice":                             {"name=a", "name=b", gateway},
		`name "a b" cannot`:                               {"name=a b", gateway},
		`name "kubernetes" cannot`:                        {"name=kubernetes", gateway},
		`version "1.2" is not`:                            {"version=1.2", gateway},
		`base-version "3.30.0" is not`:                    {"base-version=3.30.0", gateway},
		"no meaning without from-cluster":                 {"context=prod", gateway},
		"testdata/none.yaml":                              {"crd-manifest=testdata/none.yaml"},
		"no file matches testdata/*.json":                 {"crd-manifest=testdata/*.json"},
		"hold no CustomResourceDefinition":                {file(t, "{apiVersion: v1, kind: Pod}")},
		"my crds.yaml":                                    {file(t, "a: [")},
		`spec.group is "3scale.net"`:                      {manifest(t, "3scale.net A {}")},
		`spec.names.kind is ""`:                           {manifest(t, `a.io "" {}`)},
		"define a.io/v1:A differently":                    {manifest(t, "a.io A {}", "a.io A {properties: {a: {type: string}}}")},
	} {
		_, err := extension.Generate(t.Context(), args)
		Mentions(t, err, want)
	}
}
