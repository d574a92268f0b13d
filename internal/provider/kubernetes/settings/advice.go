package settings

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"
)

// advised holds the settings that messages recommend as "the provider's NAME", each with the value that they mean.
// The stack's configuration can give all of these to an explicit provider too.
var advised = map[string]string{"upsertExistingObjects": "true", "helmUpgradeCrds": "true", "helmDrift": "mend"}

// WithCommands ends a message with the command for each setting that it recommends.
func WithCommands(provider urn.URN, message string) string {
	for _, setting := range slices.Sorted(maps.Keys(advised)) {
		if command := Command(provider, setting, advised[setting]); strings.Contains(message, "provider's "+setting) && !strings.Contains(message, command) {
			message += "\nTo set " + setting + ", run:\n    " + command
		}
	}
	return message
}

// Command returns the command that gives a setting to a provider, in that provider's own stack.
func Command(provider urn.URN, setting, value string) string {
	words := []string{"pulumi", "config", "set", "kubernetes:" + setting, value}
	if provider.IsValid() && !isDefault(provider) {
		words = []string{"pulumi", "config", "set", "--path", fmt.Sprintf("kubernetes:%s[%q].%s", ByProvider, provider.Name(), setting), value}
	}
	if provider.IsValid() {
		words = append(words, "--stack", string(provider.Stack()))
	}
	return shellquote.Join(words...)
}

// QuietHooksAdvice ends a warning about hooks that are not run. It names the variable, which reaches every provider.
const QuietHooksAdvice = "The setting suppressHelmHookWarnings hides this, as does `export PULUMI_K8S_SUPPRESS_HELM_HOOK_WARNINGS=true`"
