package manifest

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/kube/object"
)

const (
	first = `apiVersion: v1
kind: ConfigMap
metadata:
  name: a
  labels: {app: café}
data:
  text: |
    one
    ---not a separator
`
	second = `apiVersion: example.com/v1
kind: Widget
metadata:
  name: b
  labels: {app: café}
spec: {id: 9007199254740993, mode: 0644, enabled: yes, day: 2026-01-02}
`
	firstJSON  = `{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"a","labels":{"app":"caf\u00e9"}},"data":{"text":"one\n---not a separator\n"}}`
	secondJSON = `{"apiVersion":"example.com/v1","kind":"Widget","metadata":{"name":"b","labels":{"app":"café"}},
		"spec":{"id":9007199254740993,"mode":420,"enabled":true,"day":"2026-01-02"}}`
	clean = first + "---\n" + second
)

func utf16(order unicode.Endianness, text string) string {
	encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func item(text string) string {
	return "- " + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n  ") + "\n"
}

var asPeopleSaveThem = map[string]string{
	"clean":               clean,
	"BOM":                 "\uFEFF" + clean,
	"CRLF":                strings.ReplaceAll(clean, "\n", "\r\n"),
	"UTF-16LE":            utf16(unicode.LittleEndian, strings.ReplaceAll(clean, "\n", "\r\n")),
	"UTF-16BE":            utf16(unicode.BigEndian, clean),
	"empty documents":     "---\n---\n" + first + "---\n\n---\nnull\n---\n" + second + "---",
	"comment-only":        "# a licence\n---\n" + first + "---\n# nothing here\n---\n" + second,
	"comment on ---":      "--- # first\n" + first + "--- # second\n" + second,
	"document ends":       first + "...\n---\n" + second + "...\n",
	"a directive":         "%YAML 1.1\n---\n" + clean,
	"no final line break": strings.TrimSuffix(clean, "\n"),
	"a List":              "apiVersion: v1\nkind: List\nitems:\n" + item(first) + item(second),
	"nested Lists":        "kind: List\nitems:\n" + item("kind: ConfigMapList\nitems:\n"+item(first)) + item("kind: List\nitems:") + item(second),
	"anchors": "kind: List\nitems:\n" + item(strings.Replace(first, "labels: {", "labels: &labels {", 1)) +
		item(strings.Replace(second, "{app: café}", "{<<: *labels}", 1)),
	"JSON":             `{"kind":"List","items":[` + firstJSON + "," + secondJSON + "]}",
	"a JSON stream":    "\uFEFF" + firstJSON + "\r\n" + secondJSON,
	"JSON between ---": firstJSON + "\n---\n" + secondJSON,
}

func objectsOf(documents []Document, err error) ([]doc.Object, error) {
	if err == nil {
		documents, err = Flatten(documents)
	}
	var objects []doc.Object
	for _, d := range documents {
		objects = append(objects, d.Object)
	}
	return objects, err
}

func TestAFileIsReadHoweverItWasSaved(t *testing.T) {
	for name, text := range asPeopleSaveThem {
		t.Run(name, func(t *testing.T) {
			objects, err := objectsOf(Decode("app.yaml", []byte(text)))
			Must(t, err)
			Equal(t, "objects", objects, []doc.Object{Parse(t, firstJSON), Parse(t, secondJSON)})
			Equal(t, "the integer", doc.Int(objects[1], "spec", "id"), int64(9007199254740993))
		})
	}
}

func TestABrokenFileIsNamedWithItsLine(t *testing.T) {
	for text, want := range map[string]string{
		clean + "---\na: 1\n b: 2\n":                      "app.yaml:19: mapping values are not allowed",
		first + "---\nkind: X\n\tmetadata: {}\n":          "app.yaml:12: found a tab",
		first + "---\njust words\n":                       "app.yaml:10: the document is not a map",
		first + "---\nkind: X\nmetadata: {name: x}\n":     "app.yaml:10: the object needs apiVersion",
		"kind: List\nitems: [{apiVersion: v1, kind: X}]":  "app.yaml:1, items[0]: the object needs metadata.name",
		"{apiVersion: v1, kind: X, metadata: {name: 12}}": "metadata.name, as a string",
		"a: .inf":     "app.yaml:1: +Inf is not a number",
		"a: *nowhere": "app.yaml:1: yaml: unknown anchor",
		"a: \xff\n":   "app.yaml:1: yaml: invalid leading UTF-8 octet",
	} {
		_, err := objectsOf(Decode("app.yaml", []byte(text)))
		Mentions(t, err, want)
	}
}

func TestAKustomizationIsReadHoweverItWasSaved(t *testing.T) {
	for _, name := range []string{"BOM", "CRLF", "UTF-16LE", "comment-only", "comment on ---", "anchors"} {
		dir := Space{T: t}.Folder(Files{"kustomization.yaml": "\uFEFFresources:\r\n- app.yaml\r\n"})
		Must(t, os.WriteFile(filepath.Join(dir, "app.yaml"), []byte(asPeopleSaveThem[name]), 0o600))
		objects, err := objectsOf(Kustomization{Target: dir}.Build())
		Must(t, err)
		Equal(t, name, []any{len(objects), objects[0], doc.Int(objects[1], "spec", "id")}, []any{2, Parse(t, firstJSON), int64(9007199254740993)})
	}
	_, err := Kustomization{Target: Space{T: t}.Folder(Files{"kustomization.yaml": "resources: [app.yaml]", "app.yaml": clean + "---\na: 1\n b: 2\n"})}.Build()
	Mentions(t, err, "app.yaml:19")
	_, err = Kustomization{Target: Space{T: t}.Folder(Files{"kustomization.yaml": "configMapGenerator: [{name: 'a,b', literals: [k=v]}]"})}.Build()
	Mentions(t, err, "check its objects' names")
}

func TestOrder(t *testing.T) {
	order := func(texts ...string) (string, error) {
		documents, err := Decode("app.yaml", []byte(strings.Join(texts, "\n---\n")))
		Must(t, err)
		members, err := Order(documents)
		var lines []string
		for _, m := range members {
			lines = append(lines, fmt.Sprint(object.RefOf(m.Object).Name, m.Needs))
		}
		return strings.Join(lines, " "), err
	}
	after := func(name, other string) string {
		return `{apiVersion: v1, kind: ConfigMap, metadata: {name: ` + name + `, namespace: ns, annotations: {config.kubernetes.io/depends-on: ` + other + `}}}`
	}
	const (
		space  = `{apiVersion: v1, kind: Namespace, metadata: {name: ns}}`
		widget = `{apiVersion: a.b/v1, kind: Widget, metadata: {name: w, namespace: elsewhere}}`
		crd    = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: crd}, spec: {group: a.b, names: {kind: Widget}}}`
	)
	have, err := order(after("last", "a.b/namespaces/elsewhere/Widget/w"), widget, crd, space, space)
	Must(t, err)
	Equal(t, "order", have, "ns[] crd[] w[1] last[0 2]")

	_, err = order(after("a", "/namespaces/ns/ConfigMap/b"), after("b", "/namespaces/ns/ConfigMap/a"))
	Mentions(t, err, "cyclic")
	_, err = order(after("a", "/namespaces/ns/ConfigMap/absent"))
	Mentions(t, err, "absent", "dependsOn")
	_, err = order(widget, strings.Replace(widget, "}}", "}, spec: {}}", 1))
	Mentions(t, err, "app.yaml:2", "also declared, differently, at app.yaml:1")
}

func TestCanonical(t *testing.T) {
	pod := func(spec string) doc.Object { return Parse(t, "{apiVersion: v1, kind: Pod, spec: {"+spec+"}}") }
	Equal(t, "the pod",
		Canonical(pod("hostNetwork: false, enableServiceLinks: false, volumes: [], newer: {a: 0}, containers: [{name: c, resources: {limits: {cpu: 0.5, memory: 1024Mi}}}]")),
		pod("enableServiceLinks: false, newer: {a: 0}, containers: [{name: c, resources: {limits: {cpu: 500m, memory: 1Gi}}}]"))
}

// Whatever is read is a JSON document, and whatever is refused is named.
func FuzzDecode(f *testing.F) {
	for _, text := range asPeopleSaveThem {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		documents, err := Decode("app.yaml", data)
		if err != nil {
			Mentions(t, err, "app.yaml")
		}
		if objects, err := Flatten(documents); err == nil {
			_, _ = Order(objects)
		}
		for _, d := range documents {
			if _, err := json.Marshal(d.Object); err != nil {
				t.Fatalf("%v is no JSON document: %v", d.Object, err)
			}
		}
	})
}
