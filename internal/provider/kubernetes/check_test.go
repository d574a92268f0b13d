package kubernetes_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"k8s.io/client-go/tools/clientcmd/api"

	. "tenon/internal/dev/testbed"
)

func TestBadInputsAreNamed(t *testing.T) {
	run := start(t)
	for _, c := range []struct{ kind, name, program, want string }{
		{"ConfigMapPatch", "", "{}", "a Patch must name"},
		{"ConfigMap", "c", "metadata: {annotations: {tenon/remove: '[\"data.a\"]'}}", "only a Patch"},
		{"ConfigMap", "../../secrets/x", "{}", "metadata.name: must be a string with no /"},
		{"ConfigMap", "c", "metadata: {namespace: 7}", "metadata.namespace"},
		{"ConfigMap", "c", "metadata: [1]", "metadata: must be a map"},
		{"ConfigMap", "c", "apiVersion: a/b/c", "apiVersion"},
		{"ConfigMap", "c", "apiVersion: ../..", "cannot be part of an apiVersion"},
		{"ConfigMap", "c", "metadata: {annotations: {pulumi.com/skipAwait: true}}", "put it in quotes"},
		{"ConfigMap", "c", "metadata: {annotations: {tenon/yield: spec.replicas}}", "tenon/yield"},
		{"ConfigMap", "c", "metadata: {annotations: {tenon/giveBack: nope}}", "tenon/giveBack"},
		{"ConfigMap", "c", "metadata: {annotations: {pulumi.com/waitFor: ready}}", "condition=Type"},
		{"ConfigMap", "c", "data: {a: 1}", ".data.a: expected string, got 1"},
		{"Pod", "p", "spec: {containers: [{name: c, image: c, env: [{name: A}, {name: A}]}]}", `duplicate entries for key [name="A"]`},
		{"Secret", "s", "data: {good: Z29vZA==, bad: 'hidden value'}", "data.bad: is not base64"},
		{"ConfigMap", "c", "metadata: {labels: {a: {SECRET: hidden value}}}", "[secret]"},
	} {
		r := run.resource("v1", c.kind, c.name)
		for _, err := range []error{r.tryPreview(c.program), r.tryUp(c.program)} {
			Mentions(t, err, c.want)
			Omits(t, err, "hidden value", "Z29vZA", "internal error")
		}
		Equal(t, "ID", r.id, "")
	}
}

func TestOnlyAnotherClusterReplacesAProvider(t *testing.T) {
	run := start(t)
	content := func(edit func(*api.Cluster, *api.AuthInfo)) string {
		data, err := os.ReadFile(run.Kubeconfig(edit))
		Must(t, err)
		return "kubeconfig: " + strconv.Quote(string(data))
	}
	here, elsewhere := content(nil), "kubeconfig: "+run.Unreachable()
	rotated := content(func(cluster *api.Cluster, user *api.AuthInfo) {
		cluster.ProxyURL, cluster.CertificateAuthorityData, user.Token = "http://127.0.0.1:1", []byte("new"), "new"
	})
	ambient := "kubeconfig: " + os.Getenv("KUBECONFIG") // as the SDKs copy it in
	const two = `kubeconfig: {current-context: a, contexts: [{name: a, context: {cluster: a}}, {name: b, context: {cluster: b}}],
		clusters: [{name: a, cluster: {server: "https://127.0.0.1:1/a"}}, {name: b, cluster: {server: "https://127.0.0.1:1/b"}}]}`
	for _, c := range []struct{ olds, news, want string }{
		{here, rotated, ""},
		{here, here + ", namespace: other, version: 4.34.2", ""},
		{"", elsewhere, ""},
		{here, elsewhere, "kubeconfig"},
		{here, "kubeconfig: UNKNOWN", "kubeconfig"},
		{elsewhere, "", ""},
		{elsewhere, "kubeconfig: ''", ""},
		{elsewhere, ambient, ""},
		{ambient, elsewhere, "kubeconfig"},
		{two + ", context: a", two + ", context: b", "context"},
		{two + ", context: b", two, ""},
		{two, two + ", cluster: b", "cluster"},
		{here + ", clusterIdentifier: a", elsewhere + ", clusterIdentifier: a", ""},
		{here + ", clusterIdentifier: a", here + ", clusterIdentifier: b", "clusterIdentifier"},
	} {
		d, err := run.provider.DiffConfig(t.Context(), &pulumirpc.DiffRequest{OldInputs: run.bag("{" + c.olds + "}"), News: run.bag("{" + c.news + "}")})
		Must(t, err)
		Equal(t, "changes", d.GetChanges(), pulumirpc.DiffResponse_DIFF_SOME)
		Equal(t, "replaces", strings.Join(d.GetReplaces(), ","), c.want)
	}
}

func TestSettingsThatCannotBeHonouredAreRefused(t *testing.T) {
	run := start(t)
	for _, setting := range []string{
		"alwaysRender: true", "context: c\nrenderYamlToDirectory: out", "helmReleaseSettings: '{'",
		"yield: maybe", "giveBack: maybe", "kubeClientSettings: '{'", "kubeClientSettings: {qps: fast}",
	} {
		checked, err := run.provider.CheckConfig(t.Context(), &pulumirpc.CheckRequest{News: run.bag(setting)})
		Must(t, err)
		key, _, _ := strings.Cut(setting, ":")
		Mentions(t, checked.GetFailures(), key)
	}
}

const malformedKubeconfig = "kind: Config\nusers:\n- name: hidden-token: x\n"

func TestAMalformedKubeconfigIsRefusedWithItsLine(t *testing.T) {
	run := start(t)
	file := filepath.Join(run.Folder(Files{"config": malformedKubeconfig}), "config")
	check := func(settings string) []*pulumirpc.CheckFailure {
		checked, err := run.provider.CheckConfig(t.Context(), &pulumirpc.CheckRequest{News: run.bag("{" + settings + "}")})
		Must(t, err)
		return checked.GetFailures()
	}
	for settings, subject := range map[string]string{
		"kubeconfig: " + file: file, "clusterIdentifier: a, kubeconfig: " + file: file, "kubeconfig: " + strconv.Quote(malformedKubeconfig): "content",
	} {
		failures := check(settings)
		Mentions(t, failures, subject, "line 3")
		Omits(t, failures, "hidden-token")
		Equal(t, "the property, whose value the engine prints", failures[0].GetProperty(), "")
	}

	later := "kubeconfig: " + file + ".later"
	Equal(t, "failures for a file that does not exist yet", len(check(later)), 0)
	r := configure(run.Space, later).resource("v1", "ConfigMap", "c")
	Must(t, r.tryPreview("{}"))
	Mentions(t, r.tryUp("{}"), "no cluster is configured")
}

// It runs alone, since it changes the environment.
func TestAMalformedAmbientKubeconfigFailsOnlyWhatNeedsTheCluster(t *testing.T) {
	space := Use(t)
	r := configure(space).resource("v1", "ConfigMap", "c")
	r.up("{}")
	file := filepath.Join(space.Folder(Files{"config": malformedKubeconfig}), "config")
	t.Setenv("KUBECONFIG", file)
	checked, err := r.provider.CheckConfig(t.Context(), &pulumirpc.CheckRequest{News: r.bag("kubeconfig: " + file)})
	Must(t, err)
	Equal(t, "failures", len(checked.GetFailures()), 0)
	r.run = configure(space, "deleteUnreachable: true")
	r.wantDiff("{}")
	err = r.tryDestroy()
	Mentions(t, err, file, "line 3")
	Omits(t, err, "hidden-token")
}
