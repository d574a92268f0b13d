package field_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/dev/fieldtest"
	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/kube/field"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil { // -rapid.seed on the command line wins
		panic(err)
	}
	os.Exit(m.Run())
}

func pod(t testing.TB, spec string) *field.Node {
	return fieldtest.Deployment(t).Tree(Parse(t, "spec: {template: {spec: {"+spec+"}}}"))
}

func TestMeaning(t *testing.T) {
	for _, c := range []struct {
		declared, live string
		equal          bool
	}{
		{"overhead: {cpu: 1000m}", "overhead: {cpu: '1'}", true},
		{"overhead: {cpu: 0.5}", "overhead: {cpu: 500m}", true},
		{"overhead: {memory: 2048Mi}", "overhead: {memory: 2Gi}", true},
		{"overhead: {memory: 2G}", "overhead: {memory: 2Gi}", false},
		{"hostname: 1000m", "hostname: '1'", false},
		{"hostNetwork: false", "", true},
		{"hostNetwork: false", "hostNetwork: true", false},
		{"automountServiceAccountToken: false", "", false},
		{"priority: 0", "", false},
		{"tolerations: []", "", true},
		{"tolerations: [{}]", "", false},
		{"tolerations: [{key: a, value: ''}]", "tolerations: [{key: a}]", true},
		{"tolerations: [{key: a}]", "tolerations: [{key: a, tolerationSeconds: 5}]", false},
		{"nodeSelector: {a: x}", "nodeSelector: {a: x, b: ''}", false},
		{"volumes: [{name: v, emptyDir: {}}]", "volumes: [{name: w}, {name: v, emptyDir: {medium: Memory}}]", true},
		{"volumes: [{name: v, emptyDir: {}}]", "volumes: [{name: v}]", false},
		{"containers: [{name: c, ports: [{containerPort: 1, name: a}]}]", "containers: [{name: c, ports: [{containerPort: 1, protocol: TCP, name: a}]}]", true},
		{"containers: [{name: c, ports: [{containerPort: 1, name: a}]}]", "containers: [{name: c, ports: [{containerPort: 1, protocol: UDP, name: a}]}]", false},
		{
			"containers: [{name: c, env: [{name: A, valueFrom: {fieldRef: {fieldPath: p}}}]}]",
			"containers: [{name: c, env: [{name: A, valueFrom: {fieldRef: {fieldPath: p, apiVersion: v1}}}]}]", true,
		},
	} {
		live, equal := pod(t, c.live), true
		for leaf := range pod(t, c.declared).Leaves() {
			equal = equal && leaf.Equal(live.Find(leaf.Path))
		}
		if equal != c.equal {
			t.Errorf("%s against %s: equal is %v", c.declared, c.live, equal)
		}
	}
}

func TestPatterns(t *testing.T) {
	tree := fieldtest.Deployment(t).Tree(Parse(t, `{metadata: {labels: {a.b/c: x, d: x}, finalizers: [one, two]},
		spec: {template: {spec: {containers: [{name: a, args: [p, q]}, {name: b, ports: [{containerPort: 80}]}], tolerations: [{key: k}]}}}}`))
	const spec = "spec.template.spec."
	for pattern, want := range map[string][]string{
		`metadata.labels["a.b/c"]`:                 {"metadata.labels[a.b/c]"},
		".metadata.labels.*":                       {"metadata.labels[a.b/c]", "metadata.labels.d"},
		"metadata.finalizers[1]":                   {"metadata.finalizers[=two]"},
		spec + "containers[*].name":                {spec + "containers[name=a].name", spec + "containers[name=b].name"},
		spec + `containers[name="b"]`:              {spec + "containers[name=b]"},
		spec + "containers[0].args[1]":             {spec + "containers[name=a].args[1]"},
		spec + "tolerations[key=k].key":            {spec + "tolerations[0].key"},
		spec + "containers[2]":                     nil,
		spec + "containers[1].ports[protocol=TCP]": {spec + "containers[name=b].ports[containerPort=80,protocol=TCP]"},
	} {
		var found []string
		for _, n := range field.MustParsePatterns(pattern)[0].Select(tree) {
			found = append(found, field.Spell(n.Path))
		}
		Equal(t, pattern, found, want)
	}
	for _, bad := range []string{"", ".", "a.", "a..b", "a[", "a[]", "a[0]b", `a["b]`, "a[b=c"} {
		if _, err := field.ParsePattern(bad); err == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
}

// documents makes Deployments whose keys and names are any text at all.
var documents = rapid.Custom(func(t *rapid.T) doc.Object {
	text := rapid.OneOf(rapid.String(), rapid.StringOfN(rapid.RuneFrom([]rune(`a0*.[]"\=, '`)), 0, 4, -1))
	names := func(label string) []string { return rapid.SliceOfNDistinct(text, 1, 3, rapid.ID).Draw(t, label) }
	obj := doc.Object{}
	for _, name := range names("labels") {
		doc.Set(obj, "x", "metadata", "labels", name)
	}
	var finalizers, containers []any
	for _, name := range names("finalizers") {
		finalizers = append(finalizers, name)
	}
	for _, name := range names("containers") {
		containers = append(containers, doc.Object{"name": name, "args": []any{name}, "resources": doc.Object{},
			"ports": []any{doc.Object{"containerPort": rapid.Int64Range(1, 1<<30).Draw(t, "port"), "protocol": "UDP"}}})
	}
	doc.Set(obj, finalizers, "metadata", "finalizers")
	doc.Set(obj, containers, "spec", "template", "spec", "containers")
	return obj
})

func TestASpelledPathSelectsJustItsNode(t *testing.T) {
	shape := fieldtest.Deployment(t)
	rapid.Check(t, func(t *rapid.T) {
		tree := shape.Tree(documents.Draw(t, "document"))
		for leaf := range tree.Leaves() {
			pattern, err := field.ParsePattern(field.Spell(leaf.Path))
			if err != nil || !slices.Equal(pattern.Select(tree), []*field.Node{leaf}) || !pattern.Covers(leaf) {
				t.Fatalf("%s does not lead back (%v)", field.Spell(leaf.Path), err)
			}
		}
	})
}

func TestFieldsAgreeWithTheLibrary(t *testing.T) {
	shape := fieldtest.Deployment(t)
	rapid.Check(t, func(t *rapid.T) {
		obj := documents.Draw(t, "document")
		typed, err := shape.Parseable().FromUnstructured(obj)
		if err != nil {
			t.Fatal(err)
		}
		if want, _ := typed.ToFieldSet(); !shape.Tree(obj).Fields().Equals(want) {
			t.Fatalf("have:\n%s\nwant:\n%s", shape.Tree(obj).Fields(), want)
		}
	})
}

func TestPuttingEachLeafRebuildsADocumentAndRemovingEachItemEmptiesIt(t *testing.T) {
	shape := fieldtest.Deployment(t)
	rapid.Check(t, func(rt *rapid.T) {
		obj, rebuilt := documents.Draw(rt, "document"), doc.Object{}
		for leaf := range shape.Tree(obj).Leaves() {
			shape.Put(rebuilt, leaf.Path, leaf.Value)
		}
		Equal(t, "rebuilt", rebuilt, obj)
		for n := range shape.Tree(obj).All() {
			if n.IsItem() || n.IsLeaf() {
				shape.Remove(rebuilt, n.Path)
			}
		}
		Equal(t, "emptied", rebuilt, doc.Object{})
	})
}

func TestOwnersSurviveEncoding(t *testing.T) {
	port := fieldpath.MakePathOrDie("ports", fieldpath.KeyByFields("port", 80, "protocol", "TCP"))
	applier := field.Manager{Name: "a", Operation: field.Apply, APIVersion: "v1", Time: "2020-01-01T00:00:00Z"}
	scaler := field.Manager{Name: "a", Operation: field.Update, APIVersion: "v1", Subresource: "scale"}
	owners := field.Owners{}.Grant(applier, fieldpath.NewSet(port)).Grant(scaler, fieldpath.NewSet(port))
	entries, err := owners.Encode()
	Must(t, err)
	read, err := field.ReadOwners(doc.Object{"metadata": doc.Object{"managedFields": entries}})
	Must(t, err)
	Equal(t, "owners", read.Of(port), []field.Manager{applier, scaler})
	Equal(t, "entries after one is revoked", len(read.Revoke(applier.Is, fieldpath.NewSet(port))), 1)

	_, err = field.ReadOwners(Parse(t, `metadata: {managedFields: [{manager: broken, fieldsV1: {"k:{": {}}}]}`))
	Mentions(t, err, "broken")
}

func TestUnknownFields(t *testing.T) {
	obj := Parse(t, "{metadata: {labels: {any: x}}, spec: {stray: {inner: 1}, template: {spec: {containers: [{name: a}, {name: b, envs: []}]}}}}")
	Equal(t, "unknown fields", fmt.Sprint(fieldtest.Deployment(t).UnknownFields(obj)), "[spec.stray spec.template.spec.containers[1].envs]")
	Equal(t, "unknown fields with no schema", len(field.Shape{}.UnknownFields(obj)), 0)
}

func FuzzParsePattern(f *testing.F) {
	for _, seed := range []string{"spec.template.spec.containers[*].args[1]", `metadata.labels["a.b/c"]`, "a[b=c,d=1].*", "metadata.finalizers[=one]"} {
		f.Add(seed)
	}
	tree := fieldtest.Deployment(f).Tree(Parse(f, `{metadata: {labels: {a.b/c: x}, finalizers: [one]}, spec: {template: {spec: {containers: [{name: a, args: [p, q]}]}}}}`))
	f.Fuzz(func(t *testing.T, text string) {
		pattern, err := field.ParsePattern(text)
		if err != nil {
			return
		}
		for _, n := range pattern.Select(tree) {
			if !pattern.Covers(n) {
				t.Fatalf("%q selects %s, but does not cover it", text, field.Spell(n.Path))
			}
		}
	})
}
