package e2e

import (
	"encoding/base64"
	"fmt"
	"regexp"
	"strings"
	"testing"

	. "tenon/internal/dev/testbed"
)

func TestTheDebugLogNamesPlansAndRequestsAndNoValue(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.env = append(p.env, "TMPDIR="+t.TempDir()) // the engine writes its own log there
	token := regexp.MustCompile(`token: (\S+)`).FindStringSubmatch(p.run("cat", p.Kubeconfig(nil)))[1]
	chart := greetingChart(p, Files{"templates/login.yaml": "apiVersion: v1\nkind: Secret\nmetadata: {name: login}\ndata: {url: {{ .Values.greeting | b64enc }} }"})
	repository := p.Repository(false)
	p.Write(repository.Dir, Files{"map.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: downloaded}}"})
	address := strings.Replace(repository.URL, "//", "//user:"+marker+"@", 1) + "/map.yaml?token=" + marker
	program := func(version string) {
		secret := marker + version
		p.program(
			`login: {type: "kubernetes:core/v1:Secret", properties: {metadata: {name: own}, stringData: {text: `+secret+`-data}}}`,
			`keys: {type: "kubernetes:core/v1:ConfigMap", properties: {metadata: {name: keys, labels: {version: v`+version+`}}, data: {fn::secret: {`+secret+`-key: a}}}}`,
			`named: {type: "kubernetes:core/v1:ConfigMap", properties: {metadata: {name: {fn::secret: `+marker+`-name}}}}`,
			fmt.Sprintf(`file: {type: "kubernetes:yaml/v2:ConfigFile", properties: {file: {fn::secret: %q}}}`, address),
			`vpc: {type: "aws-native:ec2:Vpc", properties: {cidrBlock: 10.0.0.0/16, tags: [{key: a, value: {fn::secret: `+secret+`-tag}}]}}`,
			release(chart, "values: {greeting: {fn::secret: "+secret+"-value}}", ""))
	}
	var log strings.Builder
	debug := func(command string) {
		for _, line := range regexp.MustCompile(`tenon\[\d+\].*\n`).FindAllString(p.pulumi(command, "-v=9", "--logflow"), -1) {
			log.WriteString(line)
		}
	}
	program("1")
	Omits(t, p.pulumi("up", "-v=3", "--logflow"), "tenon[")
	program("2")
	debug("up")
	debug("destroy")
	Mentions(t, log.String(), "call Update urn:pulumi:", "::keys: done after",
		"plan for ConfigMap "+p.Name+"/keys, from the state: add data; remove data; update metadata.labels.version",
		"request PATCH /api/v1/namespaces/"+p.Name+"/secrets/own fieldManager=pulumi-kubernetes-", "200 OK",
		"request DELETE /api/v1/namespaces/"+p.Name+"/configmaps/[secret]",
		"/secrets/sh.helm.release.v1.app.v1", "/map.yaml: 200 OK", "CloudControl UpdateResource: 200 OK")
	const releaseRecord = "H4sI" // how gzip's output starts in base64
	Omits(t, log.String(), marker, base64.StdEncoding.EncodeToString([]byte(marker)), token, releaseRecord, base64.StdEncoding.EncodeToString([]byte(releaseRecord[:3])))
}
