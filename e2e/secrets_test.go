package e2e

import (
	"encoding/base64"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/userdir"
)

// Each secret starts with this. It is a multiple of three long, so its base64 is the start of theirs.
const marker = "planted-mark"

func TestAPlantedSecretIsFoundNowhere(t *testing.T) {
	t.Parallel()
	p := newTypeScript(t)
	cache := t.TempDir()
	p.env = append(p.env, userdir.CacheSetting+"="+cache)
	repository := p.Repository(true)
	chart := greetingChart(p, Files{
		"templates/login.yaml": "apiVersion: v1\nkind: Secret\nmetadata: {name: {{ .Release.Name }} }\ndata: {url: {{ print \"db://u:\" .Values.greeting | b64enc }} }",
		"templates/fail.yaml":  `{{ if contains " " .Values.greeting }}{{ fail .Values.greeting }}{{ end }}`,
	})
	repository.Publish(chart, "app", "1.0.0")
	p.write("crd.yaml", widgetCRD)
	p.run("kubectl", "apply", "--filename=crd.yaml")
	theirs := p.Object("v1", "ConfigMap", "theirs")
	theirs.Apply("vendor", "data: {key: vendor}")
	kubeconfig := p.run("cat", p.Kubeconfig(nil))
	token := regexp.MustCompile(`token: (\S+)`).FindStringSubmatch(kubeconfig)[1]
	p.write("kubeconfig", kubeconfig)
	p.script(fmt.Sprintf(`const chart = %q, login = {repo: %q, username: %q, password: pulumi.secret(%q), caFile: %q, certFile: %[5]q, keyFile: %q};`,
		chart, repository.URL, Username, Password, repository.Cert, repository.Key), `
		const config = new pulumi.Config(), base = config.requireSecret("secret"), plain = require("fs").readFileSync("plain", "utf8");
		const secret = (place) => base.apply(text => text + "-" + place), labels = (place) => ({key: secret(place)});
		const provider = new k8s.Provider("p", {kubeconfig: pulumi.secret(require("fs").readFileSync("kubeconfig", "utf8"))});
		const {core: {v1: core}, helm, yaml} = k8s;
		const map = (name, key) => ({apiVersion: "v1", kind: "ConfigMap", metadata: {name}, data: {key}});
		new core.Secret("secret", {metadata: {name: "secret"}, stringData: {text: plain}, data: {encoded: Buffer.from(plain).toString("base64")}}, {provider});
		new core.ConfigMap("map", {metadata: {name: "map", labels: labels("label"), annotations: labels("annotation")}, data: secret("whole").apply(key => ({key}))});
		new core.ConfigMap("client-side", {metadata: {name: "client-side"}, data: labels("data")}, {provider: new k8s.Provider("c", {enableServerSideApply: false})});
		new core.ConfigMapPatch("patch", {metadata: {name: "theirs", annotations: {"pulumi.com/patchForce": "true"}}, data: labels("patch")});
		new core.ConfigMapList("list", {items: [map("item", secret("item"))]});
		new core.Pod("pod", {spec: {containers: [{name: "c", image: secret("image"), env: [{name: "A", value: secret("env")}], args: [secret("arg")]}]}});
		const widget = {apiVersion: "$NS.example.com/v1", kind: "Widget", metadata: {name: "w"}};
		const custom = new k8s.apiextensions.CustomResource("custom", {...widget, spec: {list: [labels("custom")]}});
		new k8s.apiextensions.CustomResourcePatch("beside", {...widget, spec: {size: plain.length}}, {dependsOn: custom});
		new yaml.v2.ConfigGroup("group", {objs: [map("object", secret("object"))], yaml: secret("yaml").apply(key => JSON.stringify(map("text", key)))});
		new yaml.v2.ConfigGroup("transformed", {objs: [map("transformed", secret("transformed"))]}, {transforms: [a => ({props: {...a.props}, opts: a.opts})]});
		new helm.v4.Chart("chart", {chart, values: {greeting: secret("chart")}});
		new helm.v3.Release("release", {name: "release", chart: "app", version: "1.0.0", repositoryOpts: login, values: {greeting: secret("release")},
		    valueYamlFiles: [secret("file").apply(text => new pulumi.asset.StringAsset("dropped: " + text))]});
		new core.ConfigMap("rendered", {data: labels("rendered")}, {provider: new k8s.Provider("r", {renderYamlToDirectory: "rendered"})});`)

	var seen []string
	see := func(out string) {
		t.Helper()
		seen = append(seen, out)
		for line := range strings.Lines(out) {
			Omits(t, line, marker, base64.StdEncoding.EncodeToString([]byte(marker)), base64.StdEncoding.EncodeToString([]byte("db://u:" + marker))[:24], Password, token)
		}
	}
	for _, value := range []string{"first", "second"} {
		p.pulumi("config", "set", "--secret", "secret", marker+"-"+value)
		p.write("plain", marker+"-"+value) // a Secret's data is secret without being marked
		see(p.pulumi("preview"))
		see(p.pulumi("up", "--diff"))
	}
	Equal(t, "a live value", theirs.At("data key"), marker+"-second-patch")
	Mentions(t, p.pulumi("stack", "export", "--show-secrets"), marker+"-second-file")

	t.Log("drift, conflicts and refusals")
	p.Object("v1", "ConfigMap", "map").Edit("rival", "data: {key: "+marker+"-rival}")
	p.Object("v1", "Secret", "secret").Edit("rival", "stringData: {text: "+marker+"-rival}")
	see(p.pulumi("refresh", "--diff"))
	report, _ := p.fails("tenon", "doctor")
	see(report + p.tenon("owners", "secret/secret"))
	see(p.pulumiFails("up", "--continue-on-error"))
	p.pulumi("config", "set", "--secret", "secret", marker+" is not valid")
	see(p.pulumiFails("up", "--continue-on-error"))
	see(p.pulumi("destroy", "--diff"))
	Mentions(t, seen, "theirs: [secret]", "fail.yaml")

	t.Log("every version of the state, and the cache")
	read := 0
	for _, dir := range []string{cache, filepath.Join(filepath.Dir(Dir.Kubeconfig()), ".pulumi", "history", p.Name)} {
		Must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				var data []byte
				data, err = os.ReadFile(path)
				see(string(data))
				read += strings.Count(path, "checkpoint.json")
			}
			return err
		}))
	}
	Equal(t, "some checkpoints were read", read > 4, true)
}
