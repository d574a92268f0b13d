package e2e

import (
	"testing"

	. "tenon/internal/dev/testbed"
)

func TestAHookOfAnUnknownEventIsDroppedUnlessTheStackHasIt(t *testing.T) {
	t.Parallel()
	p := newTypeScript(t)
	hook := func(name, event string) string {
		return "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: " + name + ", annotations: {helm.sh/hook: '" + event + "'}}\n---\n"
	}
	chart := p.Chart("old", Files{"templates/hooks.yaml": hook("installed", "pre-install") + hook("dropped", "pre-install,bogus")})
	p.script(`new k8s.helm.v3.Chart("old", {path: "` + chart + `"});`)
	Omits(t, p.pulumi("preview"), "dropped")
	p.pulumi("up")
	Equal(t, "children", p.children("old"), []string{"installed"})

	p.Write(chart, Files{"templates/hooks.yaml": hook("installed", "crd-install") + hook("dropped", "pre-install,bogus")})
	Mentions(t, p.pulumi("up"), "the stack has it already")
	Equal(t, "children", p.children("old"), []string{"installed"})
}
