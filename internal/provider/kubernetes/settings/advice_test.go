package settings

import (
	"slices"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"
)

func TestAdviceEndsWithTheCommandToPaste(t *testing.T) {
	const advice, prefix = "set the provider's helmDrift to mend", "urn:pulumi:prod::shop::pulumi:providers:kubernetes::"
	for provider, want := range map[urn.URN]string{
		"":                        "pulumi config set kubernetes:helmDrift mend",
		prefix + "default_4_34_2": "pulumi config set kubernetes:helmDrift mend --stack prod",
		prefix + "eu west":        `pulumi config set --path 'kubernetes:providerSettings["eu west"].helmDrift' mend --stack prod`,
	} {
		if have := WithCommands(provider, WithCommands(provider, advice)); have != advice+"\nTo set helmDrift, run:\n    "+want {
			t.Errorf("for %q:\n%s", provider, have)
		}
	}
	for setting := range advised {
		if !slices.Contains(addable(), setting) {
			t.Errorf("the stack's configuration cannot give %s to an explicit provider", setting)
		}
	}
}
