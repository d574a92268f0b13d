package inspect_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"tenon/internal/cli/inspect"
	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
)

const (
	secretMark = `"4dabf18193072939515e22adb298388d": "1b47061264138c4ac30d75fd1eb44270"`
	stackURN   = "urn:pulumi:dev::shop::"
	provider   = stackURN + "pulumi:providers:kubernetes::default"
	configMap  = "kubernetes:core/v1:ConfigMap"
	chart      = "kubernetes:helm.sh/v4:Chart"
)

// stored is one resource of an export, as YAML. Its outputs are its inputs.
func stored(name, inputs string, more ...string) string {
	return fmt.Sprintf(`{urn: %q, custom: true, provider: "%s::id", inputs: %s, outputs: %[3]s, %s}`, stackURN+name, provider, inputs, strings.Join(more, ", "))
}

func settings(name string) string {
	return "{apiVersion: v1, kind: ConfigMap, metadata: {namespace: shop, name: " + name + "}}"
}

// open opens a stack whose cluster is a closed port on loopback. Each of pending is a create that the engine did not finish.
func open(t *testing.T, resources []string, pending ...string) inspect.Stack {
	t.Helper()
	const kubeconfig = `{current-context: c, contexts: [{name: c, context: {cluster: c}}], clusters: [{name: c, cluster: {server: "https://127.0.0.1:1"}}]}`
	for i, r := range pending {
		pending[i] = "{type: creating, resource: " + r + "}"
	}
	export := Parse(t, fmt.Sprintf(`deployment: {resources: [{urn: %q, id: id, custom: true, inputs: {kubeconfig: %s}}, %s], pending_operations: [%s]}`,
		provider, kubeconfig, strings.Join(resources, ", "), strings.Join(pending, ", ")))
	all, err := inspect.Source{File: "-", Stdin: strings.NewReader(JSON(t, export))}.Read(t.Context())
	Must(t, err)
	stack, err := inspect.Open(all, inspect.Access{})
	Must(t, err)
	t.Cleanup(stack.Close)
	return stack
}

func TestAnExportIsReadHoweverItWasSaved(t *testing.T) {
	const export = `{"deployment": {"resources": [{"urn": "urn:pulumi:s::p::kubernetes:core/v1:Secret::é", "custom": true, "inputs": {
		"open": {` + secretMark + `, "plaintext": "{\"a\": 1}"}, "closed": {` + secretMark + `, "ciphertext": "x"}}}]}}`
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(export)
	Must(t, err)
	for _, text := range []string{export, "\uFEFF" + export, utf16} {
		all, err := inspect.ReadExport([]byte(text))
		Must(t, err)
		Equal(t, "resource", []any{all[0].URN.Name(), all[0].Inputs, len(all[0].InputSecrets)},
			[]any{"é", doc.Object{"open": doc.Object{"a": int64(1)}, "closed": doc.Unknown{}}, 2})
	}
	for _, text := range []string{"", "{}", "[]", export[:50]} {
		_, err := inspect.Source{File: "-", Stdin: strings.NewReader(text)}.Read(t.Context())
		Mentions(t, err, "standard input", "pulumi stack export")
	}
}

func FuzzReadExport(f *testing.F) {
	f.Add(`{"deployment": {"resources": [{"urn": "urn:pulumi:s::p::a:b:C::n", "inputs": {"a": {` + secretMark + `, "plaintext": "1"}}}]}}`)
	f.Fuzz(func(t *testing.T, text string) {
		all, err := inspect.ReadExport([]byte(text))
		for _, r := range all {
			if err == nil && !r.URN.IsValid() {
				t.Fatalf("%q was accepted", r.URN)
			}
		}
	})
}

func TestTheMembersOfAStack(t *testing.T) {
	stack := open(t, []string{
		stored(configMap+"::plain", settings("a")),
		stored(configMap+"List::list", "{apiVersion: v1, kind: ConfigMapList, items: ["+settings("b")+", "+settings("c")+"]}"),
		stored(configMap+"::hidden", settings(`{`+secretMark+`, plaintext: '"secret-name"'}`)),
		stored(configMap+"::read", settings("only-read"), "external: true"),
		stored(configMap+"::replaced", settings("to-be-deleted"), "delete: true"),
		stored("kubernetes:helm.sh/v3:Release::app", "{status: {name: app-1, namespace: shop}}"),
		`{urn: "` + stackURN + `aws:s3:Bucket::other", custom: true}`,
	}, stored(configMap+"::plain", settings("a")), stored(configMap+"::killed", settings("d")))
	var members []string
	for _, m := range stack.Providers[0].Members {
		members = append(members, fmt.Sprint(m.Name(), " ", m.Creating))
	}
	Equal(t, "members", members, []string{
		"ConfigMap shop/a false", "ConfigMap shop/b false", "ConfigMap shop/c false", "ConfigMap hidden false", "Release shop/app-1 false", "ConfigMap shop/d true",
	})
	Equal(t, "other resources", len(stack.Elsewhere), 1)
}

func TestAScanOfAnUnreachableClusterSaysSoForEachMember(t *testing.T) {
	stack := open(t, []string{stored(configMap+"::a", settings("a")), stored(configMap+"::b", settings("b"))})
	var steps []int
	readings, err := stack.Scan(t.Context(), func(done, total int) { steps = append(steps, done, total) })
	Must(t, err)
	Equal(t, "progress", steps, []int{1, 2, 2, 2})
	for i, name := range []string{"a", "b"} {
		Equal(t, "the reading", []any{readings[i].URN.Name(), cluster.FaultOf(readings[i].Err)}, []any{name, cluster.Unreachable})
	}
}

func TestAClashIsExplainedWithTheLinesToPaste(t *testing.T) {
	const child = chart + "$" + configMap
	stack := open(t, []string{
		stored(configMap+"Patch::patch", settings("a")),
		stored(configMap+"::old", settings("a")),
		stored(child+"::app:shop/b", settings("b"), `parent: "`+stackURN+chart+`::app"`),
		stored("kubernetes:helm.sh/v3:Release::web", "{status: {name: web, namespace: shop}}"),
		stored("kubernetes:core/v1:Namespace::ns", "{apiVersion: v1, kind: Namespace, metadata: {name: shop}}"),
	})
	for _, c := range []struct{ object, to, want string }{
		{"ConfigMap/shop/a", configMap + "::new", `aliases: [{name: "old"}]`},
		{"ConfigMap/shop/a", "kubernetes:core/v2:ConfigMap::old", `aliases: [{type: "` + configMap + `"}]`},
		{"ConfigMap/shop/a", "my:index:App$" + configMap + "::old", `aliases: ["` + stackURN + configMap + `::old"]`},
		{"ConfigMap/shop/a", configMap + "::old", "clusterIdentifier"},
		{"ConfigMap/shop/b", child + "::new:shop/b", "aliases: [{name: \"app\"}],\nand to its arguments:\n    resourcePrefix: \"app\","},
		{"ConfigMap/shop/b", "my:index:App$" + child + "::app:shop/b", `aliases: ["` + stackURN + chart + `::app"]`},
		{"ConfigMap/shop/b", configMap + "::b", `aliases: ["` + stackURN + child + `::app:shop/b"]`},
		{"Release/shop/web", "kubernetes:helm.sh/v3:Release::new", `aliases: [{name: "web"}]`},
		{"Namespace/shop", "kubernetes:core/v1:Namespace::new", `aliases: [{name: "ns"}]`},
	} {
		text, err := stack.ExplainClash(c.object, stackURN+c.to)
		Must(t, err)
		Mentions(t, text, c.want)
		Omits(t, text, "Patch")
	}
	for says, args := range map[string][2]string{
		"no resource of this stack": {"ConfigMap/other/a", stackURN + configMap + "::new"},
		"is not KIND/ID":            {"a", stackURN + configMap + "::new"},
		"is not a resource's URN":   {"ConfigMap/shop/a", "new"},
	} {
		_, err := stack.ExplainClash(args[0], args[1])
		Mentions(t, err, says)
	}
}
