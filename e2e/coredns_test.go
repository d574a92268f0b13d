package e2e

import (
	"regexp"
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

// The build tag slow adds the example in Go.
var corednsExamples = []string{"coredns-yaml", "coredns-typescript"}

func TestAPatchAddsAVolumeToCoreDNS(t *testing.T) {
	t.Parallel()
	for _, example := range corednsExamples { // in turn: there is one CoreDNS
		t.Run(example, func(t *testing.T) {
			p := fromExample(t, example)
			coredns := p.Object("apps/v1", "Deployment", "coredns").In("kube-system")
			original, uid, writes := coredns.At("spec"), coredns.UID(), coredns.Writes()

			preview := p.pulumi("preview")
			Mentions(t, preview, "to create", `"/etc/coredns/custom"`, "defaultMode: 420", `"internal.server"`)
			Omits(t, preview, "config-volume", "/tmp\"", "image", "warning")
			if regexp.MustCompile(`(?m)^\s*[-~] `).MatchString(preview) {
				t.Fatalf("the preview shows more than additions:\n%s", preview)
			}
			Equal(t, "writes in preview", coredns.Writes(), writes)

			p.pulumi("up")
			Equal(t, "the new volume", coredns.At(podSpec+"volumes custom configMap"),
				any(Parse(t, `{name: coredns-custom, defaultMode: 420, items: [{key: internal.server, path: internal.server}]}`)))
			Equal(t, "volumes", len(doc.List(coredns.At(podSpec+"volumes"))), 3)
			Equal(t, "its mount", coredns.At(podSpec+"containers coredns volumeMounts custom mountPath"), "/etc/coredns/custom")
			Equal(t, "rolled out", coredns.At("status updatedReplicas"), int64(2))
			Equal(t, "owners of the new volume", coredns.Owners(podSpec+"volumes custom"), []string{p.manager("coredns")})
			Equal(t, "owners of the first", coredns.Owners(podSpec+"volumes config-volume"), []string{"eks"})
			Equal(t, "owners of the second", coredns.Owners(podSpec+"volumes tmp"), []string{"eks"})
			Equal(t, "writes", coredns.Writes(), writes+1)
			p.quiet(coredns)

			p.pulumi("destroy")
			Equal(t, "spec", coredns.At("spec"), original)
			Equal(t, "UID", coredns.UID(), uid)
			Equal(t, "owners", coredns.Owners("spec"), []string{"eks"})
			Equal(t, "the ConfigMap exists", p.Object("v1", "ConfigMap", "coredns-custom").In("kube-system").Exists(), false)
		})
	}
}
