//go:build slow

package e2e

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tenon/internal/dev/rig"
	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

// These tests have the real CLI generate code, through tools/codegen in place of the language hosts, and compile it.

var (
	languageHost string
	typedNode    rig.Node
)

func init() {
	preparations = append(preparations, func(ctx context.Context) (err error) {
		if languageHost, err = rig.Program(ctx, "tools/codegen", "codegen"); err != nil {
			return err
		}
		typedNode, err = rig.InstallModules(ctx, "tools/node-typed")
		return err
	})
}

// providerPath is the source for `pulumi package add`, which looks for a name in its cache alone, and then on the network.
const providerPath = "./.tenon/bin/pulumi-resource-kubernetes"

// newGenerating returns a project in which the CLI can generate code, with a Pulumi home of its own.
func newGenerating(t *testing.T, runtime string) *project {
	t.Helper()
	p := &project{Space: Use(t), dir: t.TempDir()}
	p.write("Pulumi.yaml", "name: $NS\nruntime: "+runtime+"\n"+plugins)
	p.linkProviders().start()
	folder := t.TempDir()
	for _, name := range []string{"pulumi-language-nodejs", "pulumi-language-go"} {
		Must(t, os.Symlink(languageHost, filepath.Join(folder, name)))
	}
	p.env = append(append(p.env, goEnv...), "PULUMI_HOME="+filepath.Join(p.dir, ".home"), "PATH="+folder+string(filepath.ListSeparator)+os.Getenv("PATH"))
	p.pulumi("stack", "select", p.Name)
	if runtime == "nodejs" {
		Must(t, os.Symlink(typedNode.Modules, filepath.Join(p.dir, "node_modules")))
		p.env = append(p.env, "NODE_PATH="+typedNode.Modules+string(filepath.ListSeparator)+p.dir)
	}
	return p
}

// withGateways writes the CRDs, in a group of the project's own, as crds.yaml.
func (p *project) withGateways() *project {
	crds, err := os.ReadFile("../internal/provider/kubernetes/extension/testdata/gateway.yaml")
	Must(p.T, err)
	// The tests' client guesses a kind's plural.
	p.write("crds.yaml", strings.NewReplacer("gateways.gateway.example.com", "gatewaies.gateway.$NS.example.com", "gateways}", "gatewaies}",
		"gateway.example.com", "gateway.$NS.example.com", "not-a-crd", "$NS").Replace(string(crds)))
	return p
}

func (p *project) installGateways() Object {
	p.run("kubectl", "apply", "--server-side", "-f", "crds.yaml")
	p.run("kubectl", "wait", "--for=condition=Established", p.Expand("crd/gatewaies.gateway.$NS.example.com"), p.Expand("crd/gatewayclasses.gateway.$NS.example.com"))
	return p.Object(p.Expand("gateway.$NS.example.com/v1"), "Gateway", "edge")
}

// tsc type-checks files, and what they import, as a new Pulumi project's settings would. It writes JavaScript beside each.
func (p *project) tsc(files ...string) {
	p.run(node.Binary, append([]string{"node_modules/typescript/bin/tsc", "--strict", "--skipLibCheck", "--target", "es2020", "--module", "commonjs"}, files...)...)
}

// goBuild compiles a folder as a module that depends on the published Go SDK.
func (p *project) goBuild(folder, module string) {
	for _, name := range []string{"go.mod", "go.sum"} {
		data, err := os.ReadFile(rig.Path("examples/coredns-go/" + name))
		Must(p.T, err)
		if name == "go.mod" {
			_, requirements, _ := strings.Cut(string(data), "\n")
			data = []byte("module " + module + "\n" + requirements)
		}
		p.write(filepath.Join(folder, name), string(data))
	}
	p.run("go", "-C", folder, "build", "-buildvcs=false", "-ldflags=-s -w", "./...")
}

func TestATypedPackageInTypeScript(t *testing.T) {
	t.Parallel()
	p := newGenerating(t, "nodejs").withGateways()
	edge := p.installGateways()
	p.pulumi("package", "add", providerPath, "--extension", "name=gw version=1.2.1 crd-manifest=crds.yaml")
	p.pulumi("package", "add", providerPath, "--extension", p.Expand("name=classes from-cluster=gatewayclasses.gateway.$NS.example.com"))
	settings, err := os.ReadFile(filepath.Join(p.dir, "Pulumi.yaml"))
	Must(t, err)
	Mentions(t, string(settings), "version: 4.34.2", "crd-manifest=crds.yaml", "from-cluster=")

	const spec = `{gatewayClassName: "public", "idle-timeout": 30, surge: "10%", vendor: {name: "a", other: 1}, listeners: [{name: "http", port: 80}]}`
	typed := func(version string, more ...string) {
		p.script(append([]string{
			`import * as gw from "sdks/gw"; import * as classes from "sdks/classes";`,
			`const edge = new gw.gateway.` + version + `.Gateway("edge", {metadata: {name: "edge"}, spec: ` + spec + `});`,
			`export const timeout: pulumi.Output<number> = edge.spec["idle-timeout"];`,
			`// @ts-expect-error: a port is a number`,
			`const wrong: gw.types.input.gateway.v1.GatewaySpecListeners = {name: "http", port: "80"};`,
		}, more...)...)
	}
	up := func(args ...string) string {
		return p.run(node.Binary, append([]string{rig.Path("tools/node/run.js"), "up", "--yes", "--skip-preview"}, args...)...)
	}

	t.Log("a CustomResource carries over")
	p.script(`new k8s.apiextensions.CustomResource("edge", {apiVersion: "gateway.$NS.example.com/v1beta1", kind: "Gateway", metadata: {name: "edge"}, spec: ` + spec + `});`)
	up()
	uid, writes := edge.UID(), edge.Writes()
	more := []string{
		`new classes.gateway.v1.GatewayClass("public", {metadata: {name: "public"}, spec: {anything: true}});`,
		`new gw.gateway.v1.GatewayList("spares", {items: [{metadata: {name: "spare"}, spec: {gatewayClassName: "public"}}]});`,
		`new gw.gateway.v1.GatewayPatch("tls", {metadata: {name: edge.metadata.name}, spec: {listeners: [{name: "https", port: 443}]}});`,
	}
	typed("v1", more...)
	p.tsc("--baseUrl", ".", "index.ts")
	typed("v1beta1")
	Omits(t, up(), "updated", "replaced", "deleted")
	Equal(t, "writes", edge.Writes(), writes)
	Equal(t, "its type", doc.String(p.stored("edge"), "type"), p.Expand("gw:gateway.$NS.example.com/v1beta1:Gateway"))

	t.Log("it moves to v1 in place, beside a second package, a List and a Patch")
	typed("v1", more...)
	up()
	spare := p.Object(p.Expand("gateway.$NS.example.com/v1"), "Gateway", "spare")
	Equal(t, "the gateway", []any{edge.UID(), edge.At("spec idle-timeout"), edge.At("spec listeners https port"), spare.Exists()}, []any{uid, int64(30), int64(443), true})
	writes = edge.Writes()
	p.unchanged("refresh")
	up("--expect-no-changes")
	Equal(t, "writes", edge.Writes(), writes)

	t.Log("drift is seen by doctor and by a refresh, and mended")
	Omits(t, p.tenon("doctor"), "is not of the form")
	edge.Edit("kubectl-edit", "spec: {idle-timeout: 5}")
	Mentions(t, p.pulumi("refresh"), "1 updated")
	typed("v1", more[:2]...)
	up()
	Equal(t, "the gateway without its Patch", []any{edge.At("spec idle-timeout"), edge.At("spec listeners")},
		[]any{int64(30), ParseAll(t, "{name: http, port: 80}")})

	p.pulumi("destroy")
	Equal(t, "what is left", []bool{edge.Exists(), spare.Exists()}, []bool{false, false})
}

func TestATypedPackageCompilesInGo(t *testing.T) {
	t.Parallel()
	p := newGenerating(t, "go").withGateways()
	p.pulumi("package", "add", providerPath, "--extension", "name=gw base-version=4.32.0 crd-manifest=crds.yaml")
	p.write("sdks/gw/use/use.go", `package use
import gatewayv1 "gw/kubernetes/gateway/v1"
import metav1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/meta/v1"
import "github.com/pulumi/pulumi/sdk/v3/go/pulumi"
var _ = gatewayv1.GatewayArgs{Metadata: &metav1.ObjectMetaArgs{}, Spec: &gatewayv1.GatewaySpecArgs{IdleTimeout: pulumi.Int(30)}}`)
	p.goBuild("sdks/gw", "gw")
}

func TestATypedPackageWithNoProgram(t *testing.T) {
	t.Parallel()
	p := newGenerating(t, "yaml").withGateways()
	edge := p.installGateways()
	edge.Create("kubectl-create", "spec: {gatewayClassName: public, idle-timeout: 30}")
	p.pulumi("package", "add", providerPath, "--extension", "name=gw crd-manifest=crds.yaml")

	t.Log("pulumi install generates it again, with the plugin in its cache")
	Must(t, os.RemoveAll(filepath.Join(p.dir, "sdks")))
	cached := filepath.Join(p.dir, ".home", "plugins", "resource-kubernetes-v4.34.2")
	Must(t, os.MkdirAll(cached, 0o755))
	Must(t, os.Symlink(filepath.Join(p.dir, providerPath), filepath.Join(cached, filepath.Base(providerPath))))
	p.pulumi("install")
	_, err := os.Stat(filepath.Join(p.dir, "sdks", "gw"))
	Must(t, err)

	schema, err := p.command("pulumi", "package", "get-schema", providerPath, "--extension", "name=gw crd-manifest=crds.yaml").Output()
	Must(t, err)
	// The engine finds no default provider for such a type, so the entry names one.
	p.write("import.json", `{"resources": [{"type": "pulumi:providers:kubernetes", "name": "cluster"},
		{"type": "gw:gateway.$NS.example.com/v1:Gateway", "name": "edge", "id": "$NS/edge", "provider": "cluster", "extension": {
		"name": "gw", "version": "1.0.0", "value": "`+doc.String(Parse(t, string(schema)), "extensionParameterization", "parameter")+`"}}]}`)
	p.pulumi("import", "--file", "import.json", "--yes", "--skip-preview", "--protect=false", "--generate-code=false")
	Equal(t, "the imported timeout", doc.Int(p.stored("edge"), "inputs", "spec", "idle-timeout"), int64(30))
	p.unchanged("refresh")
	p.pulumi("destroy")
	Equal(t, "the object exists", edge.Exists(), false)
}

// The schema has a quantity as text, as the SDKs do.
func TestAQuantityMayBeANumberInYAML(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.program(`
		limits:
		  type: kubernetes:core/v1:LimitRange
		  properties: {metadata: {name: limits}, spec: {limits: [{type: Container, max: {cpu: 1.5, memory: 1024}}]}}
		patch:
		  type: kubernetes:core/v1:LimitRangePatch
		  properties: {metadata: {name: "${limits.metadata.name}", labels: {a: b}}}`)
	p.pulumi("up")
	Mentions(t, p.Object("v1", "LimitRange", "limits").At("spec"), "1500m")
}

func TestImportedCodeCompiles(t *testing.T) {
	t.Parallel()
	for _, runtime := range []string{"nodejs", "go"} {
		t.Run(runtime, func(t *testing.T) {
			t.Parallel()
			p := newGenerating(t, runtime)
			p.Object("rbac.authorization.k8s.io/v1", "Role", "reader").Create("kubectl-create", `rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]`)
			p.Object("apps/v1", "Deployment", "web").Create("kubectl-create", `spec: {
				replicas: 0, selector: {matchLabels: {app: web}}, strategy: {rollingUpdate: {maxSurge: 50%, maxUnavailable: 1}},
				template: {metadata: {labels: {app: web}}, spec: {volumes: [{name: tmp, emptyDir: {sizeLimit: 1Gi}}], containers: [{
					name: web, image: "web:1", args: [-v], env: [{name: A, value: b}], ports: [{containerPort: 80}],
					resources: {limits: {cpu: 100m, memory: 64Mi}}, readinessProbe: {httpGet: {path: /, port: 80}}}]}}}`)
			p.write("chart/Chart.yaml", "{apiVersion: v2, name: app, version: 1.0.0}")
			p.write("chart/templates/settings.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}")
			// Pulumi's Go generator misspells a list at the top of an untyped map, whatever the schema, so this one is nested.
			p.run("helm", "install", "app", "./chart", "--namespace", p.Name, "--set", "replicas=2,image.tag=latest,ingress.hosts={a,b}")
			p.write("import.json", `{"resources": [
				{"type": "kubernetes:rbac.authorization.k8s.io/v1:Role", "name": "reader", "id": "$NS/reader"},
				{"type": "kubernetes:apps/v1:Deployment", "name": "web", "id": "$NS/web"},
				{"type": "kubernetes:helm.sh/v3:Release", "name": "app", "id": "$NS/app"}]}`)
			file := map[string]string{"nodejs": "index.ts", "go": "main.go"}[runtime]
			p.pulumi("import", "--file", "import.json", "--out", file, "--yes", "--skip-preview")
			code, err := os.ReadFile(filepath.Join(p.dir, file))
			Must(t, err)
			Mentions(t, string(code), "Role(", "Deployment(", "Release(", "100m", "latest")
			if runtime == "go" {
				p.goBuild(".", "imported")
			} else {
				p.tsc(file)
			}
		})
	}
}
