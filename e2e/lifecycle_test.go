package e2e

import (
	"encoding/base64"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

func TestNewDataGivesAnAutoNamedConfigMapANewNameAndRollsItsUsers(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	program := func(value string) {
		p.program(`
			auto: {type: "kubernetes:core/v1:ConfigMap", properties: {data: {key: `+value+`}}}
			web:
			  type: kubernetes:apps/v1:Deployment
			  properties:
			    metadata: {name: web}
			    spec:
			      selector: {matchLabels: {app: web}}
			      template:
			        metadata: {labels: {app: web}}
			        spec:
			          containers: [{name: web, image: "web:1"}]
			          volumes:
			            - {name: auto, configMap: {name: "${auto.metadata.name}"}}
			            - {name: fixed, configMap: {name: "${settings.metadata.name}"}}`, settings(value))
	}
	live, fixed := p.Object("apps/v1", "Deployment", "web"), p.Object("v1", "ConfigMap", "settings")
	mounted := func() string { return doc.String(live.At(podSpec + "volumes auto configMap name")) }
	program("one")
	p.pulumi("preview")
	p.pulumi("up")
	first, uids := mounted(), []string{live.UID(), fixed.UID()}
	if !regexp.MustCompile(`^auto-[0-9a-f]{8} pulumi-kubernetes-[0-9a-f]{8}$`).MatchString(first + " " + p.manager("auto")) {
		t.Fatalf("the name is %s and the manager %s", first, p.manager("auto"))
	}
	Equal(t, "output keys", slices.Sorted(maps.Keys(doc.Map(p.stored("auto"), "outputs"))),
		[]string{"__fieldManager", "__initialApiVersion", "__inputs", "__tenon", "apiVersion", "data", "kind", "metadata"})
	Equal(t, "requests for a new object", fixed.Requests(), []string{"dry-run patch", "patch"})
	p.pulumi("up", "--expect-no-changes")
	Equal(t, "requests for an unchanged one", len(fixed.Requests()), 2)

	program("two")
	Mentions(t, p.pulumi("preview"), "1 to replace", "2 to update")
	p.pulumi("up")
	Equal(t, "the old one exists", p.Object("v1", "ConfigMap", first).Exists(), false)
	Equal(t, "the new one's data", p.Object("v1", "ConfigMap", mounted()).At("data key"), "two")
	Equal(t, "the fixed one's data", fixed.At("data key"), "two")
	Equal(t, "UIDs", []string{live.UID(), fixed.UID()}, uids)
}

func TestAutoNamingModes(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.program(`auto: {type: "kubernetes:core/v1:ConfigMap"}`)
	p.pulumi("config", "set", "--path", "pulumi:autonaming.mode", "disabled")
	Mentions(t, p.pulumiFails("preview"), "automatic naming is disabled")
	p.pulumi("config", "set", "--path", "pulumi:autonaming.mode", "verbatim")
	p.pulumi("up")
	Equal(t, "ID", p.stored("auto")["id"], p.Name+"/auto")
}

func TestUnknownsPreviewAndANewNamespaceIsWaitedFor(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	// Nothing tells the engine that the account needs the namespace.
	p.program(`
		account: {type: "kubernetes:core/v1:ServiceAccount", properties: {metadata: {name: early, namespace: $NS-late}}}
		slow: {type: "kubernetes:core/v1:Pod", properties: {spec: {containers: [{name: c, image: "c:slow-1s"}]}}}
		late: {type: "kubernetes:core/v1:Namespace", properties: {metadata: {name: $NS-late}}, options: {dependsOn: ["${slow}"]}}
		address: {type: "kubernetes:core/v1:ConfigMap", properties: {metadata: {name: address}, data: {ip: "${slow.status.podIP}"}}}`)
	Mentions(t, p.pulumi("preview"), "[unknown]", "5 to create")
	p.pulumi("up")
	Equal(t, "the account exists", p.Object("v1", "ServiceAccount", "early").In(p.Name+"-late").Exists(), true)
	Mentions(t, p.Object("v1", "ConfigMap", "address").At("data ip"), "198.")
}

func TestAnImportedObjectFollowsTheProgram(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write("made.yaml", "---\n"+`{apiVersion: v1, kind: Service, metadata: {name: made, labels: {a: x, b: z}}, spec: {ports: [{name: http, port: 80}]}}`)
	p.run("kubectl", "apply", "-f", "made.yaml")
	live := p.Object("v1", "Service", "made")
	program := func(labels string, port int) {
		p.program(fmt.Sprintf(`
			made:
			  type: kubernetes:core/v1:Service
			  properties: {metadata: {name: made, labels: {%s}}, spec: {ports: [{name: http, port: %d}]}}
			  options: {import: $NS/made}`, labels, port))
	}
	program("a: x, b: z", 80)
	Mentions(t, p.pulumi("up"), "1 imported")
	Equal(t, "writes", live.Writes(), 0)
	p.pulumi("up", "--expect-no-changes")

	program("a: x", 8080)
	p.pulumi("up")
	Equal(t, "labels", live.At("metadata labels"), any(doc.Object{"a": "x"}))
	Equal(t, "ports", live.At("spec ports"), any([]any{Parse(t, "{name: http, port: 8080, targetPort: 8080, protocol: TCP}")}))
}

func TestGetReadsASecretWithoutShowingIt(t *testing.T) {
	t.Parallel()
	p := fromExample(t, "coredns-typescript")
	p.write("index.ts", `import * as k8s from "@pulumi/kubernetes";
		export const type = k8s.core.v1.Secret.get("made", "$NS/made").type;`)
	for i, value := range []string{"first-by-kubectl", "second-by-kubectl"} {
		p.write("made.yaml", "apiVersion: v1\nkind: Secret\nmetadata: {name: made}\nstringData: {key: "+value+"}")
		p.run("kubectl", "apply", "-f", "made.yaml")
		seen := p.pulumi([]string{"up", "refresh"}[i], "--diff") + p.pulumi("stack", "export") + p.tenon("owners", "secret/made", "-o", "json")
		Omits(t, seen, value, base64.StdEncoding.EncodeToString([]byte(value)))
		Mentions(t, p.pulumi("stack", "export", "--show-secrets"), base64.StdEncoding.EncodeToString([]byte(value)))
	}
	Mentions(t, p.pulumi("stack", "output", "type"), "Opaque")
}

func TestSecretsStaySecret(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	var seen string
	var hidden []string
	program := func(value string) {
		hidden = append(hidden, value)
		p.write("Main.yaml", `
			config: {password: {type: string, secret: true}}
			resources:
			  secret: {type: "kubernetes:core/v1:Secret", properties: {metadata: {name: secret}, stringData: {key: "${password}"}}}
			  template:
			    type: kubernetes:core/v1:PodTemplate
			    properties:
			      metadata: {name: template, labels: {token: "${password}"}}
			      template: {spec: {containers: [{name: c, image: c, env: [{name: "${password}", value: "${password}"}]}]}}`)
		p.pulumi("config", "set", "--secret", "password", value)
	}
	for _, value := range []string{"first-password", "second-password"} {
		program(value)
		seen += p.pulumi("preview") + p.pulumi("up", "--diff") + p.pulumi("stack", "export")
	}
	secret := p.Object("v1", "Secret", "secret")
	Equal(t, "the live value", secret.At("data key"), base64.StdEncoding.EncodeToString([]byte("second-password")))

	hidden = append(hidden, "rival-password")
	secret.Edit("rival", "stringData: {key: rival-password}")
	seen += p.pulumi("refresh", "--diff") + p.pulumi("stack", "export") + p.tenon("owners", "secret/secret")
	conflict := p.pulumiFails("preview")
	Mentions(t, conflict, "data.key", "theirs: [secret]")
	report, _ := p.fails("tenon", "doctor")

	program("not a label value")
	invalid := p.pulumiFails("up", "--continue-on-error")
	Mentions(t, invalid, "metadata.labels", "[secret]")
	seen += conflict + report + invalid + p.pulumi("stack", "export")
	for _, value := range hidden {
		Omits(t, seen, value, base64.StdEncoding.EncodeToString([]byte(value)))
	}
}

func TestAListManagesItsItems(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	program := func(items string) {
		p.program(`maps: {type: "kubernetes:core/v1:ConfigMapList", properties: {items: [` + items + `]}}`)
	}
	a, b, c := p.Object("v1", "ConfigMap", "a"), p.Object("v1", "ConfigMap", "b"), p.Object("v1", "ConfigMap", "c")
	program(`{metadata: {name: a}, data: {key: one}}, {metadata: {name: b}, data: {key: one}}`)
	p.pulumi("preview")
	p.pulumi("up")
	uid := b.UID()
	p.quiet(a)

	program(`{metadata: {name: b}, data: {key: two}}, {metadata: {name: c}}, {metadata: {name: "not valid"}}`)
	Mentions(t, p.pulumiFails("up"), "not valid")
	Equal(t, "after a failure, a and c exist", []bool{a.Exists(), c.Exists()}, []bool{true, true})
	program(`{metadata: {name: b}, data: {key: two}}, {metadata: {name: c}}`)
	p.pulumi("up")
	Equal(t, "b", []any{b.At("data key"), b.UID()}, []any{"two", uid})
	Equal(t, "a exists", a.Exists(), false)

	c.Delete()
	p.pulumi("up", "--refresh")
	Equal(t, "c is back", c.Exists(), true)
	Mentions(t, p.tenon("doctor"), "resources: 2. Findings: 0")
	p.pulumi("destroy")
	Equal(t, "b and c exist", []bool{b.Exists(), c.Exists()}, []bool{false, false})
}
