package main

import (
	"fmt"
	"slices"
	"strings"
)

// The contenders are the tools that the benchmark compares. The floor is a provider that does nothing.
const (
	tenon    = "Tenon"
	official = "official"
	floor    = "floor"
	kubectl  = "kubectl"
)

// A step is one pulumi command. kubectl is the shell line that does the same job, or "" if there is none.
type step struct{ name, pulumi, kubectl string }

// A work is a workload: a program, and the steps that each contender runs on it in a new stack and namespace.
type work struct {
	name       string
	program    string
	objects    []string
	env        []string
	steps      []step
	contenders []string
	// long is set for a work that gets one round only.
	long bool
	// before and beside are objects that must exist before the steps run. Those in before are applied to the cluster
	// once, and those in beside to each run's namespace.
	before, beside []string
}

const apply = "kubectl apply --server-side -f objects.json"

var (
	up      = step{"up", "up --yes --skip-preview", apply + " && kubectl wait --for=condition=Available deployments --all"}
	preview = step{"preview, no change", "preview --expect-no-changes", ""}
	again   = step{"up, no change", "up --yes --skip-preview --expect-no-changes", apply}
	refresh = step{"refresh", "refresh --yes --skip-preview", ""}
	destroy = step{"destroy", "destroy --yes --skip-preview", "kubectl delete -f objects.json"}

	everyone = []string{tenon, official, floor, kubectl}
)

// allWorks lists the workloads in the order in which they run. The one with the CRDs is last, because they stay
// on the cluster.
var allWorks = []work{
	{name: "200 mixed", program: "objects", objects: mixed(200, service), steps: []step{up, preview, again, refresh, destroy}, contenders: everyone},
	{name: "200 without Services", program: "objects", objects: mixed(200, account), steps: []step{up, destroy}, contenders: everyone[:3]},
	scale(1250), scale(2500), scale(5000),
	{name: "100 on aws-native", program: "aws", steps: []step{up, refresh, destroy}, contenders: []string{tenon}},
	{
		name: "a Patch beside 300 CRDs", program: "objects", env: []string{"BENCH_SUFFIX=Patch"}, contenders: everyone,
		before: repeat(300, crd), beside: repeat(1, configMap),
		objects: []string{`{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "settings-0"}, "data": {"patched": "yes"}}`},
		steps:   []step{{"up, with its preview", "up --yes", apply + " --field-manager=patch"}},
	},
}

func scale(count int) work {
	return work{
		name: fmt.Sprint(count, " objects"), program: "objects", objects: mixed(count, service), env: []string{"PULUMI_SKIP_CHECKPOINTS=true"},
		steps: []step{up, preview, destroy}, contenders: []string{tenon}, long: true,
	}
}

// In these templates, repeat replaces # with the copy's number, and % with that number divided by ten.
const (
	deployment = `{"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "web-#"}, "spec": {"replicas": 1, "selector": {"matchLabels": {"app": "web-#"}},
		"template": {"metadata": {"labels": {"app": "web-#"}}, "spec": {"containers": [{"name": "web", "image": "web:1", "ports": [{"containerPort": 80}],
		"env": [{"name": "MODE", "value": "production"}], "resources": {"requests": {"cpu": "10m", "memory": "16Mi"}}}]}}}}`
	service   = `{"apiVersion": "v1", "kind": "Service", "metadata": {"name": "service-#"}, "spec": {"selector": {"app": "web-#"}, "ports": [{"port": 80}]}}`
	configMap = `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "settings-#"}, "data": {"level": "info", "number": "#"}}`
	secret    = `{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "login-#"}, "stringData": {"password": "password-#"}}`
	account   = `{"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "extra-#"}}`
	role      = `{"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "Role", "metadata": {"name": "role-#"}, "rules": [{"apiGroups": [""], "resources": ["pods"], "verbs": ["get"]}]}`
	binding   = `{"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "RoleBinding", "metadata": {"name": "binding-#"},
		"roleRef": {"apiGroup": "rbac.authorization.k8s.io", "kind": "Role", "name": "role-#"}, "subjects": [{"kind": "ServiceAccount", "name": "account-#"}]}`
)

// crd has 50 fields with descriptions, which is fewer than a real operator's CRD has. Every ten CRDs share an
// API group.
var crd = `{"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": {"name": "kind#s.group%.example.com"},
	"spec": {"group": "group%.example.com", "scope": "Namespaced", "names": {"kind": "Kind#", "plural": "kind#s"}, "versions": [{"name": "v1", "served": true, "storage": true,
	"schema": {"openAPIV3Schema": {"type": "object", "properties": {"spec": {"type": "object", "properties": {` +
	strings.Join(repeat(50, `"field#": {"type": "string", "description": "`+strings.Repeat("What this field means. ", 8)+`"}`), ",") + `}}}}}}]}}`

func mixed(count int, last string) []string {
	objects := repeat(count/10, deployment, strings.Replace(account, "extra", "account", 1), role, binding, last)
	return slices.Concat(objects, repeat(count*3/10, configMap), repeat(count/5, secret))
}

func repeat(count int, templates ...string) []string {
	var texts []string
	for i := range count {
		for _, template := range templates {
			texts = append(texts, strings.NewReplacer("#", fmt.Sprint(i), "%", fmt.Sprint(i/10)).Replace(template))
		}
	}
	return texts
}

func asList(objects []string) []byte {
	return []byte(`{"apiVersion": "v1", "kind": "List", "items": [` + strings.Join(objects, ",") + "]}")
}
