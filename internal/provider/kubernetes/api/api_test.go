package api_test

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"tenon/internal/dev/rig"
	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/provider/kubernetes/api"
)

var loadSchema = sync.OnceValues(func() (schema doc.Object, err error) {
	text, err := api.Schema()
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal([]byte(text), &schema)
	return schema, err
})

func wholeSchema(t *testing.T) doc.Object {
	schema, err := loadSchema()
	Must(t, err)
	return schema
}

func captures(pattern, text string) []string {
	var all []string
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		all = append(all, match[1])
	}
	return all
}

// The engine caches our schema for every project on the machine, so it must describe all that the published SDK has.
func TestTheSchemaCoversThePublishedSDK(t *testing.T) {
	if testing.Short() {
		t.Skip("it installs the SDK")
	}
	node, err := rig.InstallNode(t.Context())
	Must(t, err)
	schema, sdk, seen := wholeSchema(t), filepath.Join(node.Modules, "@pulumi", "kubernetes"), 0
	Must(t, filepath.WalkDir(sdk, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".js" {
			return err
		}
		data, err := os.ReadFile(path)
		code := string(data)
		tokens := captures(`__pulumiType = '(kubernetes:[^']*)'`, code)
		if len(tokens) == 0 || tokens[0] == "kubernetes:helm.sh/v3:Chart" { // that one is written in each SDK's own language
			return err
		}
		seen++
		token, resource := tokens[0], doc.Map(schema, "resources", tokens[0])
		for _, input := range captures(`resourceInputs\["(\w+)"\] = (?:args|")`, code) {
			if doc.At(resource, "inputProperties", input) == nil {
				t.Errorf("%s lacks the input %s", token, input)
			}
		}
		for _, alias := range captures(`\{ type: "([^"]+)" \}`, code) {
			if !slices.ContainsFunc(doc.List(resource, "aliases"), func(a any) bool { return doc.String(a, "type") == alias }) {
				t.Errorf("%s lacks the alias %s", token, alias)
			}
		}
		folder, _ := filepath.Rel(sdk, filepath.Dir(path))
		Equal(t, "the folder of "+token, doc.String(schema, "language", "nodejs", "moduleToPackage", strings.Split(token, ":")[1]), filepath.ToSlash(folder))
		return nil
	}))
	if seen < 500 {
		t.Fatalf("only %d resources were found in the SDK", seen)
	}

	var published string
	for _, name := range []string{"provider.js", "types/input.js"} {
		data, err := os.ReadFile(filepath.Join(sdk, name))
		Must(t, err)
		published += string(data)
	}
	ours := JSON(t, []any{schema["provider"], doc.At(schema, "types", "kubernetes:index:KubeClientSettings"), doc.At(schema, "types", "kubernetes:index:HelmReleaseSettings")})
	Equal(t, "the settings' variables", slices.Sorted(slices.Values(captures(`"environment":\["(\w+)"\]`, ours))),
		slices.Sorted(slices.Values(captures(`getEnv\w*\("(\w+)"\)`, published))))
}

func TestEveryReferenceLeadsToAType(t *testing.T) {
	schema := wholeSchema(t)
	references := captures(`"\$ref":"#/types/([^"]+)"`, JSON(t, schema))
	Mentions(t, references, "kubernetes:core/v1:PodSpecPatch")
	for _, token := range references {
		if doc.At(schema, "types", token) == nil {
			t.Errorf("there is no type %s", token)
		}
	}
	Mentions(t, doc.At(schema, "types", "kubernetes:apps/v1:DeploymentSpec", "properties", "replicas", "description"), "Number of desired pods")
}

func TestListInputs(t *testing.T) {
	for token, want := range map[string][]string{
		"apps/v1:Deployment":                               {"fieldSelector", "labelSelector", "name", "namespace"},
		"core/v1:ConfigMapPatch":                           {"fieldSelector", "labelSelector", "name", "namespace"},
		"core/v1:Namespace":                                {"fieldSelector", "labelSelector", "name"},
		"apiregistration.k8s.io/v1:APIService":             {"fieldSelector", "labelSelector", "name"},
		"apiextensions.k8s.io/v1:CustomResourceDefinition": {"fieldSelector", "labelSelector", "name"},
		"core/v1:PodList":                                  nil,
		"core/v1:Binding":                                  nil,
		"helm.sh/v3:Release":                               nil,
	} {
		Equal(t, token, slices.Sorted(maps.Keys(doc.Map(wholeSchema(t), "resources", "kubernetes:"+token, "listInputs", "properties"))), want)
	}
}

func TestTerraformMappings(t *testing.T) {
	resources := doc.Object{}
	for _, provider := range api.TerraformProviders() {
		data, err := api.TerraformMapping(provider)
		Must(t, err)
		var mapping doc.Object
		Must(t, json.Unmarshal(data, &mapping))
		Equal(t, "name", mapping["name"], any(provider))
		maps.Copy(resources, doc.Map(mapping, "resources"))
	}
	for name, resource := range resources {
		if doc.At(wholeSchema(t), "resources", doc.String(resource, "tok")) == nil {
			t.Errorf("%s leads to %v, which is no resource", name, doc.At(resource, "tok"))
		}
	}
	const container = "kubernetes_deployment_v1 fields spec fields template fields spec fields container "
	for path, want := range map[string]any{
		"kubernetes_daemonset tok":                                                                       "kubernetes:apps/v1:DaemonSet",
		"kubernetes_daemon_set_v1 fields spec fields strategy name":                                      "updateStrategy",
		"kubernetes_api_service_v1 tok":                                                                  "kubernetes:apiregistration.k8s.io/v1:APIService",
		"kubernetes_ingress tok":                                                                         "kubernetes:networking.k8s.io/v1beta1:Ingress",
		"kubernetes_ingress_v1 fields spec fields rule name":                                             "rules",
		"kubernetes_namespace fields metadata maxItemsOne":                                               true,
		"kubernetes_service fields spec fields cluster_ips name":                                         "clusterIPs",
		"kubernetes_service fields spec fields port name":                                                "ports",
		"kubernetes_service fields spec fields external_name":                                            nil,
		"kubernetes_secret fields data name":                                                             "stringData",
		"kubernetes_cluster_role fields rule element fields non_resource_urls name":                      "nonResourceURLs",
		"kubernetes_horizontal_pod_autoscaler fields spec fields target_cpu_utilization_percentage name": "targetCPUUtilizationPercentage",
		container + "name":        "containers",
		container + "maxItemsOne": nil,
		container + "element fields env element fields value_from maxItemsOne": true,
		container + "fields volume_mount name":                                 "volumeMounts",
		"helm_release fields disable_crd_hooks name":                           "disableCRDHooks",
	} {
		Equal(t, path, doc.At(resources, strings.Fields(path)...), want)
	}
}
