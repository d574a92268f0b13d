package e2e

import (
	"testing"

	. "tenon/internal/dev/testbed"
)

func TestAHookOfAnUnknownEventIsDroppedButItsDataStays(t *testing.T) {
	t.Parallel()
	p := newTypeScript(t)
	hook := func(kind, name, event string) string {
		return "apiVersion: v1\nkind: " + kind + "\nmetadata: {name: " + name + ", annotations: {helm.sh/hook: '" + event + "'}}\n---\n"
	}
	chart := p.Chart("old", Files{"templates/hooks.yaml": hook("Secret", "installed", "pre-install") + hook("ConfigMap", "dropped", "pre-install,bogus")})
	declare := func(options string) {
		p.script(`new k8s.helm.v3.Chart("old", {path: "` + chart + `", ` + options + `});`)
	}
	declare(`transformations: [o => { o.metadata.annotations["helm.sh/hook"] = "crd-install" }]`) // as another provider has stored it
	p.pulumi("up")
	Equal(t, "children", p.children("old"), []string{"installed"})

	p.Write(chart, Files{"templates/hooks.yaml": hook("Secret", "installed", "crd-install")})
	declare("")
	Mentions(t, p.pulumi("up"), "it is not deleted", "kubectl delete secret/installed")
	Equal(t, "children, and whether the Secret exists", []any{p.children("old"), p.Object("v1", "Secret", "installed").Exists()}, []any{[]string(nil), true})
}
