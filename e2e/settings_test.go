package e2e

import (
	"testing"

	. "tenon/internal/dev/testbed"
)

func TestOneExplicitProviderGetsSettingsFromTheStack(t *testing.T) {
	t.Parallel()
	p := newTypeScript(t)
	p.script(`for (const name of ["east", "west"]) {
		const provider = new k8s.Provider(name);
		new k8s.core.v1.Namespace(name, {metadata: {name: "$NS-" + name, labels: {a: "ours"}}}, {provider});
	}`)
	p.pulumi("config", "set-all", "--path", "--plaintext", "kubernetes:providerSettings.east.deleteGuard=true",
		"--plaintext", "kubernetes:providerSettings.east.yield.operator[0]=metadata.labels")
	p.pulumi("up")
	for _, name := range []string{"east", "west"} {
		p.Object("v1", "Secret", "theirs").In(p.Name+"-"+name).Create("someone", "{}")
		p.Object("v1", "Namespace", "$NS-"+name).Edit("operator", "metadata: {labels: {a: theirs}}")
	}
	report, _ := p.fails("tenon", "doctor")
	Mentions(t, report, "Findings: 1", "Namespace "+p.Name+"-west: fought-over")
	Mentions(t, p.pulumiFails("destroy", "--continue-on-error"), "deleteGuard")
	Equal(t, "exist", []bool{p.Object("v1", "Namespace", "$NS-east").Exists(), p.Object("v1", "Namespace", "$NS-west").Exists()}, []bool{true, false})
}
