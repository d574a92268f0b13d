package render

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
)

func chartOf(t *testing.T, files Files) fetch.Chart {
	c, err := new(fetch.Store).Load(t.Context(), fetch.Source{Chart: Space{T: t}.Chart("web", files)})
	Must(t, err)
	return c
}

// withSecret has the secret value s, and the public value p.
func withSecret(secret any) Template {
	return Template{Name: "app", Values: doc.Object{"s": secret, "p": "public"}, SecretValues: []doc.Path{doc.Keys("s")}}
}

// secretPaths lists what is found, as "Kind path".
func secretPaths(t *testing.T, c fetch.Chart, template Template) string {
	rendered, err := Render(t.Context(), c, template)
	Must(t, err)
	documents, err := manifest.Flatten(slices.Concat(rendered.Objects, rendered.Hooks))
	Must(t, err)
	secrets := FindSecrets(t.Context(), c, template, documents)
	var found []string
	for _, d := range documents {
		if secrets.InName(d.Object) {
			found = append(found, object.RefOf(d.Object).Kind+" name")
		}
		for _, path := range secrets.In(d.Object) {
			found = append(found, fmt.Sprint(object.RefOf(d.Object).Kind, " ", path))
		}
	}
	return strings.Join(found, ", ")
}

const (
	configMap = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: app}\ndata:\n  plain: {{ .Values.p }}\n"
	pem       = "-----BEGIN KEY-----\nMIIBVgIBADANBg\nkqhkiG9w0BAQEF\n-----END KEY-----\n"
)

func TestAValueIsSecretWhateverTheTemplateDoesToIt(t *testing.T) {
	for pipeline, secret := range map[string]any{
		`dict "key" .Values.s | toYaml | nindent 4`:       pem,
		`urlquery .Values.s`:                              "p@ss w/rd",
		`sha256sum .Values.s`:                             "hunter2",
		`upper .Values.s | trunc 1`:                       "hunter2",
		`len .Values.s`:                                   "hunter2",
		`substr 1 4 .Values.s`:                            "a!@#b",
		`b32enc .Values.s`:                                "!@#",
		`b64dec .Values.s`:                                "aHVudGVyMg==",
		`index (splitList ":" .Values.s) 1`:               "user:hunter2",
		`(urlParse .Values.s).host`:                       "postgres://u:p@db.internal/x",
		`(fromJson .Values.s).password`:                   `{"password": "hunter2"}`,
		`htpasswd "user" .Values.s`:                       "hunter2",
		`eq .Values.s "hunter2"`:                          "hunter2",
		`substr 0 2 .Values.s`:                            "ñandú",
		`div .Values.s 1000`:                              int64(9432),
		`ternary "on" "off" .Values.s`:                    true,
		`keys .Values.s | first`:                          doc.Object{"alice": "x"},
		`.Values.s.password | b64enc`:                     doc.Object{"password": "hunter2"},
		`last .Values.s | repeat 2`:                       []any{"one", "two"},
		`tpl "{{ .Values.s | swapcase }}" .`:              "hunter2",
		`$_ := set .Values "t" .Values.s }}{{ .Values.t `: "hunter2",
	} {
		c := chartOf(t, Files{"templates/_x.tpl": `{{ define "x" }}{{ ` + pipeline + ` }}{{ end }}`, "templates/a.yaml": configMap + `  x: {{ include "x" . | quote }}`})
		Equal(t, pipeline, secretPaths(t, c, withSecret(secret)), "ConfigMap data.x")
	}
}

func TestWhatElseCountsAsSecret(t *testing.T) {
	const pod = "\n---\napiVersion: v1\nkind: Pod\n"
	for name, c := range map[string]struct {
		files Files
		want  string
	}{
		"nothing, if the secret is only in the notes": {Files{"templates/NOTES.txt": "{{ .Values.s }}"}, ""},
		"a checksum of another template": {Files{"templates/a.yaml": configMap + "  x: {{ .Values.s }}",
			"templates/b.yaml": pod + `metadata: {name: app, annotations: {a: b, sum: {{ include "web/templates/a.yaml" . | sha256sum | quote }} }}`},
			"ConfigMap data.x, Pod metadata.annotations.sum"},
		"a random value, which could be a salted hash": {Files{"templates/a.yaml": configMap + "  x: x{{ randAlphaNum 20 }}\n  year: y{{ now | date `2006` | len }}"}, "ConfigMap data.x"},
		"the map around a key":                         {Files{"templates/a.yaml": configMap + "  {{ upper .Values.s }}: x"}, "ConfigMap data"},
		"one item of a list":                           {Files{"templates/b.yaml": pod + "metadata: {name: app}\nspec: {args: [a, {{ .Values.s }}]}"}, "Pod spec.args[1]"},
		"a list whose length changes": {Files{"templates/b.yaml": pod + "metadata: {name: app}\nspec: {a: b, args: {{ splitList `t` .Values.s | toJson }} }"},
			"Pod spec.args"},
		"all of an object whose name changes": {Files{"templates/b.yaml": pod + "metadata: {name: app-{{ sha1sum .Values.s }}, labels: {a: b}}\nspec: {a: b}"},
			"Pod name, Pod metadata.labels, Pod spec"},
		"all but the name of an object that goes": {Files{"templates/b.yaml": "{{ if hasPrefix `hun` .Values.s }}" + pod + "metadata: {name: app-extra}\nspec: {a: b}{{ end }}"},
			"Pod spec"},
		"a hook's value": {Files{"templates/b.yaml": pod + "metadata: {name: app, annotations: {helm.sh/hook: pre-install}}\nspec: {a: {{ upper .Values.s }} }"}, "Pod spec.a"},
		"a List's item":  {Files{"templates/b.yaml": "kind: List\nitems: [{apiVersion: v1, kind: Pod, metadata: {name: app}, spec: {a: b, c: {{ .Values.s }} }}]"}, "Pod spec.c"},
		"everything but the crds folder, if the trial fails": {Files{
			"templates/NOTES.txt": "{{ if not (hasPrefix `hun` .Values.s) }}{{ fail `no` }}{{ end }}",
			"crds/a.yaml":         "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: a}, spec: {a: b}}",
		}, "ConfigMap data"},
		"no more, if the chart only insists on a length": {Files{"values.schema.json": `{"properties": {"s": {"maxLength": 7}}}`,
			"templates/a.yaml": configMap + "  x: {{ .Values.s }}"}, "ConfigMap data.x"},
	} {
		if c.files["templates/a.yaml"] == "" {
			c.files["templates/a.yaml"] = configMap
		}
		template := withSecret("hunter2")
		template.CRDs = true
		Equal(t, name, secretPaths(t, chartOf(t, c.files), template), c.want)
	}
}

func postRenderer(t *testing.T, script string) PostRenderer {
	return PostRenderer{Command: filepath.Join(Space{T: t}.Folder(Files{"edit": "#!/bin/sh\n" + script}), "edit")}
}

func TestSecretsAreFollowedThroughAPostRenderer(t *testing.T) {
	c, template := chartOf(t, Files{"templates/a.yaml": configMap + "  x: {{ .Values.s }}"}), withSecret("hunter2")
	template.PostRenderer = postRenderer(t, `sed 's/^  x: \(.*\)/  moved: "<\1>"/'`)
	Equal(t, "paths", secretPaths(t, c, template), "ConfigMap data.moved")
	template.SecretValues, template.SecretPostRenderer = nil, true
	Equal(t, "paths, with a secret argument", secretPaths(t, c, template), "ConfigMap data")
	template.SecretPostRenderer = false
	Equal(t, "paths, with no secret", secretPaths(t, c, template), "")
}

func TestALookupCannotHandATrialTheRealSecret(t *testing.T) {
	const secret, own, other = "{apiVersion: v1, kind: Secret, metadata: {name: a}, data: {k: %s}}",
		"{apiVersion: v1, kind: ConfigMap, metadata: {name: app, namespace: ns}}", "{apiVersion: v1, kind: ConfigMap, metadata: {name: theirs}, data: {k: v}}"
	rendered := setOf([]manifest.Document{{Object: Parse(t, "{apiVersion: v1, kind: ConfigMap, metadata: {name: app}}")}})
	found := Parse(t, "items: ["+fmt.Sprintf(secret, "YWJj")+", "+own+", "+other+"]")
	Equal(t, "the list", disguise(found, sameShape, rendered), Parse(t, "items: ["+fmt.Sprintf(secret, "YmNk")+", "+other+"]"))
}

func TestAnErrorKeepsOnlyWhatDoesNotDependOnASecret(t *testing.T) {
	for template, want := range map[string]string{
		`{{ fail (print "bad login " (urlquery .Values.s) " for " .Values.p) }}`:                       "execution error at (web/templates/a.yaml:1:3): bad login [secret] for public",
		`{{ if hasPrefix "p@" .Values.s }}{{ fail (print "bad login " (b32enc .Values.s)) }}{{ end }}`: "[secret] (web/templates/a.yaml:1:36): bad login [secret]",
		`{{ required "set the host" .Values.host }}`:                                                   "execution error at (web/templates/a.yaml:1:3): set the host",
	} {
		c := chartOf(t, Files{"templates/a.yaml": template})
		_, err := Render(t.Context(), c, withSecret("p@ss w/rd"))
		Equal(t, template, fmt.Sprint(MaskError(t.Context(), c, withSecret("p@ss w/rd"), err)), want)
	}
}

func TestEveryPieceOfASecretChangesInSomeTrial(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		secret := rapid.StringMatching(`[ -~]{1,20}`).Draw(t, "secret")
		same, other := doc.String(sameShape(secret)), doc.String(otherShape(secret))
		if same == secret || len(same) != len(secret) || len(other) == len(secret) {
			t.Fatalf("%q became %q and %q", secret, same, other)
		}
		for i := range len(secret) {
			if same[i] == secret[i] && other[len(other)-len(secret)+i] == secret[i] {
				t.Fatalf("byte %d of %q is the same in %q and %q", i, secret, same, other)
			}
		}
	})
}

func TestAChartsOutputAndAPostRenderersHaveTheLimits(t *testing.T) {
	const deep = `a: {{ repeat 9000 "[" }}{{ repeat 9000 "]" }}`
	aliases := `a: &a [{{ repeat 1000 "1," }}]` + "\n" + `b: [{{ repeat 60 "*a," }}]`
	for want, files := range map[string]Files{
		"limit of 200 levels":       {"templates/a.yaml": deep},
		"limit of 1,000,000 values": {"templates/a.yaml": `a: [{{ repeat 5000000 "1," }}]`},
		"limit of 100,000 values":   {"templates/a.yaml": aliases, "templates/b.yaml": aliases},
	} {
		_, err := Render(t.Context(), chartOf(t, files), Template{})
		Mentions(t, err, "web/templates/", want)
	}
	for want, script := range map[string]string{
		"limit of 64 MiB":     "exec yes",
		"limit of 200 levels": "echo '" + strings.Repeat("- ", 300) + "x'",
	} {
		_, err := Render(t.Context(), chartOf(t, nil), Template{PostRenderer: postRenderer(t, script)})
		Mentions(t, err, "post-renderer's output", want)
	}
}
