package main

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// The contenders are the tools that the benchmark compares. The floor is a provider that does no work, and returns the state that Tenon does.
const (
	tenon    = "Tenon"
	official = "official"
	floor    = "floor"
	kubectl  = "kubectl"
	helm     = "helm"
)

// isTool reports whether a contender works without Pulumi.
func isTool(contender string) bool { return contender == kubectl || contender == helm }

// A step is one pulumi command. tool is the shell line with which kubectl or helm does the same job, or "" if there is none.
type step struct {
	name, pulumi, tool string
	env                []string
	// command holds the arguments of the tenon command, for a step that runs it in place of pulumi.
	command string
	// upgrades is set for a step that has the chart's later version.
	upgrades bool
	// pause comes before the step.
	pause time.Duration
}

// A work is a workload: a program, and the steps that each contender runs on it in a new stack and namespace.
type work struct {
	name       string
	program    string
	objects    []string
	env        []string
	steps      []step
	contenders []string
	// chart is the flag that gives the folder of the chart, for a work that installs one, and values the one for its values.
	chart, values *string
	// onS3 keeps the state in a bucket, and not in a file.
	onS3 bool
	// once is set for a work that gets one round only, and extra for one that runs only if -work names it.
	once, extra bool
	// linked is set if requests go through a link, and roundTrip is that link's delay.
	linked    bool
	roundTrip time.Duration
	// namespace, if set, is the one that all the runs share.
	namespace string
	// before and beside are objects that must exist before the steps run. Those in before are created
	// once, and those in beside in each run's namespace.
	before, beside []string
}

const (
	apply       = "kubectl apply --server-side -f objects.json"
	helmInstall = `helm install bench "$BENCH_CHART" --values values.yaml --set grafana.adminPassword=a-secret-password --wait`
)

var (
	up      = step{name: "up", pulumi: "up --yes --skip-preview", tool: apply + " && kubectl wait --for=condition=Available deployments --all"}
	preview = step{name: "preview, no change", pulumi: "preview"}
	refresh = step{name: "refresh", pulumi: "refresh --yes --skip-preview"}
	destroy = step{name: "destroy", pulumi: "destroy --yes --skip-preview", tool: "kubectl delete -f objects.json"}

	// lateDestroy gives the garbage collector the time to learn of new kinds, which it has had on any real stack.
	lateDestroy = step{name: destroy.name, pulumi: destroy.pulumi, pause: time.Minute}

	install   = step{name: up.name, pulumi: up.pulumi, tool: helmInstall}
	uninstall = step{name: destroy.name, pulumi: destroy.pulumi, tool: "helm uninstall bench --wait"}

	changedPreview = step{name: "preview, all changed", pulumi: "preview", env: []string{"BENCH_CHANGED=true"}}
	update         = step{name: "up, all changed", pulumi: up.pulumi, env: changedPreview.env}

	upWithPreview = step{name: "up, with its preview", pulumi: "up --yes"}
	upgrade       = step{name: "upgrade", pulumi: up.pulumi, upgrades: true}

	// atScale has the steps whose CPU time must grow no faster than the stack.
	atScale = []step{
		up, preview, refresh, tenonCommand("drift"), tenonCommand("doctor"), tenonCommand("health"), tenonCommand("preview --destroy"), destroy,
	}

	providers = []string{tenon, official, floor}
	everyone  = []string{tenon, official, floor, kubectl}
)

func tenonCommand(args string) step { return step{name: "tenon " + args, command: args} }

// The works that have goals.
const (
	asChart    = "the chart as a Chart"
	asRelease  = "the chart as a Release"
	upgraded   = "the second chart"
	onS3       = "the second chart, state on S3"
	manySmall  = "200 mixed objects"
	noServices = "200 without Services"
	distant    = "20 objects, 80 ms away"
	alone      = "a small stack alone"
	inCrowd    = "a small stack among 10,000"
)

// allWorks lists the workloads in the order in which they run. Those with objects in before are last, because these stay
// on the cluster.
var allWorks = []work{
	{name: manySmall, program: "objects", objects: mixed(200, service), steps: []step{up, preview, refresh, destroy}, contenders: everyone},
	{name: noServices, program: "objects", objects: mixed(200, account), steps: []step{up, preview, refresh, destroy}, contenders: providers, once: true},
	{name: asChart, program: "chart", chart: helmChart, values: helmValues, steps: []step{up, preview, refresh, lateDestroy}, contenders: providers, once: true},
	{
		name: asRelease, program: "chart", chart: helmChart, values: helmValues, env: []string{"BENCH_RELEASE=true"},
		steps: []step{install, uninstall}, contenders: []string{tenon, helm, floor},
	},
	{name: upgraded, program: "chart", chart: upgradeFrom, steps: []step{upWithPreview, upgrade, destroy}, contenders: providers, once: true},
	{name: onS3, program: "chart", chart: upgradeFrom, onS3: true, steps: []step{up, destroy}, contenders: providers, once: true},
	far(distant, mixed(20, service), providers),
	far("a List of 20, 80 ms away", repeat(20, configMap), []string{tenon, floor}, "BENCH_LIST=true"), // the official provider refuses a List
	{name: "100 on aws-native", program: "aws", steps: []step{up, refresh, destroy}, contenders: []string{tenon}, extra: true},
	scale(200), scale(2000),
	small(alone, "empty", nil),
	small(inCrowd, "crowded", crowd),
	{
		name: "a Patch beside 300 CRDs", program: "objects", env: []string{"BENCH_SUFFIX=Patch"}, contenders: everyone, extra: true,
		before: repeat(300, crd), beside: repeat(1, configMap),
		objects: []string{`{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "settings-0"}, "data": {"patched": "yes"}}`},
		steps:   []step{{name: upWithPreview.name, pulumi: upWithPreview.pulumi, tool: apply + " --field-manager=patch"}},
	},
}

func far(name string, objects, contenders []string, env ...string) work {
	return work{
		name: name, program: "objects", objects: objects, env: env, steps: []step{up, changedPreview, update}, contenders: contenders,
		once: true, linked: true, roundTrip: 80 * time.Millisecond,
	}
}

func small(name, namespace string, others []string) work {
	return work{
		name: name, program: "objects", objects: repeat(1, deployment, service, configMap, secret), env: []string{"BENCH_AUTONAMED=true"},
		steps: []step{up, destroy}, contenders: []string{tenon}, linked: true, namespace: namespace, before: others,
	}
}

// crowd is what other people have in the small stack's namespace.
var crowd = slices.Concat(
	repeat(4900, strings.Replace(configMap, "settings-", "other-", 1), strings.Replace(secret, "login-", "other-", 1)),
	repeat(100, strings.NewReplacer("web-", "other-", `"replicas": 1`, `"replicas": 0`).Replace(deployment),
		strings.NewReplacer("web-", "other-", "service-", "other-").Replace(service)),
)

func scale(count int) work {
	return work{
		name: fmt.Sprint(count, " objects"), program: "objects", objects: mixed(count, service), env: []string{"PULUMI_SKIP_CHECKPOINTS=true"},
		steps: atScale, contenders: []string{tenon}, once: true,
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
