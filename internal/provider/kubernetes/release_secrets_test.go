package kubernetes_test

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

func TestAPreviewShowsNothingThatATemplateMakesOfASecret(t *testing.T) {
	r := start(t).release()
	folder := webChart(r.Space, greeting+`, url: "db://u:{{ urlquery .Values.password }}@db", tls: {{ toYaml .Values.tls | nindent 4 | quote }}`, Files{
		"templates/more.yaml": `
			{apiVersion: v1, kind: ConfigMap, metadata: {name: keyed}, data: { {{ .Values.password | upper | replace " " "_" }}: x}}
			---
			{apiVersion: v1, kind: ConfigMap, metadata: {name: "named-{{ sha256sum .Values.password }}"}}`,
		"charts/sub/Chart.yaml":       "{apiVersion: v2, name: sub, version: 1.0.0}",
		"charts/sub/templates/a.yaml": `{apiVersion: v1, kind: ConfigMap, metadata: {name: sub}, data: {a: "{{ .Values.a }}", b: "{{ upper .Values.b }}"}}`,
	})
	program := func(n string) string {
		return strings.ReplaceAll("chart: "+folder+`
			values: {greeting: hello-#, password: {SECRET: "pass hidden#"}, tls: {key: {SECRET: "line one\nkey-hidden#\n"}}, sub: {a: a-#, b: {SECRET: hidden-sub#}}}`, "#", n)
	}
	r.up(program("1"))
	r.up(program("2"))
	Mentions(t, r.logged(), `~ ConfigMap app data.greeting: "hello-1" => "hello-2"`, `~ ConfigMap sub data.a: "a-1" => "a-2"`,
		"data.url: [secret] => [secret]", "data.tls: [secret] => [secret]", "~ ConfigMap keyed data: [secret] => [secret]", "+ ConfigMap [secret]", "- ConfigMap [secret]")
	Equal(t, "the names are secret", r.state().HasSecret(doc.Keys("resourceNames")), true)

	t.Log("what was secret stays masked when the program no longer has any secret")
	before := len(r.logged())
	r.up("chart: " + folder + "\nvalues: {password: open, tls: {}, sub: {a: a, b: b}}")
	Mentions(t, r.logged()[before:], "data.url: [secret] => [secret]", "~ ConfigMap keyed data: [secret] => [secret]")
	Omits(t, strings.ToLower(r.logged()), "hidden", fmt.Sprintf("%.4x", sha256.Sum256([]byte("pass hidden1"))), fmt.Sprintf("%.4x", sha256.Sum256([]byte("pass hidden2"))))
}

func TestALookupDoesNotBringASecretIntoAPreview(t *testing.T) {
	r := start(t).release()
	folder := r.Chart("web", Files{"templates/all.yaml": `
		{{- $password := .Values.password }}
		{{- with lookup "v1" "Secret" .Release.Namespace "login" }}{{ $password = b64dec .data.password }}{{ end }}
		{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {password: "{{ $password }}"}}
		---
		{apiVersion: v1, kind: ConfigMap, metadata: {name: app}, data: {url: "{{ .Values.host }}/{{ upper $password }}", host: "{{ .Values.host }}"}}`})
	for _, host := range []string{"one", "two"} {
		r.up("chart: " + folder + "\nvalues: {password: {SECRET: hidden}, host: " + host + "}")
	}
	Mentions(t, r.logged(), `data.host: "one" => "two"`, "data.url: [secret] => [secret]")
	r.up("chart: " + folder + "\nvalues: {host: three}") // the program has no secret now, but the chart still finds the old one
	Mentions(t, r.logged(), `data.host: "two" => "three"`)
	Omits(t, r.logged(), "HIDDEN")
	Equal(t, "the names are secret", r.state().HasSecret(doc.Keys("resourceNames")), false)
}

func TestHelmsErrorsQuoteNoSecret(t *testing.T) {
	r := start(t).release()
	folder := webChart(r.Space, greeting, Files{
		"values.yaml": "{pin: first}",
		"templates/secret.yaml": `{apiVersion: v1, kind: Secret, metadata: {name: app, labels: {a: "{{ .Values.label | default "a" | upper }}"}},
			stringData: {pin: {{ .Values.pin }}, random: "hidden{{ randAlphaNum 9 }}", text: {{ .Values.text | default "" | quote }} }}`,
		"templates/fail.yaml": `{{ with .Values.fail }}{{ fail (print "bad login " (upper .)) }}{{ end }}`,
		"complain":            "#!/bin/sh\ncat >&2; exit 1",
	})
	chart := "chart: " + folder + "\n"
	r.up(chart)
	wrongType := "cannot unmarshal number"
	if !IsAtLeast(t, "1.23") {
		wrongType = "base64Codec: invalid input"
	}
	for program, want := range map[string]string{
		`values: {pin: 73519046, text: "<hidden>\n\"hidden too\"\n"}`: wrongType,
		`values: {label: {SECRET: "not hidden!"}}`:                    "a valid label must",
		`values: {fail: {SECRET: hidden}}`:                            "bad login [secret]",
		`valueYamlFiles: [{SECRET: {ASSET: "a: *hidden"}}]`:           "valueYamlFiles[0]:1",
		"postrender: " + filepath.Join(folder, "complain"):            "kind: Secret",
	} {
		previewErr, err := r.tryPreview(chart+program), r.tryUp(chart+program)
		Mentions(t, err, want)
		Omits(t, strings.ToLower(fmt.Sprint(previewErr, err, r.logged(), r.Helm("history", "app", "--output=json"))), "hidden", "73519046", "bigger context")
	}
}

func TestAReleaseRefusesWhatIsPastALimitBeforeHelmParsesIt(t *testing.T) {
	r := start(t).release()
	deep := strings.Repeat("[", 9000) + strings.Repeat("]", 9000)
	for _, files := range []Files{
		{"templates/deep.yaml": "a: " + deep},
		{"crds/deep.yaml": "a: " + deep},
		{"edit": "#!/bin/sh\necho 'a: " + deep + "'"},
	} {
		folder := webChart(r.Space, greeting, files)
		program := "chart: " + folder
		if files["edit"] != "" {
			program += "\npostrender: " + filepath.Join(folder, "edit")
		}
		Mentions(t, r.tryUp(program), "limit of 200 levels")
		Equal(t, "ID", r.id, "")
	}
	_, err := r.template("path: " + webChart(r.Space, greeting, nil) + ", values: {a: " + strings.Repeat("[", 300) + strings.Repeat("]", 300) + "}")
	Mentions(t, err, "limit of 200 levels")
}

func TestSecretsThatOnlyAnInterruptedUpgradeHadStaySecret(t *testing.T) {
	r := start(t).release()
	program := "chart: " + webChart(r.Space, `url: "db://{{ .Values.password }}"`, nil)
	r.up(program)
	r.anotherRun().up(program + "\nvalues: {password: {SECRET: very-hidden}}") // the state never learns of it
	Must(t, r.tryPreview(program+"\nvalues: {greeting: hi}"))
	r.refresh()
	Equal(t, "it is secret in the outputs", r.state().HasSecret(doc.Keys("values", "password")), true)
	r.up(program)
	Mentions(t, r.logged(), "data.url: [secret]")
	Omits(t, r.logged(), "hidden")
}

func TestAValueThatTheProgramGivesInPlainIsNoSecretAfterAnInterruptedUpgrade(t *testing.T) {
	r := start(t).release()
	program := "chart: " + webChart(r.Space, greeting, nil) + "\nvalues: "
	r.up(program + "{greeting: first}")
	r.anotherRun().up(program + "{greeting: missed}")
	r.refresh()
	Equal(t, "the missed value is secret", r.state().HasSecret(doc.Keys("values", "greeting")), true)
	r.up(program + "{greeting: first}")
	Equal(t, "the program's is secret", r.state().HasSecret(doc.Keys("values", "greeting")), false)
	r.live.Edit("kubectl-edit", "data: {greeting: edited}")
	r.refresh()
	Mentions(t, r.logged(), `data.greeting is "edited"`, `and becomes "first"`)
}
