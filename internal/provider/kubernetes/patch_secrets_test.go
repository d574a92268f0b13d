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
