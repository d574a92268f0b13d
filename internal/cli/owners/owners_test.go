package owners_test

import (
	"fmt"
	"strings"
	"testing"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/cli/owners"
	"tenon/internal/dev/fieldtest"
	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/object"
)

func TestEachFieldHasItsOwnersBesideIt(t *testing.T) {
	view, err := owners.New(fieldtest.Deployment(t), Parse(t, `{apiVersion: apps/v1, kind: Deployment,
		metadata: {name: web, managedFields: [
			{manager: a, operation: Apply, fieldsV1: {"f:spec": {"f:replicas": {}, "f:template": {"f:spec": {"f:containers": {
				'k:{"name":"c"}': {"f:name": {}, "f:args": {}, "f:resources": {}}}}}}}},
			{manager: b, operation: Update, subresource: scale, fieldsV1: {"f:spec": {"f:replicas": {}}}}]},
		spec: {replicas: 2, paused: true, template: {spec: {containers: [{name: c, args: ["# x"], resources: {}}]}}}}`), owners.Options{})
	Must(t, err)
	var plain, coloured strings.Builder
	Must(t, view.WriteYAML(&plain, false))
	Equal(t, "YAML", plain.String(), `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  paused: true
  replicas: 2            # a (Apply), b (Update of scale)
  template:
    spec:
      containers:
        - name: c        # a (Apply)
          args:          # a (Apply)
            - '# x'
          resources: {}  # a (Apply)
`)
	Must(t, view.WriteYAML(&coloured, true))
	Mentions(t, coloured.String(), "# \x1b[36ma (Apply)\x1b[0m, \x1b[32mb (Update of scale)\x1b[0m\n")
}

func TestWhatAResourceWroteAsASecretIsMasked(t *testing.T) {
	live := Parse(t, "{apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {token: hidden-0001, plain: shown}}")
	entry := journal.Entry{Manager: "m", Secrets: journal.SecretKeys([]doc.Path{doc.Keys("data", "token")})}
	doc.Set(live, entry.Encode(), "metadata", "annotations", journal.Key("m"))
	doc.Set(live, `{"data": {"token": "hidden-0001"}}`, "metadata", "annotations", object.LastAppliedAnnotation)
	text := printed(t, live, owners.Options{})
	Mentions(t, text, "token: '[secret]'", "plain: shown")
	Omits(t, text, "hidden-0001")
	Mentions(t, printed(t, live, owners.Options{ShowSecrets: true}), "token: hidden-0001")
}

func TestASecretInsideAnAtomicValueOrAListsKeyIsMasked(t *testing.T) {
	live := Parse(t, `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web},
		spec: {selector: {matchLabels: {a: hidden-0001}}, template: {spec: {containers: [{name: c, env: [{name: hidden-0002, value: hidden-0003}]}]}}}}`)
	entry := journal.Entry{Manager: "m", Secrets: [][]string{{"spec", "selector", "matchLabels", "a"}, {"spec", "template", "spec", "containers"}}}
	doc.Set(live, entry.Encode(), "metadata", "annotations", journal.Key("m"))
	view, err := owners.New(fieldtest.Deployment(t), live, owners.Options{})
	Must(t, err)
	Omits(t, printed(t, live, owners.Options{})+JSON(t, view.Fields()), "hidden-000")
}

func TestTextStaysTextAndMarksAreNoOwners(t *testing.T) {
	live := Parse(t, `{apiVersion: v1, kind: ConfigMap, data: {"k\e[2J": "v\e[2J"}, metadata: {name: c, managedFields: [
		{manager: "m\e[2J\nforged", operation: Apply, fieldsV1: {"f:data": {"f:k\e[2J": {}}}},
		{manager: tenon-stored, operation: Update, fieldsV1: {"f:data": {"f:k\e[2J": {}}}}]}}`)
	_, _, err := owners.Release{From: "tenon-stored"}.Plan(field.Shape{}, live)
	Mentions(t, err, `owns nothing here; the managers are: m\x1b[2J\nforged`)
	Omits(t, printed(t, live, owners.Options{}), "\x1b", "\nforged", "\n# forged", "tenon-stored")

	ref := object.RefOf(Parse(t, `{kind: Role, metadata: {name: "r\e[2J\n"}}`))
	Omits(t, fmt.Sprint(ref, ref.Args()), "\x1b", "\n")
	path := fieldpath.MakePathOrDie("data", "k\x1b[2J")
	pattern, err := field.ParsePattern(field.Spell(path))
	Must(t, err)
	Equal(t, "the spelling, and what it selects", []any{field.Spell(path), len(pattern.Select(field.Shape{}.Tree(live)))}, []any{`data["k\x1b[2J"]`, 1})
}

func printed(t *testing.T, live doc.Object, options owners.Options) string {
	view, err := owners.New(fieldtest.Deployment(t), live, options)
	Must(t, err)
	var text strings.Builder
	Must(t, view.WriteYAML(&text, false))
	return text.String()
}
