package kubernetes_test

import (
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

// No write follows the marking, so the object's journal cannot tell the Patch of it.
func TestAPatchHidesAValueThatItsTargetHasJustMarkedSecret(t *testing.T) {
	target := start(t).resource("v1", "ConfigMap", "settings")
	target.up("data: {a: hidden}")
	target.up("data: {a: {SECRET: hidden}}")
	Omits(t, journals(target.live), "secrets")
	patch := target.patchOf("v1", "ConfigMap", "settings", "patch")
	patch.up("data: {b: x}")
	Equal(t, "secret in the Patch's outputs", patch.state().HasSecret(doc.Keys("data", "a")), true)
}

func TestAnUnchangedValueThatBecomesSecretIsNamedUntilARefreshEncryptsIt(t *testing.T) {
	const warning = "data.a is secret now"
	r := start(t).resource("v1", "ConfigMap", "settings")
	r.up("data: {a: hidden}")
	r.up("data: {a: {SECRET: hidden}}")
	Mentions(t, r.logged(), warning, "pulumi refresh")

	r = r.anotherRun()
	r.refresh()
	Equal(t, "secret in both copies", []bool{r.state().HasSecret(doc.Keys("data", "a")), r.state().HasSecret(doc.Keys("__inputs", "data", "a"))}, []bool{true, true})
	r.up("data: {a: {SECRET: hidden}}")
	Omits(t, r.logged(), warning)
}
