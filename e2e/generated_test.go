package e2e

import (
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

var generatingChart = Files{
	"templates/login.yaml": `{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {password: "{{ randAlphaNum 20 }}", user: "{{ .Values.greeting }}"}}`,
	"templates/guarded.yaml": `
		{{- $old := lookup "v1" "Secret" .Release.Namespace "guarded" }}
		{apiVersion: v1, kind: Secret, metadata: {name: guarded}, data: {key: {{ if $old }}{{ $old.data.key }}{{ else }}{{ randAlphaNum 12 | b64enc | quote }}{{ end }} }}`,
	"templates/user.yaml": `
		{apiVersion: v1, kind: ServiceAccount, metadata: {name: user, annotations: {
		  login: {{ include (print .Template.BasePath "/login.yaml") . | sha256sum | quote }},
		  guarded: {{ include (print .Template.BasePath "/guarded.yaml") . | sha256sum | quote }} }}}`,
	"templates/tls.yaml": `
		{{- $ca := genCA "ca" 20 }}{{ $cert := genSignedCert "web" nil (list "web") 20 $ca }}
		{apiVersion: v1, kind: Secret, metadata: {name: tls}, data: {cert: {{ b64enc $cert.Cert }}, key: {{ b64enc $cert.Key }} }}
		---
		{apiVersion: v1, kind: ConfigMap, metadata: {name: trust}, data: {ca: {{ quote $ca.Cert }} }}
		---
		{apiVersion: v1, kind: ConfigMap, metadata: {name: for-hook, annotations: {helm.sh/hook: "pre-install,pre-upgrade"}}, data: {ca: {{ quote $ca.Cert }} }}`,
}

func TestGeneratedValuesStayUntilTheyAreReplaced(t *testing.T) {
	t.Parallel()
	p := &hooked{project: newProject(t)}
	p.folder = greetingChart(p.project, generatingChart)
	p.env = append(p.env, "TENON_HELM_KEEP_GENERATED=true", "TENON_HELM_HOOKS=true", "PULUMI_EXPERIMENTAL=true")
	password := func() any { return p.Object("v1", "Secret", "login").At("data password") }
	checksum := func() any { return p.Object("v1", "ServiceAccount", "user").At("metadata annotations login") }
	// ca checks that the objects and the hook agree.
	ca := func() string {
		t.Helper()
		text := doc.String(p.Object("v1", "ConfigMap", "trust").At("data ca"))
		Equal(t, "the hook's CA", p.Object("v1", "ConfigMap", "for-hook").At("data ca"), any(text))
		encoded, err := base64.StdEncoding.DecodeString(doc.String(p.Object("v1", "Secret", "tls").At("data cert")))
		Must(t, err)
		block, _ := pem.Decode(encoded)
		leaf, err := x509.ParseCertificate(block.Bytes)
		Must(t, err)
		roots := x509.NewCertPool()
		roots.AppendCertsFromPEM([]byte(text))
		_, err = leaf.Verify(x509.VerifyOptions{Roots: roots, DNSName: "web"})
		Must(t, err)
		return text
	}
	p.program(p.chart("app", "", ""))
	p.pulumi("preview", "--save-plan", "plan.json")
	p.pulumi("up", "--plan", "plan.json")
	firstPassword, firstChecksum, firstCA := password(), checksum(), ca()
	p.unchanged("preview")
	Omits(t, p.pulumi("stack", "export"), doc.String(firstPassword), doc.String(firstChecksum), "BEGIN")

	p.program(p.chart("app", "greeting: hi", ""))
	p.pulumi("up")
	Equal(t, "password and CA kept, checksum kept", []bool{password() == firstPassword, ca() == firstCA, checksum() == firstChecksum}, []bool{true, true, false})

	Mentions(t, p.pulumi("preview", "--replace", "**::app:generated/certificates"), "ConfigMap: (update)")
	p.pulumi("up", "--replace", "**::app:generated/certificates")
	Equal(t, "password and CA kept", []bool{password() == firstPassword, ca() == firstCA}, []bool{true, false})
}
