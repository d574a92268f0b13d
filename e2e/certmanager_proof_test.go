//go:build proof

package e2e

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"tenon/internal/dev/rig"
	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

const olderCertManager, newerCertManager = "v1.19.6", "v1.21.3"

var (
	certManagerBinary string
	// certManagerSources holds the folder of each version's Go module.
	certManagerSources = map[string]string{}
)

// This comes before the tests, which have a home folder of their own and so an empty build cache.
func init() {
	preparations = append(preparations, func(ctx context.Context) (err error) {
		for _, version := range []string{olderCertManager, newerCertManager} {
			download := exec.CommandContext(ctx, "go", "mod", "download", "-json", "github.com/cert-manager/cert-manager@"+version)
			download.Dir = os.TempDir() // outside any module, whose go.sum it would change
			var module struct{ Dir string }
			if out, err := download.Output(); errors.Join(err, json.Unmarshal(out, &module)) != nil {
				return fmt.Errorf("downloading cert-manager %s: %s", version, out)
			}
			certManagerSources[version] = module.Dir
		}
		certManagerBinary, err = rig.Program(ctx, "tools/certmanager", "certmanager")
		return err
	})
}

// certManagerChart returns the chart of a version of cert-manager.
func certManagerChart(t *testing.T, version string) string {
	chart := t.TempDir()
	Must(t, os.CopyFS(chart, os.DirFS(filepath.Join(certManagerSources[version], "deploy", "charts", "cert-manager"))))
	// Its release tool writes this file.
	metadata := fmt.Sprintf("{apiVersion: v2, name: cert-manager, version: %[1]s, appVersion: %[1]s}", version)
	Must(t, os.WriteFile(filepath.Join(chart, "Chart.yaml"), []byte(metadata), 0o644))
	return chart
}

// startCertManager runs the real controllers and CA injector until the test ends.
func (p *project) startCertManager() {
	process := exec.Command(certManagerBinary)
	var output strings.Builder
	process.Env, process.Stderr = p.env, &output
	Must(p.T, process.Start())
	p.T.Cleanup(func() {
		_ = process.Process.Kill()
		if _ = process.Wait(); p.T.Failed() {
			p.T.Log("cert-manager ended with:\n" + output.String()[max(0, output.Len()-3000):])
		}
	})
}

// Nothing serves the chart's admission webhook here, so it is given no namespace to guard. The injector fills in its CA bundle all the same.
const certManagerProgram = `
	const nowhere = {namespaceSelector: {matchLabels: {guarded: "true"}}};
	const manager = new k8s.%s("manager", {name: "cert-manager", namespace: "$NS", chart: %q, values: {crds: {enabled: true, keep: false},
		global: {leaderElection: {namespace: "$NS"}}, webhook: {mutatingWebhookConfiguration: nowhere, validatingWebhookConfiguration: nowhere}}});
	const make = (kind: string, name: string, spec: object) =>
		new k8s.apiextensions.CustomResource(name, {apiVersion: "cert-manager.io/v1", kind, metadata: {name}, spec}, {dependsOn: manager});
	const certificate = (name: string, issuer: string, more: object = {}) =>
		make("Certificate", name, {secretName: name, commonName: name, issuerRef: {name: issuer}, privateKey: {algorithm: "ECDSA"}, ...more});`

const certificates = `
	make("Issuer", "self", {selfSigned: {}});
	certificate("cert-manager-webhook-ca", "self", {isCA: true});
	make("Issuer", "ca", {ca: {secretName: "cert-manager-webhook-ca"}});
	certificate("web", "ca");
	new k8s.admissionregistration.v1.ValidatingWebhookConfiguration("own", {
		metadata: {name: "own", annotations: {"cert-manager.io/inject-ca-from": "$NS/web"}},
		webhooks: [{name: "own.example.com", admissionReviewVersions: ["v1"], sideEffects: "None", timeoutSeconds: %d,
			clientConfig: {caBundle: "Cg==", service: {namespace: "$NS", name: "web"}}}],
	});`

// An update does not wait for a controller, which may be slow after its CRDs have changed. So the program lasts until cert-manager has answered.
const badCertificate = `
	certificate("bad", "nobody").id.apply(() => require("child_process").execSync(
		"kubectl wait -n $NS --timeout=2m --for=create certificaterequest/bad-1 && " +
		"kubectl wait -n $NS --timeout=2m --for=condition=Ready=false certificate/bad certificaterequest/bad-1"));`

func TestProofWithCertManager(t *testing.T) {
	older, newer := certManagerChart(t, olderCertManager), certManagerChart(t, newerCertManager)
	for name, resourceType := range map[string]string{"Release": "helm.v3.Release", "Chart": "helm.v4.Chart"} {
		t.Run(name, func(t *testing.T) {
			p := newTypeScript(t)
			p.Space, _ = p.Elsewhere() // the chart's CRDs and webhooks are the whole cluster's
			p.env = []string{"KUBECONFIG=" + p.Kubeconfig(nil)}
			write := func(chart string, more ...string) {
				p.script(append([]string{fmt.Sprintf(certManagerProgram, resourceType, chart)}, more...)...)
			}
			write(older)
			p.pulumi("up")
			p.startCertManager()

			p.pulumi("config", "set", "kubernetes:awaitAll", "true")
			write(older, fmt.Sprintf(certificates, 5))
			Omits(t, p.pulumi("up"), "not healthy")
			Equal(t, "the certificate is issued when up returns", p.Object("v1", "Secret", "web").At("data tls.crt") != nil, true)
			p.pulumi("config", "rm", "kubernetes:awaitAll")
			Omits(t, p.tenon("health"), "not ready")

			// The chart's webhook would mark its CA in this way.
			p.Object("v1", "Secret", "cert-manager-webhook-ca").Edit("webhook", `metadata: {annotations: {cert-manager.io/allow-direct-injection: "true"}}`)
			const webhooks = "admissionregistration.k8s.io/v1"
			injected := []Object{
				p.Object(webhooks, "ValidatingWebhookConfiguration", "own"),
				p.Object(webhooks, "ValidatingWebhookConfiguration", "cert-manager-webhook"),
				p.Object(webhooks, "MutatingWebhookConfiguration", "cert-manager-webhook").In(""),
			}
			// Each has the injector's bundle, and has kept it since: a write that took it out would have cost two more generations.
			bundles := func() (all []string, generations int64) {
				for _, o := range injected {
					live := o.Get()
					all = append(all, doc.String(doc.List(live, "webhooks")[0], "clientConfig", "caBundle"))
					generations += doc.Int(live, "metadata", "generation")
				}
				return all, generations
			}
			Eventually(t, "injected bundles", func() bool {
				all, _ := bundles()
				return min(len(all[0]), len(all[1]), len(all[2])) > len("Cg==")
			})
			before, generations := bundles()
			p.unchanged("up", "--refresh")

			write(newer, fmt.Sprintf(certificates, 6), badCertificate)
			out := p.pulumi("up", "--refresh")
			Mentions(t, out, "these are not healthy", "Certificate "+p.Name+"/bad: Ready is False", `"nobody" not found`)
			Omits(t, out, "/web: ")
			after, generationsAfter := bundles()
			Equal(t, "bundles, and changes but for the program's one", []any{after, generationsAfter - 1}, []any{before, generations})
			Equal(t, "version", p.Object("apps/v1", "Deployment", "cert-manager").At("metadata labels app.kubernetes.io/version"), newerCertManager)

			Mentions(t, p.pulumi("refresh"), "not ready at the moment", `"nobody" not found`)
			out, code := p.fails("tenon", "health")
			Mentions(t, out, "not ready  Certificate "+p.Name+"/bad", `"nobody" not found`, "\n1 not ready, ")
			Equal(t, "exit code", code, 1)
			t.Log("tenon health:\n" + out)
			p.pulumi("destroy")
		})
	}
}
